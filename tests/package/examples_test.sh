#!/usr/bin/env bash
# The examples build against the installed package, and do what they say.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
install_kiseki

build_project examples/minimal minimal -DKISEKI_SHARED=OFF
minimal/build/minimal-example
expect_picture minimal.png

build_project examples/chipmunk chipmunk
chipmunk/build/chipmunk-example | tee report.txt
expect_picture chipmunk.png
# Gears in mesh turn opposite ways, inversely as their teeth. A dropped one stands on its teeth.
awk '/^speed ratio/ { ratios++; error = $3 / (-$5 / $7) - 1; bad += error * error > 0.005 ^ 2 }
     /^dropped/ { drops++; bad += $3 > $6 || $3 < 0.93 * $6 }
     END { exit bad || ratios != 1 || drops < 3 }' report.txt || fail "the gears misbehaved"

# The validation layers write to standard output.
build_project examples/embed embed
export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
export VK_LAYER_MESSAGE_ID_FILTER=VALIDATION-SETTINGS # newer layers prefer another way to ask
embed/build/embed-example embed.png >messages.txt
expect_picture embed.png
build_project examples/effects effects
effects/build/effects-example effects.png 0.4 >>messages.txt 2>&1
expect_picture effects.png

# shellcheck disable=SC2016 # for the inner shell
timeout 300 xvfb-run --auto-servernum bash -ec '
  embed/build/embed-example &
  window=$(xdotool search --sync --onlyvisible --name embed-example)
  xdotool windowsize --sync "$window" 320 200 windowfocus --sync "$window"
  until [[ $(xwd -silent -id "$window" | gzip | wc -c) -gt 8000 ]]; do kill -0 $!; sleep 0.1; done
  xdotool key Escape
  wait $!' >>messages.txt || fail "the embedding example did not draw in its window and close"
[[ ! -s messages.txt ]] || fail "$(cat messages.txt)"
