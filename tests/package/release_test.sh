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

# The same host, built with each set of headers, runs on today's shared libraries.
install_kiseki
libraries=$(dirname "$(find "$scratch/prefix" -name libkiseki.so)")
for headers in "$stored/include" "$scratch/prefix/include"; do
  quietly "$CC" -I "$headers" "$stored/host.c" -o host -L "$libraries" -lkiseki-io -lkiseki -lm
  LD_LIBRARY_PATH=$libraries ./host "$(basename "$(dirname "$headers")").png" ||
    fail "a host built with $headers failed"
done
expect_picture release.png
cmp release.png prefix.png || fail "the release's headers give another picture"
