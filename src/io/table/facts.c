#include "io/table/facts.h"

#include "io/table/report.h"

void ks_label_copy(char label[KS_LABEL_BYTES], ks_text text) {
    size_t length = KS_MIN(ks_text_length(text), KS_LABEL_BYTES - 1);
    while (length && length < ks_text_length(text) && (text.at[length] & 0xc0) == 0x80)
        length--; /* to the start of a character */
    snprintf(label, KS_LABEL_BYTES, "%.*s", (int)length, text.at);
}

static const ks_name *name_of(const ks_findings *f, ks_role role) {
    static const ks_name blank;
    return ks_layout_has(&f->layout, role) ? &f->head.names[f->layout.of[role].index] : &blank;
}

static const char *counted_thing(const ks_name *name) {
    if (ks_name_has_word(name, "frame frameid frameno framenumber framenum frameidx frameindex "
                               "slice slicen"))
        return "frame";
    return ks_name_has_word(name, "timestep step tick iteration") ? "step" : NULL;
}

static void find_clock(const ks_findings *f, ks_facts *facts) {
    const ks_column *time = &f->layout.of[KS_ROLE_TIME];
    const char *counted = time->unit.label ? NULL : counted_thing(name_of(f, KS_ROLE_TIME));
    const bool has_hours =
        !ks_layout_has(&f->layout, KS_ROLE_DAY) &&
        (time->is_text || time->unit.sexagesimal || ks_layout_has(&f->layout, KS_ROLE_HOUR));
    facts->clock = f->rows.has_dates                 ? KS_CLOCK_DATES
                   : !ks_layout_is_timed(&f->layout) ? KS_CLOCK_NONE
                   : has_hours                       ? KS_CLOCK_TIMES_OF_DAY
                   : counted                         ? KS_CLOCK_COUNTER
                                                     : KS_CLOCK_SECONDS;
    facts->tick = facts->clock == KS_CLOCK_NONE      ? "sample"
                  : facts->clock == KS_CLOCK_COUNTER ? counted
                                                     : "s";
}

ks_result ks_facts_gather(const ks_findings *f, ks_facts *facts) {
    find_clock(f, facts);
    ks_label_copy(facts->id_name, ks_text_of(name_of(f, KS_ROLE_ID)->text));
    ks_label_copy(facts->value_name, ks_text_of(name_of(f, KS_ROLE_COLOR)->text));

    const ks_labels *categories = &f->rows.categories;
    uint32_t *places;
    KS_TRY(ks_labels_rank(f->source.env, categories, &places));
    for (uint32_t i = 0; i < categories->ends.count; i++)
        if (places[i] < KS_MOST_NAMED)
            ks_label_copy(facts->categories[places[i]], ks_labels_text(categories, i));
    ks_free(f->source.env, places);
    return KS_OK;
}
