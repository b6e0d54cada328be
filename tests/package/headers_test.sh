#!/usr/bin/env bash
# Each public header compiles alone, as C and as C++, and so does the code in the embedding guide.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
strict=(-I"$root/src/include" -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

for header in "$root"/src/include/kiseki/*.h; do
  name=kiseki/$(basename "$header")
  printf '#include <%s>\n#include <%s>\n' "$name" "$name" >alone.c
  "$CC" -std=c99 "${strict[@]}" -fsyntax-only -MD -MF included.txt alone.c
  c++ -std=c++11 "${strict[@]}" -fsyntax-only -x c++ alone.c
  if [[ $name != kiseki/vulkan.h ]] && grep -q vulkan_core included.txt; then
    fail "$name needs Vulkan's headers"
  fi
done

# Linking the guide as C++ shows that the names are not mangled.
awk '/^```/ { inside = $0 == "```c"; next } inside' "$root/docs/embedding.md" >guide.c
grep -q ks_renderer_composite guide.c || fail "the guide has lost its code"
link=(-shared -fPIC '-Wl,--no-undefined' -L"$build/src" -lkiseki -lvulkan -o guide.so)
"$CC" -std=c99 "${strict[@]}" guide.c "${link[@]}"
c++ -std=c++11 "${strict[@]}" -x c++ guide.c "${link[@]}"
