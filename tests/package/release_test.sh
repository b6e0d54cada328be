#!/usr/bin/env bash
# What users wrote for earlier releases, and what those stored, still works. tests/release holds it.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/package/manual/programs.sh
source "$root/tests/package/manual/programs.sh"
last=$root/tests/release/542e051

quietly "$build/kiseki" bench bench-wide --baseline --size 160x90 --samples 6 --warmup 0 --json new.json
for old in "$root"/tests/release/*/result.json; do
  "$build/kiseki" compare "$old" new.json --threshold 1e6 >compared.txt ||
    fail "$old does not compare"
  grep -q '^  baseline ' compared.txt || fail "the baseline of $old was left out"
  # The names of tuning values are the renderer's own, and go with it.
  lost=$(jq -n --slurpfile old "$old" --slurpfile new new.json \
    -c '[$old[0] | del(.results[].tuning) | paths] - [$new[0] | paths]')
  [[ $lost == '[]' ]] || fail "results have lost these keys: $lost"
done

# A scene opens whole if its dump has each of its values. A dump gives a file its whole path.
for old in "$root"/tests/release/*/scenes/*.json; do
  "$build/kiseki" dump "$old" >dump.json
  lost=$(jq -n --slurpfile old "$old" --slurpfile new dump.json -c '
    [$old[0] | tostream | select(length == 2 and (.[1] | tostring | startswith("files/") | not))] -
    [$new[0] | tostream]')
  [[ $lost == '[]' ]] || fail "$old has lost these values: $lost"
done

# Each C name, option and key of a scene that the last manual showed.
install_kiseki
cat prefix/include/kiseki/*.h "$root/docs/scene.schema.json" >known.txt
sed 's/\\f.//g; s/\\&//g; s/\\-/-/g' prefix/share/man/man1/kiseki.1 >>known.txt
lost=$(grep -oE '"[a-z_$]+"|[-A-Za-z0-9_]+' known.txt | grep -vxFf - "$last/names.txt" || true)
[[ -z $lost ]] || fail "these names are gone: $lost"

run_embedding "$last/manual" -DOF_542E051
run_scenes "$last/manual"
load_examples "$last"/manual/*.md
