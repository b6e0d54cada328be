#include "io/table/identity.h"

#include "io/table/labels.h"
#include "io/table/vocabulary.h"

enum {
    MOST_TRIALS = 16 /* columns to look into */
};

/* How many different values the sample has in two columns together; a column may be -1. */
static ks_result count_distinct(ks_env *env, const ks_head *head, int first, int second,
                                size_t *count) {
    ks_labels singles = {0}, pairs = {0};
    ks_result result = KS_OK;
    for (ks_sample s = ks_sample_start(head); result == KS_OK && ks_sample_next(head, &s);) {
        uint32_t pair[2] = {0}, number;
        for (size_t i = 0; i < 2 && result == KS_OK; i++)
            result = ks_labels_add(env, &singles, ks_record_cell(head->record, i ? second : first),
                                   &pair[i]);
        if (result == KS_OK)
            result =
                ks_labels_add(env, &pairs, (ks_text){(char *)pair, (char *)(pair + 2)}, &number);
    }
    *count = pairs.ends.count;
    ks_labels_free(env, &singles);
    ks_labels_free(env, &pairs);
    return result;
}

static bool is_name(const ks_name *name) {
    const ks_key key = ks_name_key(name, KS_QUANTITY_NONE);
    return ks_text_in(ks_text_of(key.text), "name label vesselname shipname storm cyclone");
}

static bool is_code(const ks_name *name) {
    const ks_key key = ks_name_key(name, KS_QUANTITY_NONE);
    ks_text text = ks_text_of(key.text);
    return ks_name_rank(name, KS_ROLE_ID) != KS_RANK_NONE ||
           ks_name_has_word(name, "serial uuid guid") ||
           (ks_text_length(text) == 3 && ks_text_take_last(&text, ks_text_of("id")));
}

ks_result ks_identity_check(const ks_source *source, const ks_head *head, ks_layout *layout) {
    ks_column *id = &layout->of[KS_ROLE_ID];
    if (id->given || id->index < 0 || layout->bodies)
        return KS_OK;
    ks_sample s = ks_sample_start(head);
    while (ks_sample_next(head, &s))
        continue;
    const size_t rows = s.count;
    size_t own, times;
    KS_TRY(count_distinct(source->env, head, id->index, -1, &own));
    KS_TRY(count_distinct(source->env, head, layout->of[KS_ROLE_TIME].index, -1, &times));
    /* The first rows of a crowd may be of one moment, and so of different things. */
    const bool numbers_rows = own == rows && rows >= 3 && (head->is_whole || times > rows / 64);
    if (!numbers_rows && !is_name(&head->names[id->index]))
        return KS_OK;

    int best = -1, best_rank = KS_RANK_NONE;
    for (int i = 0, trials = 0; i < (int)head->width && trials < MOST_TRIALS; i++) {
        const ks_name *name = &head->names[i];
        const int rank = KS_MIN(ks_name_rank(name, KS_ROLE_ID), KS_RANK_COUNTER);
        if (rank >= best_rank || !name->has_values || !is_code(name) || ks_layout_uses(layout, i))
            continue;
        trials++;
        size_t codes, pairs, moments;
        KS_TRY(count_distinct(source->env, head, i, -1, &codes));
        KS_TRY(count_distinct(source->env, head, i, id->index, &pairs));
        KS_TRY(count_distinct(source->env, head, i, layout->of[KS_ROLE_TIME].index, &moments));
        const bool is_in_one_place = moments == rows;
        const bool splits = pairs == codes && (codes > own || (!head->is_whole && codes > 1));
        if (codes < rows && (numbers_rows ? is_in_one_place && codes > 1 : splits)) {
            best = i;
            best_rank = rank;
        }
    }
    if (best >= 0)
        id->index = best;
    return KS_OK;
}
