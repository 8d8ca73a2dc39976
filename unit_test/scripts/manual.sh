#!/usr/bin/env bash
# Compiles the C in the README and docs/, as C and as C++, and the Fortran. Runs the whole programs.
# usage: manual.sh <source folder> <C compiler> <C++ compiler> <libweft's folder> [Fortran compiler]
set -euo pipefail
source=$1 cc=$2 cxx=$3 libdir=$4 fc=${5:-}
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
export LD_LIBRARY_PATH=$libdir

flags=(-Wall -Wextra -Werror -pedantic -Wno-unused -I"$source/include")
as_c() { "$cc" -std=c11 "${flags[@]}" "$@"; }
as_cxx() { "$cxx" -std=c++17 "${flags[@]}" -x c++ "$@"; }

blocks() { awk -v start="\`\`\`$1" '/^```/ { if (on) print "\n@\n"; on = $0 == start; next } on' "$2"; }

# Joins a page's blocks into one file. What they take for granted is declared in manual/<page>.h.
# A paragraph that defines something goes outside any function, and the others inside one.
join_blocks() {
  echo "#include <weft/kernel.h>"
  cat "$source/unit_test/manual/$(basename "$1" .md).h"
  blocks c "$1" | awk -v RS= '
    $0 == "@" { inside = inside "}{\n"; next }
    /(^|\n)(#include|typedef|WEFT_(FN|FOR|FOR_2D|REDUCE|[A-Z]*_SCAN|TEAM)[( ])/ || open {
      print; open += gsub(/{/, "{") - gsub(/}/, "}"); next }
    { inside = inside $0 "\n" }
    END { print "void statements(void) {{\n" inside "}}" }'
}

# Each block on these pages is a whole file, which a comment on its first line may name.
whole_files=("$source/README.md" "$source/docs/tutorial.md")
for page in "${whole_files[@]}"; do
  blocks c "$page" | awk -v file="$(basename "$page" .md).c" '
    /^\/\* [a-z]+\.[ch] \*\/$/ { file = $2 }
    $0 != "@" { print >file }'
done

# The program must print this, and its page must say so.
check_program() {
  local name=$1 expected=$2 compile
  grep -qF "$expected" "${whole_files[@]}"
  for compile in as_c as_cxx; do
    "$compile" "$name.c" -L"$libdir" -lweft -lm -o "$name"
    diff <(echo "$expected") <(WEFT_SPACE=serial "./$name")
  done
}
check_program README 34
check_program batch 3996
check_program squares "1331334000 on serial"

: >kernels.h # docs/kernels.md defines its own, in the joined file
for page in "$source"/docs/*.md; do
  name=$(basename "$page" .md)
  [[ $name != tutorial && -n $(blocks c "$page") ]] || continue
  join_blocks "$page" >"$name.c"
  as_c -c "$name.c"
  as_cxx -c "$name.c"
done

blocks cpp "$source/docs/cpp.md" | grep -v '^@' >cpp.c
as_cxx cpp.c -L"$libdir" -lweft -o cpp
[ "$(./cpp)" = "$(sed -n 's|.*printf.*// ||p' cpp.c)" ]

[ -n "$fc" ] || exit 0
blocks fortran "$source/docs/fortran.md" | grep -v '^@' >page.f90
"$fc" -c -Wall -Wextra -Werror -I"$source/include" "$source/bindings/fortran/weft_array.c"
"$fc" -std=f2018 -Wall -Werror -fcheck=all -c "$source"/bindings/fortran/weft{_binding,}.f90
for program in page.f90 "$source"/unit_test/bindings/fortran/{arrays,plain}.f90; do
  "$fc" -std=f2018 -fcheck=all "$program" weft{_binding,,_array}.o -L"$libdir" -lweft -o program
  ./program
done

# What is written to an expression would be lost, so that must not compile.
sed 's/c(1:8:2, :, :))/2 * c(1:8:2, :, :))/' page.f90 >lost.f90
[[ $("$fc" -fsyntax-only lost.f90 2>&1) == *Error* ]]
