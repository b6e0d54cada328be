# shellcheck shell=bash disable=SC2154 # common.sh, which comes first, sets root and scratch
# Runs the programs in a manual, today's or a release's, with the installed package.

# blocks LANGUAGE PAGE [NUMBER]: its code in that language: all, or one block, counting from 1.
blocks() {
  awk -v fence="\`\`\`$1" -v wanted="${3:-0}" '
    /^```/ { inside = $0 == fence; seen += inside; next }
    inside && (!wanted || seen == wanted) { print; found = 1 }
    END { exit !found }' "$2" || fail "$2 has lost its code"
}

# run_program SOURCE_OR_OPTION...: builds it, and runs it under the validation layers, which print.
run_program() {
  local libraries
  libraries=$(dirname "$(find "$scratch/prefix" -name libkiseki.so)")
  quietly "$CC" -Wall -Werror -I "$scratch/prefix/include" "$@" -o program \
    -L "$libraries" -lkiseki-io -lkiseki -lvulkan
  LD_LIBRARY_PATH=$libraries VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT \
    VK_LAYER_MESSAGE_ID_FILTER=VALIDATION-SETTINGS \
    ./program >messages.txt || fail "$* failed"
  [[ ! -s messages.txt ]] || fail "$(cat messages.txt)"
}

# run_embedding FOLDER [OPTION...]
run_embedding() {
  blocks c "$1/embedding.md" >guide.c
  run_program guide.c "$root/tests/package/manual/engine.c" "${@:2}"
}

# run_scenes FOLDER: loads and draws the first example of scenes.md with the C of that page, and
# culls by the camera of cameras.md.
run_scenes() {
  blocks json "$1/scenes.md" 1 >a.json
  blocks c "$1/scenes.md" 1 >load.inc
  blocks c "$1/scenes.md" 2 >edit.inc
  blocks c "$1/cameras.md" 1 >camera.inc
  blocks c "$1/cameras.md" 2 >frustum.inc
  cat >scenes.c <<'C'
#include <assert.h>
#include <kiseki/io.h>

#include "edit.inc"

int main(void) {
    static uint8_t pixels[90][160][4];
    const ks_host host = {sizeof host};
    const double time = 2, aspect = 16.0 / 9;
    ks_view view;
    ks_view_init(&view, sizeof view);
    view.width = 160;
    view.height = 90;
#include "camera.inc"
    const ks_pose frozen_pose = pose;
#include "frustum.inc"
    assert(pose.eye[1] == 4 && ks_frustum_test_point(&frustum, camera.target));
    assert(!ks_frustum_test_point(&frustum, (double[]){0, 400, 0}));
#include "load.inc"
    ks_context *context;
    const ks_image image = {sizeof image, view.width, view.height, KS_PIXELS_SRGB8, pixels};
    assert(look.bloom == 0.5 && !ks_context_create(&host, NULL, &context));
    assert(!ks_context_render(context, ks_document_scene(document), &view, image.format, pixels));
    assert(!ks_png_write(&host, "a.png", &image));
    ks_context_destroy(context);

    ks_scene_info info = {sizeof info};
    desc.edit = thin_out;
    assert(!ks_document_create(&host, &desc, &document));
    assert(!ks_scene_get_info(ks_document_scene(document), &info) && info.trails == 101);
}
C
  run_program scenes.c
  expect_picture a.png
}

# load_examples PAGE...: each is a scene that has something in it.
load_examples() {
  local page number
  for page in "$@"; do
    for number in $(seq "$(grep -c '^```json$' "$page")"); do
      blocks json "$page" "$number" >example.json
      "$scratch/prefix/bin/kiseki" info example.json | jq -e '.trails + .gears + .points > 0' \
        >/dev/null || fail "example $number of $page does not load"
    done
  done
}
