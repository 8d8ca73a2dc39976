/* Defines the loop ALONE and the team kernel BY_WARPS, which call FOLD on each chunk. If WIDENS is
   true, the warps also take elements of half the held type's size. */
WEFT_FOR_3D(ALONE, weft_fold, f, i, j, k) {
  weft_team none;
  memset(&none, 0, sizeof none);
  weft_chunk c;
  weft_find_chunk(f, i, j, k, &c);
  FOLD(WEFT_ALONE, f, none, &c);
}

WEFT_TEAM_OF(WEFT_OWN_TEAM, BY_WARPS, weft_fold, f, team) {
  int64_t rest = team.league_rank * weft_warp_count(team) + team.warp;
  if (rest >= f->count) return;
  const int64_t chunk = weft_take_digit(&rest, f->chunks);
  const int64_t k = weft_take_digit(&rest, f->loops.extents[0]);
  const int64_t j = weft_take_digit(&rest, f->loops.extents[1]);
  weft_chunk c;
  weft_find_chunk(f, rest * f->chunks + chunk, j, k, &c);
  if (WIDENS && f->loops.slots[WEFT_X].access == WEFT_CONVERTED) {
    FOLD(WEFT_WIDENING_BY_WARP, f, team, &c);
  } else {
    FOLD(WEFT_BY_WARP, f, team, &c);
  }
}

#undef ALONE
#undef BY_WARPS
#undef FOLD
#undef WIDENS
