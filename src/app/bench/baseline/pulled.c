/* Ribbons that the vertex shader expands, from a history that stays on the device. A frame uploads
 * only the new places. */
#include "app/bench/baseline/ribbons.h"

/* The rows of the tables in pulled.vert. */
typedef struct trail_row {
    float tint[3];
    uint32_t set;
} trail_row;

typedef struct ring_row {
    uint32_t first_place; /* less the number of the set's first trail */
    uint32_t trails;
    uint16_t tail_slot, in_pixels;
    float cut;
} ring_row;

static size_t first_age(const ribbons *all) {
    return all->trail_count + all->sets.count;
}

static void fill_tables(const ribbons *all, uint32_t index, void *tables) {
    const ribbon_set *set = &all->sets.items[index];
    for (uint32_t trail = 0; trail < set->style.count; trail++) {
        trail_row row = {.set = index};
        vec3_store_floats(ribbons_tint(all, set, trail), row.tint);
        ((trail_row *)tables)[set->first_trail + trail] = row;
    }
    for (uint32_t step = 0; step <= BASELINE_AGE_STEPS; step++) {
        const double age = (double)step / BASELINE_AGE_STEPS;
        vec4 style = item_color(trail_fade(&set->style, age));
        style.w = (float)(set->style.width / 2 * ramp_value(&set->style.width_curve, age, 1));
        ((vec4 *)tables)[first_age(all) + (size_t)index * (BASELINE_AGE_STEPS + 1) + step] = style;
    }
}

void pulled_create(ribbons *all, ks_cmd *cmd) {
    const size_t rows = first_age(all) + all->sets.count * (BASELINE_AGE_STEPS + 1);
    ks_buffer_desc desc = {"baseline places", all->place_count * sizeof(vec4), KS_PLACE_DEVICE,
                           KS_TEXELS_4};
    (void)KS_STEP(cmd, ks_buffer_create(cmd->gpu, &desc, &all->places));
    desc.size = rows * sizeof(vec4);
    (void)KS_STEP(cmd, ks_buffer_create(cmd->gpu, &desc, &all->tables));
    const ks_range tables = ks_cmd_stage(cmd, NULL, desc.size);
    for (uint32_t i = 0; tables.data && i < all->sets.count; i++)
        fill_tables(all, i, tables.data);
    ks_cmd_copy(cmd, tables, &all->tables, 0);
}

void pulled_upload(ribbons *all, ks_cmd *cmd, const shot *frame) {
    const ks_range rings = ks_cmd_stage(cmd, NULL, all->sets.count * sizeof(ring_row));
    ks_cmd_barrier(cmd, KS_DRAW | KS_TRANSFER, KS_TRANSFER);
    for (size_t i = 0; rings.data && i < all->sets.count; i++) {
        ribbon_set *set = &all->sets.items[i];
        const size_t count = set->style.count;
        const place_range lacking = ribbons_advance(set, frame);
        for (int64_t number = lacking.first; number < lacking.end; number++) {
            const ks_range row = ks_cmd_stage(cmd, NULL, count * sizeof(vec4));
            for (uint32_t trail = 0; row.data && trail < count; trail++)
                ((vec4 *)row.data)[trail] =
                    item_color(ribbons_place(all, set, trail, number, frame));
            ks_cmd_copy(cmd, row, &all->places,
                        (set->first_place + ribbons_slot(set, number) * count) * sizeof(vec4));
        }
        ((ring_row *)rings.data)[i] = (ring_row){
            (uint32_t)(set->first_place - set->first_trail),
            set->style.count,
            (uint16_t)ribbons_slot(set, set->first_held),
            set->style.width_units == KS_UNITS_PIXELS,
            set->cut,
        };
    }
    ks_cmd_copy(cmd, rings, &all->tables, all->trail_count * sizeof(vec4));
    ks_cmd_barrier(cmd, KS_TRANSFER, KS_DRAW);
}

void pulled_draw(const ribbons *all, ks_cmd *cmd, const shot *frame) {
    static const ks_vertex_input input = {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    for (const ribbon_set *set = all->sets.items, *end; set < all->sets.items + all->sets.count;
         set = end) {
        end = ribbons_draw_end(all, set);
        struct baseline_item item = ribbons_item(all, set, frame);
        item.eye = item_color(vec3_sub(view_eye(frame->view), frame->origin));
        item.eye.w = view_has_perspective(frame->view);
        item.forward = item_color(view_forward(frame->view));
        item.forward.w = (float)(0.5 / view_focal(frame->view));
        const ks_binding bindings[] = {
            [KS_BIND_PASS] = ks_uniform(ks_cmd_stage(cmd, &item, sizeof item)),
            [BASELINE_BIND_PLACES] = ks_texels_of(&all->places),
            [BASELINE_BIND_TABLES] = ks_texels_of(&all->tables),
        };
        ks_set bound = ks_cmd_set(cmd, bindings, KS_COUNT(bindings));
        KS_PUSH(&bound,
                (struct baseline_pull){set->ribs, (uint32_t)set->first_trail,
                                       (uint32_t)all->trail_count, (uint32_t)first_age(all)});
        const ks_program program =
            adding(frame, (ks_program){
                              .vertex = SHADER_BENCH_BASELINE_PULLED_VERT,
                              .fragment = SHADER_BENCH_BASELINE_STRIP_FRAG,
                              .variant = set->style.softness > 0 ? BASELINE_SOFT : 0,
                              .input = &input,
                          });
        const size_t trails = end[-1].first_trail + end[-1].style.count - set->first_trail;
        ks_cmd_use(cmd, &program, &bound);
        ks_cmd_draw(cmd, (uint32_t)trails * (2 * set->ribs + 2), 1);
    }
}
