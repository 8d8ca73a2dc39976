static weft_host_entry find_update(const weft_map *m) {
  (void)m;
  return NULL;
}
