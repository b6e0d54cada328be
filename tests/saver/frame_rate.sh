#!/usr/bin/env bash
# usage: frame_rate.sh PROGRAM [HOLD]
# Plays the default playlist on a 1280x720 virtual display, HOLD seconds to a scene: once to warm
# up, and once to measure. Fails if a scene averages under 24 frames a second or is drawn under 540
# lines.
set -euo pipefail
program=${1:?usage: frame_rate.sh PROGRAM [HOLD]} hold=${2:-15}
scenes=9
round=$((scenes * hold))

env -u WAYLAND_DISPLAY -u XSCREENSAVER_WINDOW xvfb-run -a -s '-screen 0 1280x720x24' \
  timeout --preserve-status $((2 * round + hold)) \
  "$program" saver --seed 1 --hold "$hold" --report 0.5 |
  jq -rse --argjson scenes $scenes --argjson from $((round + hold)) '
    def rate: if length > 0 then map(.fps) | add / length * 10 | round / 10 else "-" end;
    map(select(.seconds > $from)) | group_by(.scene)
    | map({scene: .[0].scene, fps: rate, fading: (map(select(.fading)) | rate),
           render: (map(.render) | min), density: (map(.density) | min)})
    | (["scene", "fps", "in fades", "least size", "least density"],
       (.[] | [.scene, .fps, .fading, (.render | join("x")), .density]) | @tsv),
      (length == $scenes and all(.fps >= 24 and .render[1] >= 540))'
