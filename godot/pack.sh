#!/usr/bin/env bash
# usage: pack.sh FOLDER OUTPUT
# Zips the add-on, from the builds in FOLDER/linux and FOLDER/windows, and then the demo with it.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
folder=$(realpath "$1")
mkdir -p "$2"
output=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cp -r "$here/demo" kiseki-demo
addon=kiseki-demo/addons/kiseki
mkdir -p "$addon"
cp "$here"/addon/* "$folder/linux/godot/libkiseki-godot.so" "$folder/windows/godot/libkiseki-godot.dll" "$addon"
# The zip has no other page of the manual to link to.
sed -E '/^!\[/d; s/\[([^]]+)\]\([^)]+\)/\1/g' "$here/../docs/godot.md" | cat -s >"$addon/README.md"
strip "$addon/libkiseki-godot.so"

newest=$(objdump -T "$addon/libkiseki-godot.so" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
if [[ $(printf '%s\n' "$newest" GLIBC_2.36 | sort -V | tail -n 1) != GLIBC_2.36 ]]; then
  echo "pack: this build needs $newest, which Debian 12 lacks: build there to publish it" >&2
fi
(cd kiseki-demo && cmake -E tar cf "$output/kiseki-godot.zip" --format=zip addons)
cmake -E tar cf "$output/kiseki-godot-demo.zip" --format=zip kiseki-demo
