#!/usr/bin/env bash
# The program runs from the .deb and from the archive, wherever they are put and whatever the
# working directory.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
quietly cpack --config "$build/CPackConfig.cmake" -B "$scratch/packages"

# check_tree PREFIX
check_tree() {
  local file
  for file in include/kiseki/vulkan.h share/man/man1/kiseki.1 share/doc/kiseki/docs/embedding.md \
    share/doc/kiseki/licences/font/copyright; do
    [[ -s $1/$file ]] || fail "$1 has no $file"
  done
  (cd / && "$scratch/$1/bin/kiseki" render orrery --size 96x54 -o "$scratch/picture.png")
  expect_picture picture.png
  rm picture.png
}

dpkg-deb --extract packages/kiseki_*.deb deb
check_tree deb/usr
[[ -z $(find deb -name 'libpng*') ]] || fail "the .deb carries libraries that it should depend on"
depends=$(dpkg-deb --field packages/kiseki_*.deb Depends)
for package in libvulkan1 vulkan-icd libjansson libpng; do
  [[ $depends == *$package* ]] || fail "the .deb does not depend on $package"
done

mkdir 'some where'
tar -xf packages/kiseki-*.tar.gz -C 'some where' --strip-components=1
check_tree 'some where'

# names_of: the libraries in the output of ldd.
names_of() {
  awk '$2 == "=>" { print $1 }' | sort -u
}
ldd 'some where'/{bin/kiseki,lib*/libkiseki-io.so} >resolved.txt
grep "=> $scratch/" resolved.txt | names_of >carried.txt
grep -v "=> $scratch/" resolved.txt | names_of >borrowed.txt
{
  ldd "$(dirname "$(awk '$1 ~ /^libc\.so/ { print $3; exit }' resolved.txt)")"/libvulkan_*.so
  printf '%s => the system\n' lib{X11.so.6,dl.so.2,rt.so.1,pthread.so.0}
} | names_of >drivers.txt
grep -q libglfw carried.txt || fail "the archive does not use its own libraries"
if comm -12 carried.txt drivers.txt | grep .; then
  fail "the system's drivers would be given the archive's copies of those"
fi
if comm -23 borrowed.txt drivers.txt | grep .; then
  fail "the archive needs those from the system, and its drivers do not bring them"
fi
