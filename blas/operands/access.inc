/* Loading and storing an element of a slot that holds type T. */
WEFT_FN T TYPED(weft_load)(const weft_slot *slot, const char *at) {
  if (slot->access <= WEFT_STRIDED) return *(const T *)at;
  const weft_element x = slot->access == WEFT_GIVEN ? slot->given : weft_load_converted(slot, at);
  T value;
  memcpy(&value, &x, sizeof value);
  return value;
}

WEFT_FN void TYPED(weft_store)(const weft_slot *slot, char *at, T value) {
  if (slot->access <= WEFT_STRIDED) {
    *(T *)at = value;
    return;
  }
  weft_element x = {0, 0};
  memcpy(&x, &value, sizeof value);
  weft_store_converted(slot, at, x);
}
