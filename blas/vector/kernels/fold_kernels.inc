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
  weft_chunk c;
  if (!weft_find_numbered_chunk(f, team.league_rank * weft_warp_count(team) + team.warp, &c))
    return;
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
