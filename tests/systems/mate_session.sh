#!/usr/bin/env bash
# The part of mate.sh that runs as a user, with a display and a session bus.
set -euo pipefail

mate-screensaver --no-daemon --debug >daemon.log 2>&1 &
daemon=$!
trap 'kill $daemon' EXIT

eventually() {
  local deadline=$((SECONDS + 120))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { cat daemon.log && echo "FAILED: $*" && exit 1; } >&2
    sleep 0.2
  done
}

is_running() {
  pgrep --parent $daemon --exact kiseki
}

has_ended() {
  ! is_running
}

# A screen of one colour, as the daemon's own is, packs into far less than this.
shows_a_picture() {
  xwd -root -silent | gzip >screen.gz
  (($(wc -c <screen.gz) > 20000))
}

moves() {
  mv screen.gz earlier.gz
  shows_a_picture && ! cmp screen.gz earlier.gz
}

eventually sh -c 'mate-screensaver-command --query | grep inactive'
mate-screensaver-command --activate
eventually is_running
eventually shows_a_picture
eventually moves
mate-screensaver-command --deactivate
eventually has_ended
