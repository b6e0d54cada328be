#!/usr/bin/env bash
# What users built and stored with the last release still works. tests/release holds it.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
stored=$root/tests/release

quietly "$build/kiseki" bench bench-wide --baseline --size 160x90 --samples 6 --warmup 0 --json new.json
for old in "$stored"/result*.json; do
  "$build/kiseki" compare "$old" new.json --threshold 1e6 >compared.txt ||
    fail "$old does not compare"
  grep -q '^  baseline ' compared.txt || fail "the baseline of $old was left out"
  # The names of tuning values are the renderer's own, and go with it.
  lost=$(jq -n --slurpfile old "$old" --slurpfile new new.json \
    -c '[$old[0] | del(.results[].tuning) | paths] - [$new[0] | paths]')
  [[ $lost == '[]' ]] || fail "results have lost these keys: $lost"
done

install_kiseki
libraries=$(dirname "$(find "$scratch/prefix" -name libkiseki.so)")
quietly "$CC" -I prefix/include "$stored/host.c" -o host -L "$libraries" -lkiseki-io -lkiseki -lm
LD_LIBRARY_PATH=$libraries ./host release.png || fail "the release's host failed"
expect_picture release.png
