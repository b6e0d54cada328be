#!/usr/bin/env bash
# Prints the figures that are not a row of the suite, each beside its aim.
# usage: figures.sh BUILD_FOLDER [GROUP...] [OPTIONS OF kiseki bench]
#   scaling   the suite's scenes with ten times as much in the same part of the view
#   culling   1% in view against all, less the time of the same scene with a count of 1
#   startup   of kanata, in the second of two runs
#   push      the CPU's time for bench-pushed; with 1,000,000 trails, the frame, the upload, the
#             allocations, and all host and device memory divided by the number of samples
#   lod       a billion points against ten million: one disc seen whole, and one spacing close up
#   gears     a field of 1,000,000
#   dense     bench-dense, against the same curve in 40,000 samples
#   counts    commands, uploads, CPU time and memory, for each source of trails
#   blending  bench-thin and bench-wide with weighted and with over, against add
#   tangles   noisy tracks that turn within their own width
#   materials thirty soft trails: plain, with a texture, with one material and with ten
#   aims      the frame of 1,000,000 pushed trails, and points a second with --lod off: of a billion
#             on a GPU, and of ten million on a CPU driver
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

build=$1
shift
all_groups=(scaling culling startup push lod gears dense counts blending tangles materials aims)
groups=()
while [[ $# -gt 0 && $1 != -* ]]; do
  if [[ " ${all_groups[*]} " != *" $1 "* ]]; then
    echo "figures: there is no group \"$1\"; they are: ${all_groups[*]}" >&2
    exit 2
  fi
  groups+=("$1")
  shift
done
((${#groups[@]})) || groups=("${all_groups[@]}")
options=(--samples 12 --warmup 2 "$@")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command, and shows its messages only if it fails.
quietly() {
  "$@" 2>"$scratch/messages" && return
  local status=$?
  cat "$scratch/messages" >&2
  echo "figures: this failed: $*" >&2
  return "$status"
}

# bench NAME SCENE [OPTION...] and pushed NAME TRAILS keep a result, which show knows as $NAME.
bench() {
  quietly "$build/kiseki" bench "${options[@]}" "${@:2}" --json - |
    jq '.results[0] + {device}' >"$scratch/$1.json"
}

pushed() {
  bench "$1" bench-pushed --set "count=$2"
}

# show LABEL TEXT, where TEXT is the inside of a jq string.
show() {
  local file named=()
  for file in "$scratch"/*.json; do
    named+=(--argjson "$(basename "$file" .json)" "$(<"$file")")
  done
  printf '  %-30s ' "$1"
  jq -nr "${named[@]}" '
    def short: . * 100 | round / 100;
    def ms: .frame_ms.median;
    def drawn: .segments.drawn + .points.drawn + .gears.drawn;
    def mib: (.memory.host_bytes + .memory.device_bytes) / 1048576;
    "'"$2"'"'
}

# Names that start with $ in single quotes are jq's.
# shellcheck disable=SC2016
{
  ratio='\($a | ms | short) ms, then \($b | ms | short) ms: \(($b | ms) / ($a | ms) | short)x'
  cull='\($b | ms | short) ms against \($a | ms | short), of which \($fixed | ms | short) are fixed:'
  cull+=' \((($b | ms) - ($fixed | ms)) / (($a | ms) - ($fixed | ms)) * 100 | short)%,'
  cull+=' drawing \(($b | drawn) / ($a | drawn) * 100 | short)%'
  start='\($a.startup_ms | "\(.total | round) ms: device \(.device | round),'
  start+=' scene \(.load | round), first frame \(.first_frame | round)")'
  pushing='\($a.push_ms.median | short) ms of CPU to push, \($a.cpu_ms.median | short) in all'
  holding='\($a | ms | short) ms a frame, \(($a | mib) * 32768 / $a.trails | short) bytes a sample,'
  holding+=' \($a.upload_bytes / $a.trails | short) uploaded a trail, \($a.allocations) allocations'
  extra=', with \(($b | mib) - ($a | mib) | short) MiB more'
  field='\($a | ms | short) ms, \($a.gears.drawn) drawn, \($a | mib | round) MiB'
  costs='\($a | "\(.commands.dispatches) dispatches, \(.commands.barriers) barriers,'
  costs+=' \(.cpu_ms.median | short) ms of CPU (\(.push_ms.median | short) pushing),'
  costs+=' \(.memory.device_bytes / 1e6 | round) MB, \(.upload_bytes | round) bytes sent")'
  time='\($a | ms | round) ms'
  frame='\($million | ms | short) ms'
  rate='\($a.points | "\(.drawn_per_second / 1e6 | round) million a second, of \(.submitted)")'
  device='\($first.device | "\(.name), \(.driver)"), at \($first.workload.size)'
}

# tenfold LABEL SCENE LOD PATH=VALUE...
tenfold() {
  local changes=("${@:4}")
  bench a "$2" --lod "$3"
  bench b "$2" --lod "$3" "${changes[@]/#/--set=}"
  show "$1" "$ratio"
}

# More of each in the same part of the view.
scaling() {
  echo "Ten times the work (aim: at most 11x)"
  tenfold "thin trails" bench-thin on trails.0.wander.count=163840 trails.0.opacity=0.05
  tenfold "wide trails" bench-wide on trails.0.wander.count=2560 trails.0.opacity=0.02
  tenfold "points" bench-points off spirals.0.{count=1e8,spacing=0.001486,size=0.001265}
  tenfold "gears" bench-gears on gear_fields.0.{count=2e5,module=0.003953,thickness=0.009487}
}

# aside LABEL SCENE LOD COUNT_PATH X Z: from distance Z, a step of X leaves 1% of it in view.
aside() {
  local scene=("$2" --lod "$3" --set "camera.eye=[0,0,$6]")
  bench a "${scene[@]}"
  bench b "${scene[@]}" --set "camera.eye=[$5,0,$6]" --set "camera.target=[$5,0,0]"
  bench fixed "${scene[@]}" --set "$4=1"
  show "$1" "$cull"
}

culling() {
  echo "99% out of view, against all in view (aim: at most 10%)"
  aside "thin trails" bench-thin on trails.0.wander.count 18.36 20.153
  aside "points" bench-points off spirals.0.count 17.78 20.153
  aside "gears" bench-gears on gear_fields.0.count 36.95 45
}

startup() {
  echo "Start-up with warm caches (aim: at most 500 ms)"
  bench a kanata --samples 1 --warmup 0
  bench a kanata --samples 1 --warmup 0
  show kanata "$start"
}

push() {
  echo "Pushed trails of 32 samples (aims: 2 ms to push 100,000; 48 bytes a sample)"
  pushed a 100000
  show "100,000" "$pushing"
  pushed a 1000000
  show "1,000,000" "$holding"
  cp "$scratch/a.json" "$scratch/million.json"
}

lod() {
  echo "Ten million points, then a billion, with --lod on (aims: at most 2x and 64 MiB)"
  bench a bench-points --lod on
  bench b bench-points --lod on --set=spirals.0.{count=1e9,spacing=0.00047,size=0.0004}
  show "whole" "$ratio$extra"
  local near=(--lod on --set camera.fov=3 --set 'camera.target=[3,0.55,0]')
  bench a bench-points "${near[@]}"
  bench b bench-points "${near[@]}" --set spirals.0.count=1e9
  show "zoomed in ten times" "$ratio$extra"
}

gears() {
  echo "A field of gears, half in view"
  bench a bench-gears --set=gear_fields.0.{count=1e6,module=0.001768,thickness=0.004243}
  show "1,000,000" "$field"
}

dense() {
  echo "One curve in 40,000 samples, then in 4,000,000 (aim: at most 1.5x)"
  bench a bench-dense --set count=40000
  bench b bench-dense
  show bench-dense "$ratio"
}

# cost LABEL SCENE [OPTION...]
cost() {
  bench a "${@:2}"
  show "$1" "$costs"
}

counts() {
  echo "What a GPU would pay for"
  local small=(--size 240x135 --samples 4) thin=trails.0.wander.count
  cost "4,000 thin trails" bench-thin --set "$thin=4000"
  cost "4,000 in 1,000 sets" bench-sets
  cost "100,000 pushed" bench-pushed
  cost "1,000,000 pushed" bench-pushed --set count=1e6 --samples 4
  cost "1,000 fed" bench-fed --set count=1000 "${small[@]}"
  cost "1,000,000 fed" bench-fed --set count=1e6 "${small[@]}"
  cost "1,000,000 wandering" bench-thin --set "$thin=1e6" "${small[@]}"
  cost "10,000 wandering" bench-thin --set "$thin=1e4" "${small[@]}"
  cost "the same as 1,000,000 strands" bench-thin --set "$thin=1e4" --set trails.0.strands=100 \
    "${small[@]}"
}

blending() {
  echo "With add, then with another blend (aim: at most 3x for over in bench-thin)"
  local scene blend
  for scene in bench-thin bench-wide; do
    for blend in weighted over; do
      bench a "$scene"
      bench b "$scene" --set "trails.0.blend=$blend"
      show "$scene, $blend" "$ratio"
    done
  done
}

# tangle TRACKS WIDTH STEP NOISE, in pixels: tracks across the view, with uniform noise on each key.
tangle() {
  jq -n --argjson tracks "$1" --argjson width "$2" --argjson step "$3" --argjson noise "$4" '
    def jitter: (sin * 43758.5453 | . - floor) * 2 * $noise - $noise;
    def key($track): (1000 * $track + .) as $n | (50 * $track - 25 * ($tracks - 1)) as $y |
      [. / 1000, $step * . - 900 + ($n | jitter), $y + ($n + 0.5 | jitter), 0];
    def track: . as $track | {keys: [range(1800 / $step) | key($track)], $width, lifetime: 100};
    {camera: {eye: [0, 0, 100], ortho_height: 1080}, trails: [range($tracks) | track]}
  ' >"$scratch/tangle.scene"
  bench a "$scratch/tangle.scene" --time 1 --samples 4
  show "$1 x $2 px, $4 px of noise" "$time"
}

tangles() {
  echo "Tracks that turn within their own width"
  tangle 20 10 1.8 0.2
  tangle 20 2 1.8 1
  tangle 20 10 1.8 1
  tangle 1 700 25 6
}

# styled LABEL STYLE: ten sets of three trails. STYLE is a jq object, and . the number of the set.
styled() {
  jq -n "{trails: [range(10) | {wander: {count: 3, seed: ., radius: 3}, width: 0.2, softness: 0.5} + $2],
    camera: {eye: [0, 0, 12]}, bloom: 0}" >"$scratch/styled.scene"
  bench a "$scratch/styled.scene" --time 5
  show "$1" "$time"
}

materials() {
  echo "Thirty soft trails"
  local i
  for i in {0..9}; do
    cat >"$scratch/waves$i.glsl" <<GLSL
#version 450
#include <kiseki/material.glsl>
vec4 material(ks_fragment f) {
    vec4 waves = sin(sin(sin(vec4(1, 2, 3, 4) * 4$i.0 * f.age) - 6.0 * f.time) + f.age);
    return f.color * (0.5 + 0.125 * dot(waves, vec4(1)));
}
GLSL
  done
  quietly "$build/kiseki" render kanata --size 64x64 -o "$scratch/texture.png"
  styled plain '{}'
  styled "with a texture" '{texture: "texture.png"}'
  styled "with one material" '{material: "waves0.glsl"}'
  styled "with ten" '{material: "waves\(.).glsl"}'
}

aims() {
  echo "For a real GPU (aims: 4 ms to draw, and 16 with the push; 50,000 million a second)"
  [[ -f $scratch/million.json ]] || pushed million 1000000
  show "1,000,000 trails of 32 samples" "$frame"
  if [[ $(jq .device.cpu "$scratch/first.json") == true ]]; then # where a billion takes minutes
    bench a bench-points --lod off
  else
    bench a bench-points --lod off --set=spirals.0.{count=1e9,spacing=0.00047,size=0.0004}
  fi
  show "points with --lod off" "$rate"
}

bench first bench-wide --set trails.0.wander.count=1 --samples 1 --warmup 0
show "Device" "$device"
for group in "${groups[@]}"; do
  echo
  "$group"
done
