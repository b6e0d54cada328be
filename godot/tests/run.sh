#!/usr/bin/env bash
# usage: run.sh BUILD FOLDER [TRIAL...], as root
# Tries the zips in BUILD/packages in the Godot of FOLDER. With no name it runs all but the race and
# the picture.
folder=$(realpath "${2:?usage: run.sh BUILD FOLDER [TRIAL...]}")
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/../../tests/package/common.sh"
trials=("${@:3}")
((${#trials[@]})) || trials=(drawing misuse renderers threaded editor exported demo)
work=$folder/system/work
# Godot's own buffers have hazards from one submission to the next, so each is checked alone.
validated=(VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_VALIDATE_SYNC=1
  VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1 VK_LAYER_SYNCVAL_FULL_VALIDATION=0
  VK_LAYER_SYNCVAL_RECORD_TIME_VALIDATION=1)

# run COMMAND...: leaves in ./log what it said, without the lines that are only news.
run() {
  "$root/godot/system.sh" "$folder" timeout 1800 env "$@" >all 2>&1 || { cat all && fail "$*"; }
  grep -vE '^(Godot Engine v|Vulkan 1|OpenGL API|test_|0 failed$|$)|'$'\e''\[' all >log || true
}

expect_silence() {
  [[ ! -s log ]] || fail "Godot said: $(cat log)"
}

# tests SCRIPT [OPTION...]. Godot reports leaks as it quits.
tests() {
  run "${game[@]}" --audio-driver Dummy --fixed-fps 60 "${@:2}" -- "$1" /work/out "${only:-test_}"
  grep -qx '0 failed' all || fail "$1 did not finish: $(cat all)"
}

# Godot 4.6 can crash if it first meets an extension in an import that it quits at once.
import() {
  mkdir -p "$work/$1/.godot"
  echo res://addons/kiseki/kiseki.gdextension >"$work/$1/.godot/extension_list.cfg"
  run godot --headless --path "/work/$1" --import
  expect_silence
}

expect_picture_of_scene() {
  quietly "$build/kiseki" render "$work/out/scene.json" --size 320x200 --time 1 -o kiseki.png
  ratio=$(ffmpeg -i "$work/out/godot.png" -i kiseki.png -lavfi psnr -f null - 2>&1 |
    sed -n 's/.* average:\([^ ]*\).*/\1/p')
  echo "the picture is within $ratio dB of kiseki render's"
  [[ $ratio == inf ]] || ((${ratio%.*} >= 50)) || fail "that is too far"
  rm "$work/out/godot.png"
}

try_drawing() {
  game=("${validated[@]}" "${game[@]}")
  tests drawing
  expect_silence
  expect_picture_of_scene
}

try_misuse() {
  tests misuse
  for message in 'width: -1' 'axis: must not' 'must be finite' 'but 2 colors' 'from trail 7' \
    'must be from 0' '100 positions need'; do
    (($(grep -c "$message" log) == 1)) || fail "\"$message\" was not said once: $(cat log)"
  done
}

try_renderers() {
  for method in gl_compatibility mobile; do
    tests unable --rendering-method $method
    (($(grep -c 'Kiseki needs the Forward+' log) == 1)) || fail "$method: $(cat log)"
    ! grep ERROR log || fail "$method"
  done
  run godot --headless --path /work/kiseki-demo --quit-after 5
  expect_silence
}

try_threaded() {
  only=scene_file tests drawing --render-thread separate
  ! grep Kiseki log || fail "on a thread of its own"
  expect_picture_of_scene
}

try_editor() {
  run godot --audio-driver Dummy --editor --path /work/tests res://editor.tscn -- --look
  grep -qx '0 failed' all || fail "the editor shows no trail: $(cat all)"
  expect_silence
}

try_exported() {
  run godot --headless --path /work/tests --export-release Linux /work/out/game
  expect_silence
  game=(/work/out/game)
  tests drawing
  expect_silence
  expect_picture_of_scene
}

try_demo() {
  run godot --audio-driver Dummy --path /work/kiseki-demo --resolution 320x180 --fixed-fps 30 --quit-after 10
  expect_silence
}

# Draws the manual's picture of the demo again.
try_picture() {
  run godot --audio-driver Dummy --path /work/kiseki-demo --resolution 960x540 --fixed-fps 20 \
    --quit-after 70 --write-movie /work/out/demo.png
  quietly ffmpeg -y -i "$work/out/demo00000069.png" -pix_fmt rgb24 -vf scale=960:540 \
    "$root/docs/pictures/godot.png"
}

try_race() {
  tests race
  cat log
}

rm -rf "$work"
mkdir -p "$work/out"
cp -r "$root/godot/tests" "$work"
(cd "$work/tests" && cmake -E tar xf "$build/packages/kiseki-godot.zip")
(cd "$work" && cmake -E tar xf "$build/packages/kiseki-godot-demo.zip")
import tests
import kiseki-demo
for trial in "${trials[@]}"; do
  [[ $(type -t "try_$trial") == function ]] || fail "there is no trial \"$trial\""
  game=(godot --path /work/tests)
  "try_$trial"
  echo "the trial \"$trial\" passed"
done
