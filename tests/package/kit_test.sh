#!/usr/bin/env bash
# The kit for other machines runs from any folder, on its own layers, and reports a failure as one.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

quietly "$root/bench/kit/pack.sh" "$build" kit.tar.gz
mkdir 'else where'
tar -xzf kit.tar.gz -C 'else where'
kit="$scratch/else where/kiseki-kit"

# A machine that has none of the libraries gets them all from the kit.
mkdir bare
printf '#!/bin/sh\n' >bare/ldconfig
chmod +x bare/ldconfig
brief=(bench-wide --size 160x90 --samples 1 --warmup 0 --validate)
PATH=$scratch/bare:$PATH LD_DEBUG=libs LD_DEBUG_OUTPUT=$scratch/loaded \
  quietly "$kit/run" -o good -t render.spirals tests suite -- "${brief[@]}"
grep -q '^render.spirals *passed' good/summary.txt || fail "the test did not run"
[[ $(jq '.results[0].speedup > 0' good/suite.json) == true ]] || fail "the suite has no score"
grep -q 'init: .*kiseki-kit/layers/' loaded.* || fail "the kit's layer was not used"
if grep -E 'init: (/usr)?/lib/.*lib(vulkan\.so|jansson|cmocka|glfw|png)' loaded.*; then
  fail "those came from the machine"
fi

if "$kit/run" -o bad suite -- bench-absent >/dev/null; then fail "a failure passed"; fi
grep -q '^suite *FAILED' bad/summary.txt || fail "the report hides a failure"
