#!/usr/bin/env bash
# The libraries export what the headers declare and nothing else, and abi.txt lists it all.
# With --record after the build folder, rewrites abi.txt.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
headers=$root/src/include
shared=("$build/src/libkiseki.so" "$build/src/libkiseki-io.so")

exported() {
  nm --dynamic --defined-only --format=just-symbols "${shared[@]}" | LC_ALL=C sort
}

# Prints the size of each struct, the offset of each field and the value of each constant.
layouts() {
  printf '#include <kiseki/%s.h>\n' kiseki io vulkan >layouts.c
  cat "$headers"/kiseki/*.h | "$CC" -w -fpreprocessed -E -P - |
    awk -f "$root/tests/package/layouts.awk" >>layouts.c
  "$CC" -I"$headers" layouts.c -o layouts
  ./layouts | LC_ALL=C sort -s -k1,2
}

{ exported | sed 's/^/function /' && layouts; } >abi.txt
if [[ ${2:-} == --record ]]; then
  cp abi.txt "$root/tests/package/abi.txt"
  exit
fi
diff -u "$root/tests/package/abi.txt" abi.txt ||
  fail 'the ABI changed. If it only grew, record that with "./dev abi"'

cat "$headers"/kiseki/*.h | sed -n 's/^KS_API [^(]*[ *]\(ks_[a-z0-9_]*\)(.*/\1/p' | LC_ALL=C sort |
  diff - <(exported) || fail "the headers declare other functions than the libraries export"

# A static library cannot hide its inner names from the linker, so they too must be ours.
static=("$build/src/libkiseki.a" "$build/src/io/libkiseki-io.a")
if nm --extern-only --defined-only --format=just-symbols "${static[@]}" | grep -v '^ks_\|:$\|^$'; then
  fail "a static library defines those names"
fi
if nm --undefined-only "${static[@]}" | grep ' vk'; then
  fail "a library links to the Vulkan loader"
fi

# An empty or relative entry would load libraries from the working directory.
if objdump -p "${shared[@]}" "$build/kiseki" | awk '$1 ~ /^R(UN)?PATH$/ { print $2 }' | tr : '\n' |
  grep -n -v '^/\|^[$]ORIGIN'; then
  fail "those entries of a search path are not absolute"
fi

objdump -p "${shared[0]}" >dynamic.txt
grep -q 'SONAME *libkiseki\.so\.[0-9]*$' dynamic.txt || fail "libkiseki has no soname"
if grep NEEDED dynamic.txt | grep -v 'lib[cm]\.so\|libdl\.so'; then
  fail "libkiseki needs more than the C library"
fi
