#!/usr/bin/env bash
# usage: soak.sh PROGRAM [SECONDS]
# Plays the default playlist with short turns on a small virtual display, for an hour by default.
# Prints the saver's report every 60th of that time, and fails if memory or handles grow.
set -euo pipefail
program=${1:?usage: soak.sh PROGRAM [SECONDS]} seconds=${2:-3600}
log=$(mktemp)
trap 'rm -f "$log"' EXIT

env -u WAYLAND_DISPLAY -u XSCREENSAVER_WINDOW xvfb-run -a -s '-screen 0 160x90x24' \
  timeout --preserve-status "$seconds" \
  "$program" saver --hold 2 --max-fps 4 --report "$seconds/60" | tee "$log"

# The first third fills the driver's caches. Scenes differ in size, so it is the peaks that compare.
jq -rse '
  def peaks($key): [.[length / 3 | floor : 2 * length / 3 | floor], .[2 * length / 3 | floor :]]
    | map(map(.[$key]) | max);
  . as $log
  | {resident_bytes: 1.05, device_bytes: 1.25, mappings: 1.05, files: 1, threads: 1}
  | to_entries | map(.key as $key | ($log | peaks($key)) as [$middle, $last]
    | {grew: ($last > $middle * .value), text: "\($key): peak \($middle), then \($last)"})
  | .[].text, (($log | length) >= 50 and all(.grew | not))' "$log" >&2
