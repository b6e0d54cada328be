#!/usr/bin/env bash
# usage: wine.sh BUILD WINDOWS_BUILD
# The Windows library, under Wine, draws the same bytes on lavapipe as the Linux one.
windows=$(cd "$2" && pwd)
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/../package/common.sh"

host=(-std=c17 -I "$root/src/include" "$root/tests/systems/drawing.c")
quietly "$CC" "${host[@]}" -L "$build/src" -lkiseki -Wl,-rpath,"$build/src" -o drawing
quietly x86_64-w64-mingw32-gcc "${host[@]}" "$windows/src/libkiseki.dll.a" -o drawing.exe
cp "$windows/src/libkiseki.dll" .

# Wine hands Vulkan's calls to the Linux loader, whose validation layers write to standard output.
export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
./drawing linux.rgba >messages.txt

# Without these, a new prefix would offer to download Mono and Gecko, and would add menu entries.
export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
# shellcheck disable=SC2016 # for the inner shell
timeout 600 xvfb-run --auto-servernum bash -c \
  'wine drawing.exe windows.rgba; status=$?; wineserver --wait; exit $status' >>messages.txt ||
  fail "the Windows program did not draw"

[[ ! -s messages.txt ]] || fail "$(<messages.txt)"
(($(gzip <linux.rgba | wc -c) > 20000)) || fail "the pictures are blank"
cmp linux.rgba windows.rgba || fail "Windows and Linux drew different bytes"
echo "Windows and Linux drew the same bytes"
