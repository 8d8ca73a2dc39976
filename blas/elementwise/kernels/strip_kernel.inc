/* Defines the kernel KERNEL of the family FAMILY, which calls COMPUTE on each strip of type T. */
WEFT_FOR_3D(KERNEL, weft_map, m, i, j, k) {
  T room[WEFT_SLOTS][WEFT_ROOM(FAMILY, T)] __attribute__((aligned(WEFT_ROOM_ALIGNMENT)));
  weft_strip s;
  weft_open_strip(m, i, j, k, room, &s);
  COMPUTE(m->op, WEFT_STRIP_COUNT(s, WEFT_ROOM(FAMILY, T)), m->is_uniform,
          (const T *)s.arrays[WEFT_X], (const T *)s.arrays[WEFT_Y], (const T *)s.arrays[WEFT_P],
          (const T *)s.arrays[WEFT_Q], (T *)s.arrays[WEFT_OUT], (T *)s.arrays[WEFT_SECOND_OUT]);
  weft_close_strip(m, room, &s);
}

#undef KERNEL
#undef FAMILY
#undef COMPUTE
