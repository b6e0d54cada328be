#!/usr/bin/env bash
# The program runs from the .deb and from the archive, wherever they are put and whatever the
# working directory.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
quietly cpack --config "$build/CPackConfig.cmake" -B "$scratch/packages"

# check_tree PREFIX
check_tree() {
  local file
  for file in include/kiseki/vulkan.h share/man/man1/kiseki.1 share/doc/kiseki/embedding.md \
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
if ldd 'some where'/{bin/kiseki,lib*/libkiseki-io.so} | grep '=>' |
  grep -v "=> $scratch/\|lib\(c\|m\|dl\|rt\|pthread\)\.so"; then
  fail "the archive needs those from the system"
fi
