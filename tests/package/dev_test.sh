#!/usr/bin/env bash
# What ./dev installs on a system that lacks some packages, as Ubuntu 22.04 does. The package tools
# and CMake are stand-ins.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

mkdir -p bin sdk/{bin,include/Volk}
for tool in bash dirname env; do ln -s "$(command -v $tool)" bin; done

# stand_in PATH BODY
stand_in() {
  printf '#!/usr/bin/env bash\n%s\n' "$2" >"$1"
  chmod +x "$1"
}
# shellcheck disable=SC2016 # for the stand-ins
{
  stand_in bin/dpkg-query 'exit 1'
  stand_in bin/sudo 'exec "$@"'
  stand_in bin/apt-cache '[[ $2 =~ $UNKNOWN ]] || echo "  Candidate: 1.0"'
  stand_in bin/apt-get '[[ ! $* =~ $UNKNOWN ]] && echo "$*" >>"$CALLS"'
  stand_in bin/cmake 'echo "cmake $*" >>"$CALLS"'
}

dev_build() {
  : >calls.txt
  PATH=$scratch/bin CALLS=$scratch/calls.txt VULKAN_SDK=$scratch/sdk UNKNOWN=$1 \
    "$root/dev" build 2>said.txt
}

if dev_build 'glslc|volk'; then fail "it built with no shader compiler"; fi
grep -q 'install .*ninja-build' calls.txt || fail "the packages that exist were not installed"
grep -q 'set VULKAN_SDK' said.txt || fail "it did not say what to do: $(<said.txt)"

stand_in sdk/bin/glslc ''
touch sdk/include/Volk/volk.c
dev_build 'glslc|volk|libcmocka' || fail "it did not notice the SDK: $(<said.txt)"
grep -q 'no package for: libcmocka-dev$' said.txt || fail "it did not name what is missing"
grep -q 'cmake --build' calls.txt || fail "it did not go on to build"
