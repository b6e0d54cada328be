#include "io/table/gpx.h"

#include <expat.h>

#include "io/table/foreign.h"

enum {
    MOST_DEPTH = 64,
    LONGEST_TAG = 1 << 20, /* bytes; Expat holds a tag or a comment whole */
    LONGEST_TEXT = 1024,   /* of an element; the rest is dropped */
};

/* The kinds of point, worst first, as `point_tags` lists them. */
typedef enum kind {
    KIND_NONE = -1,
    KIND_WAYPOINT,
    KIND_ROUTE,
    KIND_TRACK,
} kind;

static const char point_tags[] = "wpt rtept trkpt";

typedef struct text_buffer {
    char letters[LONGEST_TEXT];
    size_t length;
} text_buffer;

typedef struct reader {
    ks_sheet *sheet;
    XML_Parser parser;
    ks_result result;
    uint64_t skipped_lines; /* before the first tag */
    int depth;
    XML_Index last_event;

    kind best;               /* of the rows in the sheet */
    uint64_t counts[3];      /* of the points of each kind */
    uint64_t path_counts[3]; /* of routes and tracks */
    int point_depth;         /* 0 outside a point that is being kept */
    uint64_t point_line;
    bool in_path, is_leaf, has_times, has_heights;
    text_buffer text, path_name;
    ks_text trail; /* its name in the sheet; `at` is null before the path's first point */
} reader;

static ks_text text_of(const text_buffer *buffer) {
    ks_text text = {buffer->letters, buffer->letters + buffer->length};
    return ks_text_trim(text);
}

static uint64_t line_of(const reader *r) {
    return r->skipped_lines + XML_GetCurrentLineNumber(r->parser);
}

/* Without the prefix of its namespace. */
static const char *local_name(const char *tag) {
    const char *colon = strrchr(tag, ':');
    return colon ? colon + 1 : tag;
}

static ks_result put_angle(const reader *r, const char **attributes, const char *name) {
    while (*attributes && !ks_text_alike(ks_text_of(local_name(*attributes)), ks_text_of(name)))
        attributes += 2;
    if (!*attributes || ks_text_is_empty(ks_text_trim(ks_text_of(attributes[1]))))
        return KS_BAD_LINE(r->sheet->source, line_of(r), "the point has no %s", name);
    return ks_sheet_put(r->sheet, name, ks_text_of(attributes[1]));
}

static ks_result open_point(reader *r, kind k, const char **attributes) {
    r->counts[k]++;
    if (k < r->best)
        return KS_OK;
    if (k > r->best) {
        ks_sheet_clear(r->sheet);
        r->best = k;
        r->trail.at = NULL;
        r->has_times = r->has_heights = false;
    }
    r->point_depth = r->depth;
    r->point_line = line_of(r);
    KS_TRY(put_angle(r, attributes, "lat"));
    KS_TRY(put_angle(r, attributes, "lon"));
    if (k == KIND_WAYPOINT)
        return KS_OK;
    const char *word = k == KIND_TRACK ? "track" : "route";
    if (!r->trail.at)
        KS_TRY(ks_sheet_name_trail(r->sheet, text_of(&r->path_name), word, r->path_counts[k],
                                   &r->trail));
    return ks_sheet_put(r->sheet, word, r->trail);
}

static ks_result open_element(reader *r, const char *tag, const char **attributes) {
    const ks_source *source = r->sheet->source;
    const ks_text name = ks_text_of(local_name(tag));
    r->is_leaf = true;
    r->text.length = 0;
    if (++r->depth > MOST_DEPTH)
        return KS_BAD_LINE(source, line_of(r), "elements are nested over %d deep", MOST_DEPTH);
    if (r->depth == 1 && !ks_text_in(name, "gpx")) {
        char what[128];
        snprintf(what, sizeof what, "XML that is not GPX (<%.*s>)", KS_SHOW(name));
        return KS_NO_TABLE(source, what);
    }
    if (r->point_depth)
        return KS_OK;
    if (r->depth == 2) {
        const int path = ks_text_find(name, "rte trk");
        r->in_path = path >= 0;
        r->path_counts[path + 1]++;
        r->path_name.length = 0;
        r->trail.at = NULL;
    }
    if (r->in_path && r->trail.at && ks_text_in(name, "trkseg"))
        return ks_sheet_break(r->sheet);
    const kind k = (kind)ks_text_find(name, point_tags);
    const bool is_point = k == KIND_WAYPOINT ? r->depth == 2 : k != KIND_NONE && r->in_path;
    return is_point ? open_point(r, k, attributes) : KS_OK;
}

static ks_result close_element(reader *r, const char *tag) {
    const char *name = local_name(tag);
    const ks_text text = text_of(&r->text);
    const int depth = r->depth--;
    const bool is_leaf = r->is_leaf;
    r->is_leaf = false;
    if (depth == r->point_depth) {
        r->point_depth = 0;
        return ks_sheet_end_row(r->sheet, r->point_line);
    }
    if (!r->point_depth && depth == 3 && is_leaf && ks_text_in(ks_text_of(name), "name"))
        r->path_name = r->text;
    if (!r->point_depth || !is_leaf || ks_text_is_empty(text))
        return KS_OK;
    const int own = ks_text_find(ks_text_of(name), "time ele");
    r->has_times |= own == 0;
    r->has_heights |= own == 1;
    return ks_sheet_put(r->sheet, own < 0 ? name : own ? "ele" : "time", text);
}

/* Expat's callbacks ---------------------------------------------------------------------------- */

static void note_event(reader *r, ks_result result) {
    r->last_event = XML_GetCurrentByteIndex(r->parser);
    r->result = result;
    if (result != KS_OK)
        XML_StopParser(r->parser, XML_FALSE);
}

static void on_start(void *user, const char *tag, const char **attributes) {
    reader *r = user;
    if (r->result == KS_OK)
        note_event(r, open_element(r, tag, attributes));
}

static void on_end(void *user, const char *tag) {
    reader *r = user;
    if (r->result == KS_OK)
        note_event(r, close_element(r, tag));
}

static void on_text(void *user, const char *letters, int length) {
    reader *r = user;
    for (int i = 0; r->is_leaf && i < length && r->text.length < LONGEST_TEXT; i++) {
        const bool is_space = (uint8_t)letters[i] <= ' ';
        if (!is_space || r->text.length)
            r->text.letters[r->text.length++] = is_space ? ' ' : letters[i];
    }
    r->last_event = XML_GetCurrentByteIndex(r->parser);
}

/* Expat fetches nothing by itself, but would leave out an external entity without a word, and
 * would expand the others beyond the limits on the file. No GPX needs either. */
static void on_doctype(void *user, const char *name, const char *system, const char *public,
                       int has_definitions) {
    reader *r = user;
    (void)name, (void)system, (void)public;
    if (has_definitions && r->result == KS_OK)
        note_event(r, KS_BAD_LINE(r->sheet->source, line_of(r), "%s",
                                  "entities and other definitions in a DOCTYPE are not read; "
                                  "remove it"));
}

/* Expat leaves code pages other than Latin-1 to its caller. */
static int on_encoding(void *user, const char *name, XML_Encoding *encoding) {
    (void)user;
    for (int byte = 0; byte < 256; byte++) {
        const char letter = (char)byte;
        char utf8[4];
        const char *end = ks_decode_code_page(name, (ks_text){&letter, &letter + 1}, utf8);
        encoding->map[byte] = end ? ks_text_code_point((ks_text){utf8, end}) : -1;
    }
    return XML_STATUS_OK;
}

/* The file ------------------------------------------------------------------------------------- */

static ks_result parse(reader *r) {
    ks_source *source = r->sheet->source;
    for (; ks_text_peek(source->window) != '<'; source->window.at++)
        r->skipped_lines += *source->window.at == '\n';
    for (XML_Index given = 0;;) {
        const int length = (int)ks_text_length(source->window);
        if (XML_Parse(r->parser, source->window.at, length, source->ended) != XML_STATUS_OK) {
            KS_TRY(r->result);
            const enum XML_Error error = XML_GetErrorCode(r->parser);
            if (error == XML_ERROR_NO_MEMORY)
                return KS_FAIL(source->env, KS_ERROR_OUT_OF_MEMORY, "out of memory for XML");
            const bool is_cut = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN;
            return KS_BAD_LINE(source, line_of(r), "bad XML: %s%s",
                               is_cut ? "the file is cut short" : XML_ErrorString(error),
                               error == XML_ERROR_INVALID_TOKEN
                                   ? "; look for a bare & or <, or text in another encoding than "
                                     "the first line states"
                                   : "");
        }
        if (source->ended)
            return KS_OK;
        given += length;
        if (given - r->last_event > LONGEST_TAG)
            return KS_BAD_LINE(source, line_of(r), "%s", "a tag runs on for a megabyte");
        KS_TRY(ks_source_advance(source, source->window.end, line_of(r)));
    }
}

static ks_result conclude(const reader *r) {
    ks_sheet *sheet = r->sheet;
    if (r->best == KIND_NONE)
        return KS_BAD_FILE(sheet->source, "%s", "the GPX has no track, route or waypoint");
    for (kind k = KIND_WAYPOINT; k < r->best; k++)
        if (r->counts[k])
            KS_WARN_FILE(sheet->source, "%" PRIu64 " %s%s: left out, beside the %s", r->counts[k],
                         k == KIND_ROUTE ? "route point" : "waypoint", ks_plural(r->counts[k]),
                         r->best == KIND_TRACK ? "tracks" : "routes");
    if (r->best == KIND_WAYPOINT)
        KS_WARN_FILE(sheet->source, "%s", "it has only waypoints, which are joined as one trail");
    sheet->format = "GPX";
    sheet->roles[KS_ROLE_ID] = r->best == KIND_TRACK   ? "track"
                               : r->best == KIND_ROUTE ? "route"
                                                       : "";
    sheet->roles[KS_ROLE_TIME] = r->has_times ? "time" : "";
    sheet->roles[KS_ROLE_X] = "lon";
    sheet->roles[KS_ROLE_Y] = "lat";
    sheet->roles[KS_ROLE_Z] = r->has_heights ? "ele" : "";
    return KS_OK;
}

ks_result ks_gpx_read(ks_sheet *sheet) {
    const ks_source *source = sheet->source;
    /* Text that has been decoded, or saved again as UTF-8, may still declare that it is UTF-16. */
    ks_text declaration = source->window;
    declaration = ks_text_cut(&declaration, '>');
    const bool is_utf8 = source->encoding || ks_text_search(declaration, "utf-16");
    reader r = {sheet, XML_ParserCreate(is_utf8 ? "UTF-8" : NULL), .best = KIND_NONE};
    if (!r.parser)
        return KS_FAIL(source->env, KS_ERROR_OUT_OF_MEMORY, "out of memory for XML");
    XML_SetUserData(r.parser, &r);
    XML_SetParamEntityParsing(r.parser, XML_PARAM_ENTITY_PARSING_NEVER);
    XML_SetStartDoctypeDeclHandler(r.parser, on_doctype);
    XML_SetUnknownEncodingHandler(r.parser, on_encoding, NULL);
    XML_SetElementHandler(r.parser, on_start, on_end);
    XML_SetCharacterDataHandler(r.parser, on_text);
    const ks_result result = parse(&r);
    XML_ParserFree(r.parser);
    return result == KS_OK ? conclude(&r) : result;
}
