#!/usr/bin/env bash
# Packs what a machine with a GPU and no network needs to run the drawing tests and the suite.
# usage: pack.sh BUILD_FOLDER ARCHIVE
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$1 archive=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
kit=$scratch/kiseki-kit
mkdir -p "$kit"/{tests,libraries,layers,licences} "$(dirname "$archive")"

cp "$here/run.sh" "$kit/run"
cp "$build/kiseki" "$kit"
cp "$build"/tests/render.* "$build"/tests/embed.{color,guest,matrix,samples} "$kit/tests"
git -C "$here" describe --always --dirty >"$kit/commit" 2>/dev/null || echo unknown >"$kit/commit"

installed() {
  PATH=$PATH:/sbin ldconfig -p | awk -v name="$1" '$1 == name && !found++ { print $NF }'
}

# The loader and the layer are opened at run time, so ldd does not list them.
layer=VkLayer_khronos_validation
opened=("$(installed libvulkan.so.1)" "$(installed "lib$layer.so")")
cp "${opened[1]}" "$kit/layers"
sed "s|\"lib$layer|\"./lib$layer|" "/usr/share/vulkan/explicit_layer.d/$layer.json" \
  >"$kit/layers/$layer.json"
mapfile -t libraries < <({
  echo "${opened[0]}"
  ldd "$kit/kiseki" "$kit"/tests/* "${opened[@]}" | awk '$2 == "=>" { print $3 }'
} | grep -Ev '/lib(c|m|dl|rt|pthread)\.so' | sort -u)
cp "${libraries[@]}" "$kit/libraries"

for library in "${libraries[@]}" "${opened[1]}"; do
  package=$(dpkg-query --search "*/${library##*/}" | sed -n '1s/:.*//p')
  cp "/usr/share/doc/$package/copyright" "$kit/licences/$package"
done
cp /usr/share/doc/fonts-open-sans/copyright "$kit/licences/fonts-open-sans"

tar -czf "$archive" -C "$scratch" kiseki-kit
echo "$archive: unpack it on the other machine, and run kiseki-kit/run"
