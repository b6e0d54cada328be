#include "io/table/geojson.h"

#include <errno.h>
#include <stdlib.h>

#include "io/table/foreign.h"
#include "io/table/vocabulary.h"

enum {
    LARGEST_TEXT = 32 << 20 /* bytes, which Jansson can make 80 times larger */
};

/* What a geometry gives, worst first. Only the best in the file is read. */
typedef enum kind {
    KIND_POINT,
    KIND_LINE,
    KIND_TIMED_POINT,
    KIND_TIMED_LINE,
    KIND_COUNT,
} kind;

static const char *const coordinate_names[] = {"coordinates[0]", "coordinates[1]", "coordinates[2]",
                                               "coordinates[3]"};

typedef struct reader {
    ks_sheet *sheet;
    bool all_properties;
    kind best;
    uint64_t counts[KIND_COUNT]; /* of features */
    bool has_heights, has_times, third_is_time;

    /* The feature in hand. */
    uint64_t number; /* from 1 */
    json_t *properties;
    json_t *positions; /* all of them in one list, with a null before each part but the first */
    size_t position_count;
    bool is_point;
    json_t *lists; /* the properties that have a value for each position, as flat lists */
    json_t *times; /* one of those, or null */
} reader;

#define BAD_FEATURE(r, format, ...) \
    KS_BAD_FILE((r)->sheet->source, "feature %" PRIu64 ": " format, (r)->number, __VA_ARGS__)

static ks_result check_memory(const reader *r, int failed) {
    const ks_env *env = r->sheet->source->env;
    return failed ? KS_FAIL(env, KS_ERROR_OUT_OF_MEMORY, "out of memory for GeoJSON") : KS_OK;
}

/* A member of the format's own, in any letter case. */
static json_t *member(json_t *object, const char *name) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (ks_text_alike(ks_text_of(key), ks_text_of(name)))
            return value;
    }
    return NULL;
}

static ks_text type_of(json_t *object) {
    const char *type = json_string_value(member(object, "type"));
    return ks_text_of(type ? type : "");
}

bool ks_is_geojson(json_t *json) {
    return !ks_text_is_empty(type_of(json)) || json_is_array(member(json, "features")) ||
           ks_text_in(type_of(json_array_get(json, 0)), "Feature FeatureCollection");
}

/* A number is written to `digits`. A list, an object or a null is empty. */
static ks_text spell(json_t *value, char digits[32]) {
    *digits = '\0';
    if (json_is_string(value))
        return ks_text_of(json_string_value(value));
    if (json_is_boolean(value))
        return ks_text_of(json_is_true(value) ? "true" : "false");
    if (json_is_integer(value))
        snprintf(digits, 32, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    for (int count = 15; json_is_real(value) && count <= 17; count += 2) {
        snprintf(digits, 32, "%.*g", count, json_real_value(value));
        if (strtod(digits, NULL) == json_real_value(value))
            break;
    }
    return ks_text_of(digits);
}

static ks_result put(const reader *r, const char *name, json_t *value) {
    char digits[32];
    return ks_sheet_put(r->sheet, name, spell(value, digits));
}

static int rank_key(const char *key, ks_role role) {
    ks_name name;
    ks_name_init(&name, ks_text_of(key));
    return ks_name_rank(&name, role);
}

/* The property whose name fits a role best, among those that have a value. */
static json_t *find_property(json_t *object, ks_role role) {
    json_t *best = NULL;
    int least = KS_RANK_NONE;
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        const int rank = json_is_null(value) ? KS_RANK_NONE : rank_key(key, role);
        if (rank < least) {
            least = rank;
            best = value;
        }
    }
    return best;
}

/* Geometry ------------------------------------------------------------------------------------ */

/* `depth` is how many lists enclose a position. */
static ks_result add_positions(reader *r, json_t *coordinates, int depth) {
    if (!json_is_array(coordinates))
        return BAD_FEATURE(r, "%s", "its coordinates are not nested as its type asks");
    const size_t size = json_array_size(coordinates);
    if (depth == 0) {
        if (size < 2 || json_is_array(json_array_get(coordinates, 0)))
            return BAD_FEATURE(r, "position %zu is not a list of two or more numbers",
                               r->position_count + 1);
        r->position_count++;
        return check_memory(r, json_array_append(r->positions, coordinates));
    }
    if (depth == 1 && r->position_count)
        KS_TRY(check_memory(r, json_array_append(r->positions, json_null())));
    for (size_t i = 0; i < size; i++)
        KS_TRY(add_positions(r, json_array_get(coordinates, i), depth - 1));
    return KS_OK;
}

static ks_result add_geometry(reader *r, json_t *geometry) {
    const ks_text type = type_of(geometry);
    if (!geometry || json_is_null(geometry))
        return KS_OK;
    if (ks_text_in(type, "GeometryCollection")) {
        json_t *parts = member(geometry, "geometries");
        for (size_t i = 0; i < json_array_size(parts); i++) {
            if (r->position_count)
                KS_TRY(check_memory(r, json_array_append(r->positions, json_null())));
            KS_TRY(add_geometry(r, json_array_get(parts, i)));
        }
        return KS_OK;
    }
    static const int depths[] = {0, 1, 1, 1, 2, 2, 3};
    const int place = ks_text_find(
        type, "Point MultiPoint LineString MovingPoint MultiLineString Polygon MultiPolygon");
    if (place < 0)
        return BAD_FEATURE(r, "\"%.*s\" is no type of GeoJSON; " KS_USE_PYTHON, KS_SHOW(type));
    json_t *coordinates = member(geometry, "coordinates");
    const bool is_empty = json_is_array(coordinates) && !json_array_size(coordinates);
    KS_TRY(is_empty ? KS_OK : add_positions(r, coordinates, depths[place]));
    r->is_point = place == 0 && r->position_count == 1;
    return KS_OK;
}

/* Properties ---------------------------------------------------------------------------------- */

static int flatten(json_t *value, json_t *list) {
    int failed = json_is_array(value) ? 0 : json_array_append(list, value);
    for (size_t i = 0; i < json_array_size(value); i++)
        failed |= flatten(json_array_get(value, i), list);
    return failed;
}

static bool is_list_of_times(const char *key) {
    ks_name name;
    ks_name_init(&name, ks_text_of(key));
    return ks_name_has_word(&name, "times timestamps datetimes dates coordtimes") ||
           rank_key(key, KS_ROLE_TIME) < KS_RANK_COUNTER;
}

/* Keeps those members of `object` that have a value for each position. */
static ks_result add_lists(reader *r, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (!json_array_size(value) || ks_text_in(ks_text_of(key), "coordinates bbox"))
            continue;
        json_t *list = json_array();
        KS_TRY(check_memory(r, json_object_set_new_nocheck(r->lists, key, list) ||
                                   flatten(value, list)));
        const size_t size = json_array_size(list);
        const bool are_times = !r->times && is_list_of_times(key);
        if (are_times && size != r->position_count)
            return BAD_FEATURE(r, "\"%s\" has %zu times for %zu positions", key, size,
                               r->position_count);
        if (are_times)
            r->times = json_incref(list);
        if (size != r->position_count)
            json_object_del(r->lists, key);
    }
    return KS_OK;
}

/* Which of a position's numbers is its time, or 0. Some write it in place of the altitude. */
static size_t time_index(json_t *position) {
    const double year_1990 = 6.3e8;
    if (json_array_size(position) > 3)
        return 3;
    return json_number_value(json_array_get(position, 2)) > year_1990 ? 2 : 0;
}

static ks_result put_position(reader *r, json_t *position, size_t index) {
    const size_t time = time_index(position);
    for (size_t k = 0; k < KS_MIN(json_array_size(position), time == 2 ? 2 : 3); k++)
        KS_TRY(put(r, coordinate_names[k], json_array_get(position, k)));
    r->has_heights |= json_array_size(position) > 2 && time != 2;
    r->third_is_time |= time == 2;
    r->has_times |= r->times || time;
    if (r->times)
        KS_TRY(put(r, "times", json_array_get(r->times, index)));
    return time ? put(r, r->times ? coordinate_names[3] : "times", json_array_get(position, time))
                : KS_OK;
}

static ks_result put_properties(const reader *r, size_t index) {
    const bool has_values = r->is_point || r->all_properties;
    const char *key;
    json_t *value;
    json_object_foreach(has_values || index == 0 ? r->lists : NULL, key, value) {
        KS_TRY(put(r, key, has_values ? json_array_get(value, index) : NULL));
    }
    json_object_foreach(has_values || index == 0 ? r->properties : NULL, key, value) {
        if (!json_is_array(value) && !json_is_object(value) &&
            (r->is_point || strcmp(key, "times") != 0))
            KS_TRY(put(r, key, has_values ? value : NULL));
    }
    return KS_OK;
}

/* Features ------------------------------------------------------------------------------------ */

static ks_result put_rows(reader *r, json_t *id) {
    char digits[32];
    ks_text trail = ks_text_of("");
    if (!r->is_point) {
        json_t *name = find_property(r->properties, KS_ROLE_ID);
        KS_TRY(ks_sheet_name_trail(r->sheet, spell(name ? name : id, digits), "feature", r->number,
                                   &trail));
        if (r->all_properties) /* one of which may be the id of several features */
            KS_TRY(ks_sheet_break(r->sheet));
    }
    for (size_t i = 0, index = 0; i < json_array_size(r->positions); i++) {
        json_t *position = json_array_get(r->positions, i);
        if (json_is_null(position)) {
            KS_TRY(ks_sheet_break(r->sheet));
            continue;
        }
        KS_TRY(put_position(r, position, index));
        if (!r->is_point)
            KS_TRY(ks_sheet_put(r->sheet, "feature", trail));
        KS_TRY(put_properties(r, index++));
        if (r->is_point && id && !find_property(r->properties, KS_ROLE_ID))
            KS_TRY(put(r, "id", id));
        KS_TRY(ks_sheet_end_row(r->sheet, r->number));
    }
    return KS_OK;
}

static ks_result convert_feature(reader *r, json_t *feature) {
    const bool is_bare = !ks_text_in(type_of(feature), "Feature") && !member(feature, "geometry");
    json_t *moving = member(feature, "temporalGeometry"); /* OGC Moving Features */
    r->properties = member(feature, "properties");
    KS_TRY(add_geometry(r, moving ? moving : is_bare ? feature : member(feature, "geometry")));
    if (!r->position_count)
        return KS_OK;
    if (!r->is_point) {
        KS_TRY(add_lists(r, moving));
        KS_TRY(add_lists(r, member(r->properties, "coordinateProperties")));
        KS_TRY(add_lists(r, r->properties));
    }
    const bool is_timed = r->times || time_index(json_array_get(r->positions, 0)) ||
                          (r->is_point && find_property(r->properties, KS_ROLE_TIME));
    const kind k = r->is_point ? (is_timed ? KIND_TIMED_POINT : KIND_POINT)
                               : (is_timed ? KIND_TIMED_LINE : KIND_LINE);
    r->counts[k]++;
    if (k > r->best) {
        ks_sheet_clear(r->sheet);
        r->best = k;
        r->has_heights = r->has_times = r->third_is_time = false;
    }
    return k == r->best ? put_rows(r, member(feature, "id")) : KS_OK;
}

static ks_result read_feature(reader *r, json_t *feature) {
    r->number++;
    r->position_count = 0;
    r->is_point = false;
    r->times = NULL;
    r->positions = json_array();
    r->lists = json_object();
    ks_result result = check_memory(r, !r->positions || !r->lists);
    if (result == KS_OK)
        result = convert_feature(r, feature);
    json_decref(r->positions);
    json_decref(r->lists);
    json_decref(r->times);
    return result;
}

/* A feature, a geometry, or a collection or a list of them. */
static ks_result read_features(reader *r, json_t *json) {
    json_t *list = json_is_array(json) ? json : member(json, "features");
    if (!list)
        return read_feature(r, json);
    for (size_t i = 0; i < json_array_size(list); i++)
        KS_TRY(read_features(r, json_array_get(list, i)));
    return KS_OK;
}

/* Before RFC 7946 a file could name its reference system, and GIS programs still do. */
static bool is_planar(const ks_source *source, json_t *json) {
    json_t *properties = member(member(json, "crs"), "properties");
    char digits[32];
    json_t *named = member(properties, "name");
    const ks_text name = spell(named ? named : member(properties, "code"), digits);
    ks_text code = {name.end, name.end};
    while (code.at > name.at && ks_is_digit(code.at[-1]))
        code.at--;
    /* EPSG numbers most geographic systems from 4000 to 4999, and OGC's are CRS84 and its kin. */
    const size_t length = ks_text_length(code);
    const bool planar = length >= 4 && !(length == 4 && *code.at == '4') &&
                        !ks_text_in(code, "6318 6668 7844 9057");
    if (planar)
        KS_WARN_FILE(source,
                     "the crs \"%.*s\" is taken as x and y on a plane; if they are degrees, "
                     "give --columns lon=1,lat=2",
                     KS_SHOW(name));
    return planar;
}

static ks_result conclude(reader *r, json_t *json) {
    static const char *const words[][2] = {
        {"point", " with no time"}, {"line or polygon feature", " with no times"}, {"point", ""}};
    ks_sheet *sheet = r->sheet;
    if (!sheet->row_count)
        return KS_BAD_FILE(sheet->source, "%s", "the GeoJSON has no feature with a position");
    for (kind k = KIND_POINT; k < r->best; k++)
        if (r->counts[k])
            KS_WARN_FILE(sheet->source, "%" PRIu64 " %s%s%s: left out, beside the %s", r->counts[k],
                         words[k][0], ks_plural(r->counts[k]), words[k][1],
                         r->best == KIND_LINE ? "lines" : "features that move");
    if (r->third_is_time)
        KS_WARN_FILE(sheet->source, "%s",
                     "the third coordinate is too great for an altitude, and is taken as the time");
    const bool are_lines = r->best == KIND_LINE || r->best == KIND_TIMED_LINE;
    sheet->format = "GeoJSON";
    sheet->source->place_word = "feature";
    sheet->roles[KS_ROLE_ID] = are_lines ? "feature" : NULL;
    sheet->roles[KS_ROLE_TIME] = r->has_times ? "times" : are_lines ? "" : NULL;
    sheet->roles[KS_ROLE_X] = coordinate_names[0];
    sheet->roles[KS_ROLE_Y] = coordinate_names[1];
    sheet->roles[KS_ROLE_Z] = r->has_heights ? coordinate_names[2] : are_lines ? "" : NULL;
    sheet->is_planar = is_planar(sheet->source, json);
    return KS_OK;
}

/* The file ------------------------------------------------------------------------------------- */

typedef KS_ARRAY(char) whole_text;

static ks_result read_whole(ks_source *source, whole_text *text) {
    for (;;) {
        const size_t length = ks_text_length(source->window);
        if (text->count + length > LARGEST_TEXT + (size_t)source->ended)
            return KS_BAD_FILE(source,
                               "GeoJSON can be at most %d MiB, unpacked; save it as CSV, or %s",
                               LARGEST_TEXT >> 20, KS_USE_PYTHON);
        KS_TRY(KS_RESERVE(source->env, *text, text->count + length + 1));
        memcpy(text->items + text->count, source->window.at, length);
        text->count += length;
        if (source->ended)
            return KS_OK;
        KS_TRY(ks_source_advance(source, source->window.end, 1));
    }
}

/* Adds each of the values that follow one another in `text` to the list. */
static ks_result parse_values(const reader *r, const whole_text *text, json_t *list) {
    const ks_source *source = r->sheet->source;
    const char *at = text->items, *end = at + text->count;
    while ((at += strspn(at, " \t\r\n\x1e")) < end) {
        json_error_t error;
        errno = 0;
        json_t *value = json_loadb(at, (size_t)(end - at), JSON_DISABLE_EOF_CHECK, &error);
        if (!value && errno != ENOMEM) {
            uint64_t line = (uint64_t)KS_MAX(error.line, 1);
            for (const char *c = text->items; c < at; c++)
                line += *c == '\n';
            const bool is_encoding = json_error_code(&error) == json_error_invalid_utf8;
            return KS_BAD_LINE(source, line, "bad JSON: %s%s", error.text,
                               is_encoding ? "; save the file as UTF-8" : "");
        }
        KS_TRY(check_memory(r, json_array_append_new(list, value)));
        if (!ks_is_geojson(value) && json_is_object(value) &&
            (source->encoding || source->bytes.is_gzip))
            return KS_BAD_FILE(
                source, "%s",
                "this JSON is not GeoJSON; if it is a scene, save the file as UTF-8, "
                "uncompressed, and if not, " KS_USE_PYTHON);
        if (!ks_is_geojson(value))
            return KS_NO_TABLE(source, "JSON that is not GeoJSON");
        at += error.position;
    }
    return KS_OK;
}

ks_result ks_geojson_read(ks_sheet *sheet, json_t *json, bool all_properties) {
    reader r = {.sheet = sheet, .all_properties = all_properties};
    whole_text text = {0};
    json_t *list = json_array();
    ks_result result = check_memory(&r, !list || (json && json_array_append(list, json)));
    if (result == KS_OK && !json)
        result = read_whole(sheet->source, &text);
    if (result == KS_OK && !json)
        result = parse_values(&r, &text, list);
    ks_free(sheet->source->env, text.items);
    if (result == KS_OK)
        result = read_features(&r, list);
    if (result == KS_OK)
        result = conclude(&r, json_array_get(list, 0));
    json_decref(list);
    return result;
}
