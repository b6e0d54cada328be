#!/usr/bin/env bash
# usage: draw.sh PROGRAM
# Draws every picture in this folder.
set -euo pipefail
program=$(realpath "${1:?usage: draw.sh PROGRAM}")
cd "$(dirname "${BASH_SOURCE[0]}")"

# draw NAME SCENE SIZE [PATH=VALUE...]. What is drawn transparent is for use as a texture.
draw() {
  local changes=("${@:4}") alpha=()
  [[ " ${changes[*]} " != *" transparent=true "* ]] || alpha=(--linear-alpha)
  "$program" render "$2" --size "$3" -o "$1.png" "${alpha[@]}" "${changes[@]/#/--set=}"
}

# style NAME [KEY=VALUE...] changes the ribbon; a key that starts with / belongs to the scene.
style() {
  local changes=("${@:2}")
  changes=("${changes[@]/#/trails.0.}")
  draw "$1" ribbon.json 420x140 "${changes[@]#trails.0./}"
}

# rich NAME SIZE STRANDS [OPTION...] draws a built-in scene as a GPU would show it.
rich() {
  "$program" render "$1" --size "$2" --strands "$3" -o "$1.png" "${@:4}"
}

"$program" render eddies --size 1280x640 --strands 0.25 --time 40 --fps 20 \
  --frames 0:60 -o - |
  ffmpeg -v error -y -i - -vf scale=840:-2:flags=lanczos -c:v libwebp -quality 55 -loop 0 moving.webp
draw skein skein 840x472
"$(dirname "$program")/examples/effects/effects-example" effects.png
for scene in kanata konata swarm orrery spiral clockwork chase; do
  rich "$scene" 560x315 20
done
rich eddies 560x315 1
rich galaxy 560x315 0.1 --time 24
draw unshaded clockwork 420x236 'camera.target=[2.2, 0.2, 0.9]' camera.zoom=3 trail_light=0 occlusion=0
draw shaded clockwork 420x236 'camera.target=[2.2, 0.2, 0.9]' camera.zoom=3

# A glider that circles up a thermal and leaves it.
flight=$(mktemp -d)
trap 'rm -r "$flight"' EXIT
awk 'BEGIN {
  print "time,lat,lon,alt"
  for (t = 0; t <= 300; t++) {
    turn = t < 220 ? t / 6 : 220 / 6
    away = t < 220 ? 0 : t - 220
    printf "%d,%.7f,%.7f,%.1f\n", 1720958400 + t, 46.5 + 0.0011 * sin(turn) + 6e-6 * t + 9e-5 * away,
      8 + 0.0016 * cos(turn) + 3e-5 * t + 2.3e-4 * away, 1400 + 2.6 * (t - away) - 1.2 * away
  }
}' >"$flight/flight.csv"
glider=('annotate.title=Circling a thermal' trails.0.color_by=height)
draw annotated "$flight/flight.csv" 960x540 "${glider[@]}" dither=false
draw print "$flight/flight.csv" 960x540 "${glider[@]}" preset=print

style plain
style linear curve=linear
style fade fade=2
style width-curve 'width_curve=[[0, 0], [0.05, 1], [0.15, 1.5], [1, 0]]'
style gradient color=null gradient=ember
style pixels width_units=pixels width=2
style softness softness=1 width=0.9
style round cap=round
style head fade=1 width=0.12 head_glow=3 head_size=7
style twist facing=twist twist=270 twist_period=0.7
style sheen facing=twist twist=270 twist_period=0.7 sheen=1 width=0.8
style lit facing=twist twist=270 twist_period=0.7 width=0.8 lighting=1 blend=over
style fixed facing=fixed 'side=[0.6, 0.8, 0]'
style transport facing=transport 'axis=[0, 1, 0.5]'
style palette keys=null color=null width=0.08 fade=1 lifetime=1.5 palette=dusk width_variation=0.8 \
  brightness_variation=0.7 'wander={"count": 60, "radius": 1.4, "speed": 2, "spread": [3.4, 0.4, 0]}'

bundle=(strands=60 width=0.012 fade=1 strand_spread=0.3 strand_wavelength=6)
style strands "${bundle[@]}" strand_fray=0
style frayed "${bundle[@]}" strand_fray=3 strand_hue=60 head_glow=2
draw defocus galaxy 840x280 aperture=0.12 still_time=33 trails.{0..19}.{strands=16,intensity=0.5}

draw chevron ribbon.json 64x64 transparent=true tone_map=false camera.ortho_height=2 camera.fov=null \
  'trails.0={"keys": [[0, -0.5, 1.2, 0], [1, 0.5, 0, 0], [2, -0.5, -1.2, 0]], "lifetime": 9, "fade": 0, "width": 0.6}'
style stretched texture=chevron.png
style tiled texture=chevron.png texture_length=0.45

wheel='/gears=[{"teeth": 24, "body_radius": 1.2, "tooth_height": 0.2, "tooth_gap": 0.13, "color": [0.3, 0.2, 0.08]}]'
dive='keys=[[0, -3, 0, 2], [4, 3, 0, -2]]'
style hard-depth "$wheel" "$dive"
style soft-depth "$wheel" "$dive" soft_depth=0.8

for blend in add screen weighted; do
  draw "$blend" crossing.json 420x140 trails.{0,1,2}.blend="$blend"
done
weave=('trails.0.keys=[[0, -4, -1, -1.5], [1, 0, 0.2, 0.4], [2, 4, 0.6, 1]]'
  'trails.2.keys=[[0, -4, 0, 1], [1, 0, -0.5, -0.6], [2, 4, 0, -1]]' trails.{0,1,2}.blend=over)
draw over crossing.json 420x140 "${weave[@]}"
draw tubes crossing.json 420x140 "${weave[@]}" trails.{0,1,2}.{lighting=1,opacity=1,cap=round,width=0.5}
