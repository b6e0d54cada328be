#!/usr/bin/env bash
# The part of debian.sh that runs in the bare system, whose /kiseki holds the sources or the archive.
set -Eeuo pipefail
trap 'echo "status $? from: $BASH_COMMAND" >&2' ERR
cd /kiseki
export DEBIAN_FRONTEND=noninteractive
mount -t devpts -o newinstance,ptmxmode=666 none /dev/pts
mount -t tmpfs none /dev/shm

# A flat colour packs into far less than this.
expect_picture() {
  (($(wc -c <"$1") > 10000))
}

try_run() {
  ./dev run
  expect_picture kiseki.png
  ./dev build
  cmake --install build >/dev/null
  /usr/libexec/xscreensaver/kiseki --help >/dev/null

  dpkg --remove --force-depends lib{x11,xext,xi,xrandr}-dev 2>/dev/null
  cmake -B build -DKISEKI_BUILD_SAVER=OFF --log-level=WARNING
  cmake --build build --target kiseki-app >/dev/null
  [[ $(objdump -p build/kiseki) != *libX* ]]
  build/kiseki render kanata -o plain.png
  expect_picture plain.png
  [[ $(build/kiseki saver 2>&1) == *"no screensaver"* ]]
}

try_test() {
  ./dev test
}

install() {
  apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# saver_draws COMMAND...: the saver, which the command starts, reports some frames.
saver_draws() {
  local saver deadline=$((SECONDS + 300))
  : >reports.txt
  "$@" bin/kiseki saver kanata --validate --report 0.5 >reports.txt &
  saver=$!
  until grep -q '"frames": [1-9][0-9]' reports.txt; do
    kill -0 $saver
    ((SECONDS < deadline))
    sleep 0.2
  done
  kill $saver
  wait $saver
}

try_archive() {
  apt-get update -qq
  install libvulkan1 mesa-vulkan-drivers
  bin/kiseki devices
  bin/kiseki render orrery --size 640x360 -o orrery.png
  expect_picture orrery.png

  install vulkan-validationlayers xvfb weston
  bin/kiseki render orrery --size 640x360 --validate -o checked.png
  cmp orrery.png checked.png
  export XDG_RUNTIME_DIR=/run
  Xvfb -displayfd 1 -screen 0 320x200x24 -nolisten tcp >display.txt 2>/dev/null &
  weston --backend=headless --renderer=pixman --shell=kiosk --width=320 --height=200 \
    --socket=wayland --log=weston.txt &
  timeout 60 bash -c 'until [[ -s display.txt && -S /run/wayland ]]; do sleep 0.2; done'
  saver_draws env DISPLAY=":$(<display.txt)"
  saver_draws env WAYLAND_DISPLAY=wayland
}

"try_$1"
