#!/usr/bin/env bash
# Compiles the C and Fortran in the README and docs/. What a page's blocks take for granted is declared
# in manual/<page>.h. A paragraph that defines something goes outside main, and the others inside.
# usage: manual.sh <source folder> <C compiler> <libweft's folder> [Fortran compiler]
set -euo pipefail
source=$1 cc=$2 libdir=$3 fc=${4:-}
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

blocks() { awk -v start="\`\`\`$1" '/^```/ { if (on) print "\n@\n"; on = $0 == start; next } on' "$2"; }

for page in "$source"/README.md "$source"/docs/*.md; do
  name=$(basename "$page" .md)
  [ -n "$(blocks c "$page")" ] || continue
  {
    echo "#include <weft/kernel.h>"
    cat "$source/unit_test/manual/$name.h"
    blocks c "$page" | awk -v RS= '
      $0 == "@" { inside = inside "}{\n"; next }
      /(^|\n)(#include|typedef|int main|WEFT_(FN|FOR|FOR_2D|REDUCE|[A-Z]*_SCAN|TEAM)[( ])/ || open {
        print; open += gsub(/{/, "{") - gsub(/}/, "}"); next }
      { inside = inside $0 "\n" }
      END { print "void statements(void) {{\n" inside "}}" }'
  } >"$name.c"
  touch kernels.h
  "$cc" -std=c11 -Wall -Wextra -Werror -Wno-unused -I. -I"$source/include" -c "$name.c"
done

"$cc" README.o -L"$libdir" -lweft -lm -o readme
[ "$(LD_LIBRARY_PATH=$libdir ./readme)" = 34 ]

[ -n "$fc" ] || exit 0
blocks fortran "$source/docs/fortran.md" | grep -v '^@' >page.f90
"$fc" -c -Wall -Wextra -Werror -I"$source/include" "$source/bindings/fortran/weft_array.c"
module=("$source"/bindings/fortran/weft{_binding,}.f90 weft_array.o)
"$fc" -std=f2018 -Wall -Werror "${module[@]}" page.f90 -L"$libdir" -lweft -o page
LD_LIBRARY_PATH=$libdir ./page
"$fc" -std=f2018 -fcheck=all "${module[@]}" "$source/unit_test/bindings/fortran/arrays.f90" -L"$libdir" -lweft -o arrays
LD_LIBRARY_PATH=$libdir ./arrays
