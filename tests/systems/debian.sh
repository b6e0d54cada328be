#!/usr/bin/env bash
# usage: debian.sh BUILD [run] [test] [archive], as root
# Tries Kiseki on bare systems that debootstrap makes, and then removes. With no name it runs all three.
#   run      Debian 12: ./dev run, an installation, and a build with no X11 headers
#   test     Debian 12: ./dev test
#   archive  Debian 13: the archive in BUILD/packages, with only a Vulkan driver installed
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/../package/common.sh"
trials=("${@:2}")
((${#trials[@]})) || trials=(run test archive)
for trial in "${trials[@]}"; do
  [[ $trial =~ ^(run|test|archive)$ ]] || fail "there is no trial \"$trial\": give run, test or archive"
done
umask 022

# bootstrap SUITE: replaces ./system.
bootstrap() {
  rm -rf --one-file-system system
  quietly unshare --mount debootstrap --variant=minbase "$1" system
  cp "$root/tests/systems/debian_inside.sh" system/trial
}

# The mounts and the processes in there end with it.
inside() {
  unshare --mount --pid --fork --kill-child --mount-proc=system/proc chroot system \
    env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" /trial "$1" ||
    fail "the trial \"$1\""
}

copy_sources() {
  mkdir system/kiseki
  git -c safe.directory="$root" -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -c -C "$root" --null --ignore-failed-read -T - | tar -x --no-same-owner -C system/kiseki
  # With this the trial needs only Debian's archive. Without it, ./dev test asks PyPI.
  if [[ -d $root/build-python/backend ]]; then
    mkdir system/kiseki/build-python
    cp -r "$root/build-python/backend" system/kiseki/build-python
  fi
}

for trial in "${trials[@]}"; do
  if [[ $trial == archive ]]; then
    bootstrap trixie
    mkdir system/kiseki
    tar -xf "$build"/packages/kiseki-[0-9]*.tar.gz -C system/kiseki --strip-components=1
  else
    bootstrap bookworm
    copy_sources
  fi
  inside "$trial"
  echo "the trial \"$trial\" passed"
done
