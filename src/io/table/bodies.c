/* A group is an x column and the others whose names differ from it only in the axis. Some groups
 * are velocities, errors or other forms of one position. The rest are bodies, named by what is left
 * of the name, or by the rows around the header. */
#include "io/table/bodies.h"

#include "io/table/labels.h"
#include "io/table/vocabulary.h"

static const char quantities[] =
    "vel velocity velocities speed acc accel acceleration gyr gyro gyroscope mag magnetic "
    "magnetometer orientation quat quaternion rot rotation ang angle angles angular euler twist "
    "omega force torque moment momentum err error std sd sigma var variance cov covariance bias "
    "size scale delta diff normal dir direction offset residual";

/* Words that make a group another form of a position, or a place that does not move. */
static const char forms[] = "min max start end origin destination dest smooth smoothed filtered "
                            "filt raw prev previous next norm normalized argos pickup dropoff";

static const char separators[] = " _.-:/()[]";

typedef struct group {
    ks_body body;
    const ks_axes *axes;
    ks_text before, after; /* the x column's name, on either side of the axis */
    bool is_left_out;
} group;

typedef struct finder {
    const ks_source *source;
    const ks_head *head;
    const ks_body_search *search;
    group *groups;
    size_t count;
    bool taken[KS_MAX_CELLS];
} finder;

#define EACH_GROUP(f, g) for (group * (g) = (f)->groups; (g) < (f)->groups + (f)->count; (g)++)

static int x_of(const group *g) {
    return g->body.columns[KS_ROLE_X];
}

static const ks_name *name_of(const finder *f, const group *g) {
    return &f->head->names[x_of(g)];
}

/* Groups -------------------------------------------------------------------------------------- */

/* Without a unit in brackets at its end, which the columns of a group need not share. */
static ks_text without_unit(const char *name) {
    const ks_text text = ks_text_of(name);
    const char *open = strpbrk(name, "([");
    if (!open || !strchr(")]", text.end[-1]))
        return text;
    const ks_text inside = {open + 1, text.end - 1};
    for (ks_quantity quantity = KS_QUANTITY_TIME; quantity <= KS_QUANTITY_ANGLE; quantity++)
        if (ks_unit_find(inside, quantity).label)
            return ks_text_trim((ks_text){text.at, open});
    return text;
}

/* Takes the first free column that is named as the group's x, with `word` for the axis. */
static int take_sibling(finder *f, const group *g, ks_text word) {
    for (size_t i = 0; i < f->head->width; i++) {
        ks_text text = ks_text_of(f->head->names[i].text);
        if (f->taken[i] || !ks_text_take(&text, g->before) || !ks_text_take(&text, word) ||
            !ks_text_take(&text, g->after))
            continue;
        if (ks_text_is_empty(text) || without_unit(f->head->names[i].text).end == text.at) {
            f->taken[i] = true;
            return (int)i;
        }
    }
    return -1;
}

static int take_any_sibling(finder *f, const group *g, const char *list) {
    int column = -1;
    for (ks_text rest = ks_text_of(list); column < 0 && rest.at < rest.end;)
        column = take_sibling(f, g, ks_text_cut(&rest, ' '));
    return column;
}

static bool is_separator(char c) {
    return strchr(separators, c) != NULL;
}

static bool is_filler(ks_text word) {
    return ks_is_position_word(word) || ks_unit_find(word, KS_QUANTITY_LENGTH).label ||
           ks_unit_find(word, KS_QUANTITY_ANGLE).label;
}

/* Without separators at either end, nor, if asked, the words there that say nothing of whose
 * position it is. */
static ks_text trim_words(ks_text text, bool fillers) {
    for (;;) {
        while (text.at < text.end && is_separator(*text.at))
            text.at++;
        while (text.at < text.end && is_separator(text.end[-1]))
            text.end--;
        ks_text first = {text.at, text.at}, last = {text.end, text.end};
        while (first.end < text.end && !is_separator(*first.end))
            first.end++;
        while (last.at > text.at && !is_separator(last.at[-1]))
            last.at--;
        if (fillers && is_filler(last))
            text.end = last.at;
        else if (fillers && is_filler(first))
            text.at = first.end;
        else
            return text;
    }
}

static void name_by_column(group *g, bool trim_fillers) {
    const ks_text before = trim_words(g->before, trim_fillers);
    const ks_text after = trim_words(g->after, trim_fillers);
    const bool has_both = !ks_text_is_empty(before) && !ks_text_is_empty(after);
    snprintf(g->body.name, KS_NAME_BYTES, "%.*s%s%.*s", (int)ks_text_length(before), before.at,
             has_both ? " " : "", (int)ks_text_length(after), after.at);
}

static void add_group(finder *f, int x, bool geodetic) {
    const ks_text name = without_unit(f->head->names[x].text);
    group *g = &f->groups[f->count];
    for (g->axes = ks_axis_names; g->axes->x; g->axes++) {
        const char *at = g->axes->geodetic == geodetic ? ks_text_search(name, g->axes->x) : NULL;
        for (; at; at = ks_text_search((ks_text){at + 1, name.end}, g->axes->x)) {
            g->before = (ks_text){name.at, at};
            g->after = (ks_text){at + strlen(g->axes->x), name.end};
            const int y = take_sibling(f, g, ks_text_of(g->axes->y));
            if (y < 0)
                continue;
            for (ks_role role = 0; role < KS_ROLE_COUNT; role++)
                g->body.columns[role] = role == KS_ROLE_X ? x : role == KS_ROLE_Y ? y : -1;
            f->taken[x] = true;
            g->body.columns[KS_ROLE_Z] = take_any_sibling(
                f, g, geodetic ? "altitude alt elevation ele height z" : g->axes->z);
            name_by_column(g, true);
            f->count++;
            return;
        }
    }
}

/* Which are bodies ---------------------------------------------------------------------------- */

static size_t count_kept(const finder *f) {
    size_t count = 0;
    EACH_GROUP (f, g) {
        count += !g->is_left_out;
    }
    return count;
}

static bool has_word(const char *text, const char *list) {
    ks_name name;
    ks_name_init(&name, ks_text_of(text));
    return ks_name_has_word(&name, list);
}

static bool is_number(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0';
}

/* Whether two groups are called such as "bird a" and "bird b". */
static bool are_lettered(const finder *f) {
    EACH_GROUP (f, a) {
        for (const group *b = f->groups; b < f->groups + f->count && has_word(a->body.name, "a");
             b++) {
            const char *p = a->body.name, *q = b->body.name;
            for (; *p && *p == *q; p++)
                q++;
            if (ks_lower(*p) == 'a' && ks_lower(*q) == 'b' && strcmp(p + 1, q + 1) == 0)
                return true;
        }
    }
    return false;
}

/* Whether a name is such as "v2", for that letter. */
static bool is_numbered(const char *name, char letter) {
    return ks_lower(*name) == letter && is_number(name + 1);
}

static void leave_out_quantities(finder *f) {
    const bool lettered = are_lettered(f);
    size_t velocities = 0;
    EACH_GROUP (f, g) {
        velocities += is_numbered(g->body.name, 'v');
    }
    EACH_GROUP (f, g) {
        const char *name = g->body.name;
        const bool is_derivative = velocities && velocities < f->count &&
                                   (is_numbered(name, 'v') || is_numbered(name, 'a'));
        g->is_left_out = name_of(f, g)->is_rate || has_word(name, quantities) || is_derivative ||
                         has_word(name, lettered ? "v q" : "v a q w d f g b") ||
                         (!f->search->take_all &&
                          (has_word(name, forms) || (g->axes->geodetic && has_word(name, "home"))));
    }
    /* One body may be given in two units. */
    EACH_GROUP (f, g) {
        for (group *twin = g + 1; twin < f->groups + f->count && !g->is_left_out; twin++) {
            const char *text = name_of(f, g)->text, *other = name_of(f, twin)->text;
            if (!twin->is_left_out && strcmp(g->body.name, twin->body.name) == 0 &&
                strcmp(text, other) != 0 && (*g->body.name || !f->search->take_all))
                (strlen(other) < strlen(text) ? g : twin)->is_left_out = true;
        }
    }
}

/* Beside a plain x and y, a group with a name of its own may be anything: a wind, a field, a goal.
 * Among several such groups, though, a centre is one more part. */
static void leave_out_named(finder *f) {
    const group *plain = NULL;
    size_t named = 0;
    EACH_GROUP (f, g) {
        if (!g->is_left_out && !*g->body.name && !plain)
            plain = g;
        named += !g->is_left_out && *g->body.name && !is_number(g->body.name);
    }
    if (!plain || f->search->take_all ||
        (named >= 2 && ks_name_has_word(name_of(f, plain), "center centre centroid com")))
        return;
    const group *first = NULL;
    EACH_GROUP (f, g) {
        if (g->is_left_out || !*g->body.name || is_number(g->body.name))
            continue;
        g->is_left_out = true;
        if (!first && strlen(g->body.name) > 1 && name_of(f, g)->has_values &&
            !ks_name_is_other_quantity(name_of(f, g)))
            first = g;
    }
    if (first)
        KS_WARN_FILE(
            f->source,
            "\"%s\" may be the position of another body, and is not drawn; --columns x=all "
            "draws a trail for each group of columns",
            name_of(f, first)->text);
}

/* A detector writes two corners as x1, y1, x2, y2, and the second is always the greater. */
static bool is_box(const finder *f) {
    const group *corners[2] = {NULL, NULL};
    EACH_GROUP (f, g) {
        if (!g->is_left_out)
            corners[corners[0] != NULL] = g;
    }
    bool is_detection = f->search->has_id;
    for (size_t i = 0; i < f->head->width; i++)
        is_detection |= ks_name_has_word(&f->head->names[i], "conf confidence score class");
    if (!is_detection || count_kept(f) != 2 || !corners[1] || !is_number(corners[0]->body.name) ||
        corners[0]->body.columns[KS_ROLE_Z] >= 0 || corners[0]->axes->geodetic)
        return false;
    for (ks_sample s = ks_sample_start(f->head); ks_sample_next(f->head, &s);) {
        for (ks_role role = KS_ROLE_X; role <= KS_ROLE_Y; role++) {
            ks_number n[2];
            for (size_t i = 0; i < 2; i++)
                ks_number_parse(ks_record_cell(f->head->record, corners[i]->body.columns[role]),
                                KS_NO_THOUSANDS, &n[i]);
            if (ks_number_value(&n[1]) < ks_number_value(&n[0]))
                return false;
        }
    }
    return true;
}

/* Names from the rows around the header ------------------------------------------------------- */

/* What the head's record says of a group: over any of its columns, or else further left, since a
 * merged cell is saved in its first column. */
static ks_text caption_of(const finder *f, const group *g) {
    const int x = x_of(g), *columns = g->body.columns;
    const int last = columns[KS_ROLE_Y] != x + 1 ? x : x + 1 + (columns[KS_ROLE_Z] == x + 2);
    for (int i = x; i <= last; i++)
        if (!ks_name_is_blank(ks_record_cell(f->head->record, i)))
            return ks_record_cell(f->head->record, i);
    for (int i = x - 1; i >= 0; i--)
        if (!ks_name_is_blank(ks_record_cell(f->head->record, i)))
            return ks_record_cell(f->head->record, i);
    return ks_text_of("");
}

/* Reads a row of captions, and says whether it differs among the groups that are kept. */
static bool read_captions(const finder *f, size_t row) {
    ks_cursor cursor = f->head->captions[row];
    ks_record_next(&cursor, f->head->dialect, f->head->record);
    ks_text first = {0};
    EACH_GROUP (f, g) {
        if (g->is_left_out)
            continue;
        if (!first.at)
            first = caption_of(f, g);
        else if (!ks_text_equal(first, caption_of(f, g)))
            return true;
    }
    return false;
}

static bool names_repeat(const finder *f) {
    EACH_GROUP (f, g) {
        for (const group *other = f->groups; other < g && !g->is_left_out; other++)
            if (!other->is_left_out && strcmp(g->body.name, other->body.name) == 0)
                return true;
    }
    return false;
}

static void add_captions(const finder *f, bool replace) {
    EACH_GROUP (f, g) {
        const ks_text caption = caption_of(f, g);
        char name[KS_NAME_BYTES];
        snprintf(name, sizeof name, "%.*s", KS_SHOW(caption));
        if (!replace && *g->body.name)
            ks_text_append(name, sizeof name, "%s%s", *name ? "/" : "", g->body.name);
        if (*name)
            memcpy(g->body.name, name, sizeof name);
    }
}

static void name_by_captions(const finder *f) {
    const ks_head *head = f->head;
    if (!names_repeat(f)) { /* numbers give way to the names just above them */
        bool are_numbers = head->caption_count && head->captions[0].line + 1 == head->header_line &&
                           read_captions(f, 0);
        EACH_GROUP (f, g) {
            are_numbers &= g->is_left_out || is_number(g->body.name);
        }
        if (are_numbers)
            add_captions(f, true);
        return;
    }
    for (size_t row = 0; row < head->caption_count; row++) {
        const bool differs = read_captions(f, row);
        EACH_GROUP (f, g) {
            char caption[KS_NAME_BYTES];
            snprintf(caption, sizeof caption, "%.*s", KS_SHOW(caption_of(f, g)));
            g->is_left_out |= differs && has_word(caption, quantities);
        }
    }
    /* A row that is headed "Name" comes first, and then as many as tell the groups apart. */
    for (size_t turn = 0; turn < 2 * head->caption_count && names_repeat(f); turn++) {
        if (!read_captions(f, turn % head->caption_count))
            continue;
        const bool is_names = ks_text_in(ks_record_cell(head->record, 0), "name") ||
                              ks_text_in(ks_record_cell(head->record, 1), "name");
        if (is_names == (turn < head->caption_count))
            add_captions(f, false);
    }
}

/* The bodies ---------------------------------------------------------------------------------- */

/* Those with no name take their word for a position, or else their number. */
static ks_result settle_names(const finder *f) {
    bool has_one = false;
    size_t blanks = 0, number = 0;
    EACH_GROUP (f, g) {
        has_one |= !g->is_left_out && strcmp(g->body.name, "1") == 0;
        blanks += !g->is_left_out && !*g->body.name;
    }
    ks_labels names = {0};
    ks_result result = KS_OK;
    EACH_GROUP (f, g) {
        if (g->is_left_out || result != KS_OK)
            continue;
        number++;
        if (!*g->body.name && (blanks == 1 || f->search->take_all))
            name_by_column(g, false);
        if (!*g->body.name)
            snprintf(g->body.name, KS_NAME_BYTES, "%zu", has_one ? number - 1 : number);
        uint32_t label;
        result =
            ks_labels_add_new(f->source->env, &names, ks_text_of(g->body.name), number, &label);
        if (result == KS_OK)
            snprintf(g->body.name, KS_NAME_BYTES, "%s", ks_labels_text(&names, label).at);
    }
    ks_labels_free(f->source->env, &names);
    return result;
}

/* A role is the bodies' own only if each has a column for it. */
static void take_own(finder *f, ks_role role, const char *list, ks_text word) {
    bool each = true;
    EACH_GROUP (f, g) {
        if (!g->is_left_out) {
            g->body.columns[role] = list ? take_any_sibling(f, g, list) : take_sibling(f, g, word);
            each &= g->body.columns[role] >= 0;
        }
    }
    EACH_GROUP (f, g) {
        g->body.columns[role] = each ? g->body.columns[role] : -1;
    }
}

static void report_guesses(const finder *f) {
    char list[256] = "";
    size_t count = 0;
    EACH_GROUP (f, g) {
        if (g->is_left_out && count++ < 4)
            ks_text_append(list, sizeof list, "%s\"%s\" (column %d)", *list ? ", " : "",
                           name_of(f, g)->text, x_of(g) + 1);
    }
    if (count)
        ks_log(f->source->env, KS_LOG_INFO, "%s: not taken as bodies: %s%s", f->source->path, list,
               count > 4 ? " and more" : "");
}

static ks_result find(finder *f, ks_layout *layout) {
    const ks_head *head = f->head;
    for (int geodetic = 1; geodetic >= 0 && !f->count; geodetic--)
        for (int x = 0; x < (int)head->width; x++)
            if (!f->taken[x])
                add_group(f, x, geodetic);
    if (f->count < 2)
        return KS_OK;
    leave_out_quantities(f);
    leave_out_named(f);
    if (count_kept(f) < 2) {
        bool is_plain = false, is_doubtful = false; /* "f_x" is a force, or beside "m_x" a female */
        EACH_GROUP (f, g) {
            is_plain |= !g->is_left_out && !ks_text_length(g->before) && !ks_text_length(g->after);
            is_doubtful |= has_word(g->body.name, "d f g b home");
        }
        if (is_doubtful && !is_plain)
            report_guesses(f);
        return KS_OK;
    }
    if (head->width == KS_MAX_CELLS)
        return KS_BAD_LINE(f->source, head->header_line,
                           "a wide table can have at most %d columns; split it", KS_MAX_CELLS - 1);
    if (!f->search->take_all && is_box(f))
        return KS_BAD_LINE(f->source, head->header_line, "%s",
                           "the two groups of columns could be two bodies or the corners of a box; "
                           "give --columns x=all for both, or choose one, as in x=x1,y=y1");
    name_by_captions(f);
    KS_TRY(settle_names(f));
    take_own(f, KS_ROLE_TIME, "time t timestamp", f->search->color);
    take_own(f, KS_ROLE_ID, "id", f->search->color);
    take_own(f, KS_ROLE_VISIBLE, "visible valid", f->search->color);
    memset(f->taken, 0, sizeof f->taken); /* colour may share a column */
    if (!ks_text_is_empty(f->search->color))
        take_own(f, KS_ROLE_COLOR, NULL, f->search->color);
    report_guesses(f);

    layout->bodies = ks_alloc(f->source->env, f->count, sizeof *layout->bodies);
    if (!layout->bodies)
        return KS_ERROR_OUT_OF_MEMORY;
    layout->geodetic = f->groups[0].axes->geodetic;
    EACH_GROUP (f, g) {
        if (!g->is_left_out)
            layout->bodies[layout->body_count++] = g->body;
    }
    return KS_OK;
}

ks_result ks_bodies_find(const ks_source *source, const ks_head *head, const ks_body_search *search,
                         ks_layout *layout) {
    finder f = {source, head, search,
                .groups = ks_alloc(source->env, head->width / 2 + 1, sizeof *f.groups)};
    const ks_result result = f.groups ? find(&f, layout) : KS_ERROR_OUT_OF_MEMORY;
    ks_free(source->env, f.groups);
    return result;
}
