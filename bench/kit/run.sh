#!/usr/bin/env bash
# Runs the drawing tests and the benchmark on this machine's best device, and leaves a report.
# It installs nothing and needs no network. Every step runs, even after one has failed.
set -uo pipefail
kit=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
all_steps=(tests score suite tune sweeps pictures)

usage() {
  cat <<TEXT
usage: run [-o FOLDER] [-t PATTERN] [STEP...] [-- OPTIONS OF kiseki bench]

With no step named, it takes all of these. The report's summary.txt has the outcome of each.
  tests     the drawing tests, under validation
  score     the suite, for its score
  suite     the suite with --baseline
  tune      --tune, saved in the report and not in the home folder
  sweeps    the suite with --sweep
  pictures  three scenes, to lay beside another device's

  -o  where the report goes; the default is kiseki-report
  -t  run only the tests whose names match, such as 'render.*'
TEXT
  exit 2
}

report=kiseki-report pattern='*' steps=()
while (($#)) && [[ $1 != -- ]]; do
  case $1 in
  -o) report=${2:?-o needs a folder} && shift ;;
  -t) pattern=${2:?-t needs a pattern} && shift ;;
  *) if [[ " ${all_steps[*]} " == *" $1 "* ]]; then steps+=("$1"); else usage >&2; fi ;;
  esac
  shift
done
options=("${@:2}")
((${#steps[@]})) || steps=("${all_steps[@]}")
mkdir -p -- "$report" && cd -- "$report" || exit 1

# A driver needs the machine's own libraries, so the kit's only fill the gaps.
gaps=$(mktemp -d)
trap 'rm -rf "$gaps"' EXIT
present=$(PATH=$PATH:/sbin ldconfig -p)
for library in "$kit"/libraries/*; do
  [[ $present == *$'\t'"${library##*/} "* ]] || ln -s "$library" "$gaps"
done
export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$gaps VK_LAYER_PATH=$kit/layers
export XDG_CACHE_HOME=$gaps/cache

# Containers often mount NVIDIA's driver where the loader does not look.
mounted=/usr/local/nvidia/share/vulkan/icd.d/nvidia_icd.json
if [[ -f $mounted && -z ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]]; then
  export VK_DRIVER_FILES=$mounted VK_ICD_FILENAMES=$mounted
fi

# What --tune saves belongs to the report, and must not touch the steps before it.
export XDG_CONFIG_HOME=$PWD
rm -f kiseki/tuning-*.json

failures=0

# record NAME COMMAND...: its output goes to log.txt, and its outcome to summary.txt.
record() {
  local outcome=passed began=$SECONDS
  printf '\n==== %s\n' "$1" >>log.txt
  "${@:2}" >>log.txt 2>&1 || { outcome="FAILED ($?)" && ((++failures)); }
  printf '%-24s %s, %d s\n' "$1" "$outcome" $((SECONDS - began)) | tee -a summary.txt
}

# bench NAME ARGUMENT...
bench() {
  record "$1" "$kit/kiseki" bench "${@:2}" --json "$1.json" "${options[@]}"
}

run_step() {
  local each
  case $1 in
  tests)
    while read -r each; do
      record "${each##*/}" "$each" </dev/null
    done < <(find "$kit/tests" -type f -name "$pattern" | sort)
    ;;
  score) bench score --html score.html ;;
  suite) bench suite --baseline --html suite.html ;;
  tune) bench tuned --tune --baseline ;;
  sweeps) bench sweeps --sweep --samples 20 ;;
  pictures)
    for each in orrery swarm chase; do
      record "$each.png" "$kit/kiseki" render "$each" --size 960x540 -o "$each.png"
    done
    ;;
  esac
}

echo "Kiseki at $(<"$kit/commit"), $(date -u +%FT%TZ), $(uname -srm)" | tee log.txt >summary.txt
"$kit/kiseki" devices 2>&1 | tee -a summary.txt || exit 1
for step in "${steps[@]}"; do
  run_step "$step"
done
echo "$failures failed. The report is in $PWD." | tee -a summary.txt
((failures == 0))
