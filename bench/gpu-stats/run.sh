#!/usr/bin/env bash
# What a GPU's compiler makes of each pipeline that a program uses. It needs no GPU, and draws
# nothing. Its first two arguments, from ./dev, are the build folder and the newer Mesa's.
set -euo pipefail
build=$1 mesa=$2
shift 2

usage() {
  cat >&2 <<'TEXT'
usage: ./dev gpu-stats amd|nvidia|intel [OPTION...] SCENE [OPTIONS OF kiseki render]
       ./dev gpu-stats amd|nvidia|intel [OPTION...] -- PATH_OF_A_PROGRAM [ARGUMENT...]

  --chip NAME       amd: navi21 (the default), vega10, gfx1100...; nvidia: a chipset, 174 for
                    Ampere; intel: a PCI id, 9a49 for Tiger Lake
  --new-mesa        for amd too, use the newer Mesa and not the system's
  --keep FOLDER     leave every statistic there, and each shader's assembly
  --shaders FOLDER  try stand-ins, such as FOLDER/trail/tile.comp.spv

For waves of 64 lanes, halve AMD's "Subgroups per SIMD". AMD's compiler is the system's. The others
need a newer Mesa, which the first run unpacks from Debian 13's backports. It works on x86-64 only.
TEXT
  exit 2
}

gpu=${1:-} chip='' keep='' new_mesa=true
[[ $gpu =~ ^(amd|nvidia|intel)$ ]] || usage
[[ $gpu != amd ]] || new_mesa=false
shift
while [[ ${1:-} == --?* ]]; do
  [[ $1 == --new-mesa || $# -gt 1 ]] || usage
  case $1 in
  --chip) chip=$2 && shift ;;
  --keep) keep=$2 && shift ;;
  --shaders) export STATS_SHADERS=$2 && shift ;;
  --new-mesa) new_mesa=true ;;
  *) usage ;;
  esac
  shift
done
[[ $# -gt 0 && $* != -- ]] || usage

libraries=/usr/lib/x86_64-linux-gnu
if [[ ! -d $libraries ]]; then
  echo "gpu-stats: this needs Debian or Ubuntu on x86-64" >&2
  exit 1
elif $new_mesa; then
  [[ -d $mesa ]] || "$(dirname "$0")/get-mesa.sh" "$mesa" >&2
  libraries=$mesa$libraries
fi

preload=()
case $gpu in
amd)
  driver=radeon
  columns='VGPRs,SGPRs,Spilled VGPRs,Spilled SGPRs,Scratch size,LDS size,Subgroups per SIMD'
  columns+=',Instructions,Code size,Latency'
  if $new_mesa; then
    export AMDGPU_GPU_ID=${chip:-navi21}
    preload=(--preload "$libraries/libamdgpu_noop_drm_shim.so")
  else
    export RADV_FORCE_FAMILY=${chip:-navi21}
  fi
  ;;
nvidia)
  driver=nouveau columns='Number of GPRs,Max warps/SM,Spills to memory,Instruction count'
  export NOUVEAU_CHIPSET=${chip:-174}
  preload=(--preload "$libraries/libnouveau_noop_drm_shim.so")
  ;;
intel)
  driver=intel columns='Instructions,Spills,Fills,Max live registers'
  export STATS_INTEL_ID=${chip:-9a49}
  preload=(--preload "$build/bench/libgpu-stats-intel.so")
  ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/layers"
jq -n --arg path "$build/bench/libgpu-stats.so" '{file_format_version: "1.1.0", layer: {
  name: "VK_LAYER_KISEKI_stats", type: "GLOBAL", library_path: $path, api_version: "1.3.0",
  implementation_version: "1", description: ""}}' >"$work/layers/stats.json"
jq -n --arg path "$libraries/libvulkan_$driver.so" \
  '{file_format_version: "1.0.0", ICD: {api_version: "1.3.0", library_path: $path}}' \
  >"$work/driver.json"

export STATS_FOLDER=${keep:-$work}
[[ -z $keep ]] || export STATS_CODE=1
mkdir -p -- "$STATS_FOLDER"
: >"$STATS_FOLDER/stats.tsv"
if [[ $1 == -- ]]; then
  shift
else
  set -- "$build/kiseki" render "$@" --default-tuning -o "$work/blank.pfm"
fi
VK_ICD_FILENAMES=$work/driver.json VK_DRIVER_FILES=$work/driver.json NODEVICE_SELECT=1 \
  VK_LAYER_PATH=$work/layers VK_INSTANCE_LAYERS=VK_LAYER_KISEKI_stats \
  XDG_CACHE_HOME=$work MESA_SHADER_CACHE_DISABLE=true \
  "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "${preload[@]}" "$@" >&2

awk -F'\t' -v columns="Lanes,$columns,ms" '
  {
    key = $1 "\t" $2 "\t" $3
    if (!(key in seen)) { seen[key]; order[++rows] = key }
    value[key, $4] = $5
  }
  $4 == "ms" && $3 == 0 { total += $5; pipelines++ }
  END {
    count = split(columns, names, ",")
    printf "%-28s %10s", "shader", "variant"
    for (i = 1; i <= count; i++) printf "  %5s", names[i]
    for (row = 1; row <= rows; row++) {
      split(order[row], parts, "\t")
      printf "\n%-28s %10s", parts[1], parts[2]
      for (i = 1; i <= count; i++)
        printf "  %" (length(names[i]) > 5 ? length(names[i]) : 5) "s", value[order[row], names[i]]
    }
    printf "\ncompiling %d pipelines took %d ms\n", pipelines, total
  }' "$STATS_FOLDER/stats.tsv"
