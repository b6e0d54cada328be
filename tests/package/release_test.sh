#!/usr/bin/env bash
# What users built and stored with the last release still works. tests/release holds it.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
stored=$root/tests/release

quietly "$build/kiseki" bench bench-wide --baseline --size 160x90 --samples 6 --warmup 0 --json new.json
"$build/kiseki" compare "$stored/result.json" new.json --threshold 1e6 >compared.txt ||
  fail "a stored result does not compare"
grep -q '^  baseline ' compared.txt || fail "the stored baseline was left out"
lost=$(jq -n --slurpfile old "$stored/result.json" --slurpfile new new.json \
  -c '[$old[0] | paths] - [$new[0] | paths]')
[[ $lost == '[]' ]] || fail "results have lost these keys: $lost"
