#include "io/table/vocabulary.h"

/* The lists hold keys: see name.h. Where the first is best, they say so. */

/* Best first. Trackers number their detections too, so a bare "id" yields to a track's. */
static const char ids[] =
    "trackid trajectoryid trajid trailid particleid individuallocalidentifier individualid "
    "animalid objectid objid flightid icao24 icao hex hexident mmsi track trajectory traj trail "
    "particle individual object vehicleid agentid robotid droneid uavid pedestrianid pedid "
    "personid playerid targetid tripid taglocalidentifier tagid deviceid trackno tracknumber "
    "trackn trackindex trackfid stormid sid atcfid tid id ident identity identifier uid callsign "
    "flight imo "
    "vesselname shipname vessel ship aircraft registration vehicle agent robot drone uav animal "
    "bird fish cell atom body player person subject entity tag device trip storm cyclone drifter "
    "buoy name label";

/* Words that make an id one of something that does not move. */
static const char not_movers[] = "frame event row record sample point spot message msg sensor "
                                 "study seq class type lane node source";

/* Best first. */
static const char times[] =
    "time t timestamp datetime basedatetime stamp positiont utc utctime timeutc datetimeutc "
    "timestamputc isotime unixtime epoch unix ts timeposition headerstamp fieldheaderstamp "
    "elapsed elapsedtime zeit temps tiempo tempo";

/* Words that make a time a duration, or that of something else. */
static const char not_clocks[] = "zone delta diff step offset exposure lag interval duration "
                                 "start end eta life";

/* Best first; a last resort, since they count rather than measure. */
static const char counters[] = "date frame frameid frameno framenumber framenum frameidx "
                               "frameindex timestep step tick slice slicen iteration coords";

/* Best first. A feed reports pressure altitude more often than the geometric one. */
static const char heights[] =
    "z altitude alt baroaltitude altbaro geoaltitude altgeom altitudemsl altmsl gpsaltitude gpsalt "
    "enhancedaltitude elevation ele elev heightabovemsl heightaboveellipsoid heightraw hmsl "
    "altitudeabovesealevel height depth";

/* What may surround an axis in the name of a position. */
static const char position_words[] =
    "position pos pose field point p t transform translation trans location loc coordinate coord "
    "center centre centroid com world global local map enu ned utm gps gnss osd decimal "
    "rsr px pixel pixels m mm";

/* How words start that make an axis that of another quantity. */
static const char other_quantities[] =
    "vel speed acc gyr mag orient quat rot ang twist omega force torque err std sigma var cov "
    "bias size scale delta diff home normal dir";

/* The letters that do so: vx, a_y, qz. */
static const char other_letters[] = "vaqwdfgb";

const ks_axes ks_axis_names[] = {
    {"longitude", "latitude", "altitude", "alt", true},
    {"long", "lat", "alt", "altitude", true},
    {"lon", "lat", "alt", "altitude", true},
    {"lng", "lat", "alt", "altitude", true},
    {"x", "y", "z", "z", false},
    {"easting", "northing", "up", "down", false},
    {"east", "north", "up", "down", false},
    {0},
};

enum {
    RANK_EMPTY = 10000 /* added, so that a column with values wins */
};

typedef struct contest {
    ks_match match;
    int rank;
} contest;

#define NO_CONTEST ((contest){{-1, -1}, KS_RANK_NONE})

/* Returns whether the column has taken the lead. */
static bool enter(contest *c, const ks_name *names, int column, int rank) {
    if (rank == KS_RANK_NONE)
        return false;
    rank += names[column].has_values ? 0 : RANK_EMPTY;
    if (rank == c->rank && column != c->match.best)
        c->match.rival = column;
    if (rank >= c->rank)
        return false;
    *c = (contest){{column, -1}, rank};
    return true;
}

static bool starts_with_any(ks_text text, const char *list) {
    for (ks_text rest = ks_text_of(list); rest.at < rest.end;)
        if (ks_text_take(&text, ks_text_cut(&rest, ' ')))
            return true;
    return false;
}

static bool ends_with_any(ks_text text, const char *list) {
    for (ks_text rest = ks_text_of(list); rest.at < rest.end;)
        if (ks_text_take_last(&text, ks_text_cut(&rest, ' ')))
            return true;
    return false;
}

static bool is_made_of(ks_text text, const char *list) {
    for (ks_text rest = ks_text_of(list); text.at < text.end && rest.at < rest.end;) {
        ks_text after = text;
        if (ks_text_take(&after, ks_text_cut(&rest, ' ')) && is_made_of(after, list))
            return true;
    }
    return ks_text_is_empty(text);
}

bool ks_is_position_word(ks_text word) {
    return ks_text_in(word, position_words);
}

bool ks_name_is_other_quantity(const ks_name *name) {
    for (ks_text rest = ks_text_of(name->words); rest.at < rest.end;) {
        const ks_text word = ks_text_cut(&rest, ' ');
        const size_t length = ks_text_length(word);
        const bool is_symbol = length == 1 || (length == 2 && strchr("xyz", word.at[1]));
        if (starts_with_any(word, other_quantities) ||
            (is_symbol && strchr(other_letters, word.at[0])))
            return true;
    }
    return name->is_rate;
}

/* Positions ---------------------------------------------------------------------------------- */

/* A key on either side of its axis. */
typedef struct stem {
    ks_text before, after;
    ks_quantity quantity;
} stem;

static int find_sibling(const ks_name *names, size_t count, stem s, const char *axis) {
    for (size_t i = 0; i < count; i++) {
        if (!strchr(names[i].words, *axis))
            continue;
        const ks_key key = ks_name_key(&names[i], s.quantity);
        ks_text text = ks_text_of(key.text);
        if (ks_text_take(&text, s.before) && ks_text_take(&text, ks_text_of(axis)) &&
            ks_text_equal(text, s.after))
            return (int)i;
    }
    return -1;
}

/* A latitude is surely a position, where a bare x may be any sensor's; so it wins a tie. */
static int rank_stem(const ks_name *name, stem s, bool geodetic) {
    const size_t length = ks_text_length(s.before) + ks_text_length(s.after);
    if (ks_name_is_other_quantity(name) ||
        (ks_text_length(s.before) == 1 && strchr(other_letters, *s.before.at)))
        return KS_RANK_NONE;
    if (is_made_of(s.before, position_words) && is_made_of(s.after, position_words))
        return (geodetic ? 0 : 2) + (length > 0);
    const bool hinted = ks_name_has_word(name, "position pos location centroid center centre");
    return KS_RANK_LOOSE + (hinted ? 0 : 2) + !geodetic;
}

/* Flightradar24 puts both angles in one cell. */
static int find_pair(const ks_name *names, size_t count) {
    const bool is_flight = ks_name_find(names, count, ks_text_of("callsign")) >= 0;
    for (size_t i = 0; i < count; i++) {
        const ks_key key = ks_name_key(&names[i], KS_QUANTITY_NONE);
        if (ks_text_in(ks_text_of(key.text), "latlon latlng latlong") ||
            (is_flight && strcmp(key.text, "position") == 0))
            return (int)i;
    }
    return -1;
}

ks_position_match ks_match_position(const ks_name *names, size_t count) {
    ks_position_match match = {.y = -1, .z = -1};
    contest c = NO_CONTEST;
    for (const ks_axes *axes = ks_axis_names; axes->x; axes++) {
        const ks_quantity quantity = axes->geodetic ? KS_QUANTITY_ANGLE : KS_QUANTITY_LENGTH;
        for (int x = 0; x < (int)count; x++) {
            const ks_key key = ks_name_key(&names[x], quantity);
            for (const char *at = key.text; (at = strstr(at, axes->x)); at++) {
                stem s = {{key.text, at}, ks_text_of(at + strlen(axes->x)), quantity};
                const int y = find_sibling(names, count, s, axes->y);
                if (y < 0 || !enter(&c, names, x, rank_stem(&names[x], s, axes->geodetic)))
                    continue;
                s.quantity = KS_QUANTITY_LENGTH;
                const int z = find_sibling(names, count, s, axes->z);
                match.y = y;
                match.z = z >= 0 ? z : find_sibling(names, count, s, axes->other_z);
                match.geodetic = axes->geodetic;
            }
        }
    }
    match.x = c.match;
    if (match.x.best < 0) {
        match.x.best = match.y = find_pair(names, count);
        match.geodetic = match.y >= 0;
    }
    return match;
}

/* The other roles ---------------------------------------------------------------------------- */

/* What the rest of a header says about a name. */
typedef struct company {
    bool have_width; /* a height is then the size of a thing, and not its place */
    bool navigate;   /* beside a latitude and a speed, a track is a direction */
    bool have_minutes,
        have_seconds; /* milliseconds are then a part of the time, and not the whole */
} company;

/* The key's place in `list`. In capitals a unit is no word of its own, as in "TIMEUS". */
static int place_in(ks_key *key, ks_quantity quantity, const char *list) {
    const ks_text whole = ks_text_of(key->text);
    int place = ks_text_find(whole, list);
    for (const char *cut = whole.at; place < 0 && !key->unit.label && ++cut < whole.end;) {
        const ks_unit unit = ks_unit_find((ks_text){cut, whole.end}, quantity);
        if (unit.label && cut - whole.at > 2 &&
            (place = ks_text_find((ks_text){whole.at, cut}, list)) >= 0)
            key->unit = strcmp(cut, "s") == 0 ? KS_NO_UNIT : unit; /* "times" is a plural */
    }
    return place;
}

static int rank_id(const ks_name *name, const company *others) {
    const ks_key key = ks_name_key(name, KS_QUANTITY_NONE);
    ks_text text = ks_text_of(key.text);
    if (others->navigate && ks_text_in(text, "track"))
        return KS_RANK_NONE;
    const int place = ks_text_find(text, ids);
    if (place >= 0)
        return place;
    if (ks_text_take_last(&text, ks_text_of("id")) && ks_text_in(text, ids))
        return KS_RANK_LOOSE - 1;
    const bool loose = ends_with_any(ks_text_of(name->words), "id identifier") &&
                       ks_name_has_word(name, "id identifier");
    return loose && !ks_name_has_word(name, not_movers) ? KS_RANK_LOOSE : KS_RANK_NONE;
}

static bool is_fraction(const ks_name *name) {
    return ends_with_any(ks_text_of(name->words), "nsec nsecs nanosec");
}

static int rank_time(const ks_name *name) {
    ks_key key = ks_name_key(name, KS_QUANTITY_TIME);
    const ks_text text = ks_text_of(key.text);
    const int place = place_in(&key, KS_QUANTITY_TIME, times);
    if (place >= 0)
        return 2 * place + is_fraction(name);
    if (ks_text_in(text, counters))
        return KS_RANK_COUNTER + ks_text_find(text, counters);
    if (ks_text_in(text, "sec secs seconds ms millis millisecond milliseconds micros nanos"))
        return KS_RANK_LOOSE + 2;
    const bool loose = ks_name_has_word(name, "time timestamp datetime stamp elapsed") ||
                       ends_with_any(text, "timestamp");
    return loose && !ks_name_has_word(name, not_clocks) ? KS_RANK_LOOSE + is_fraction(name)
                                                        : KS_RANK_NONE;
}

static int rank_height(const ks_name *name, bool geodetic, const company *others) {
    ks_key key = ks_name_key(name, KS_QUANTITY_LENGTH);
    if (name->is_rate || (others->have_width && ks_text_in(ks_text_of(key.text), "height depth")))
        return KS_RANK_NONE;
    const int place = place_in(&key, KS_QUANTITY_LENGTH, heights);
    if (place >= 0)
        return place == 0 && geodetic ? KS_RANK_LOOSE + 1 : place;
    const bool loose = geodetic && ks_name_has_word(name, "alt altitude elevation height");
    return loose && !ks_name_is_other_quantity(name) ? KS_RANK_LOOSE : KS_RANK_NONE;
}

static int rank_listed(const ks_name *name, const char *list) {
    const int place = ks_text_find(ks_text_of(ks_name_key(name, KS_QUANTITY_NONE).text), list);
    return place >= 0 ? place : KS_RANK_NONE;
}

static int rank_role(const ks_name *names, int column, const ks_layout *layout, ks_role role,
                     const company *others) {
    const ks_name *name = &names[column];
    const int time = layout->of[KS_ROLE_TIME].index;
    switch (role) {
    case KS_ROLE_ID:
        return rank_id(name, others);
    case KS_ROLE_TIME:
        return others->have_minutes && others->have_seconds &&
                       rank_listed(name, KS_MILLISECOND_NAMES) != KS_RANK_NONE
                   ? KS_RANK_NONE
                   : rank_time(name);
    case KS_ROLE_Z:
        return rank_height(name, layout->geodetic, others);
    case KS_ROLE_DATE:
        return rank_listed(name,
                           "date utcdate dateutc gpsdate gmtdate localdate datum day yyyymmdd ymd");
    case KS_ROLE_NANOSECONDS: /* ROS writes a stamp as two columns */
        return time >= 0 && column == time + 1 && is_fraction(name) &&
                       ends_with_any(ks_text_of(names[time].words), "sec secs")
                   ? 0
                   : KS_RANK_NONE;
    case KS_ROLE_VISIBLE:
        return rank_listed(name, "visible isvisible valid isvalid");
    case KS_ROLE_EAST_WEST:
        return rank_listed(name, "ew eorw londir longitudedir lonhemisphere longituderef");
    case KS_ROLE_NORTH_SOUTH:
        return rank_listed(name, "ns nors latdir latitudedir lathemisphere latituderef");
    default:
        return KS_RANK_NONE;
    }
}

ks_match ks_match_role(const ks_name *names, size_t count, const ks_layout *layout, ks_role role) {
    company others = {0};
    for (size_t i = 0; i < count; i++) {
        others.have_width |= ks_name_has_word(&names[i], "width");
        others.have_minutes |= rank_listed(&names[i], "min mins minute minutes") != KS_RANK_NONE;
        others.have_seconds |= rank_listed(&names[i], "sec secs second seconds") != KS_RANK_NONE;
        others.navigate |= layout->geodetic && ks_name_has_word(&names[i], "speed groundspeed gs");
    }
    contest c = NO_CONTEST;
    for (int column = 0; column < (int)count; column++)
        if (!ks_layout_uses(layout, column))
            enter(&c, names, column, rank_role(names, column, layout, role, &others));
    return c.match;
}

int ks_name_rank(const ks_name *name, ks_role role) {
    return role == KS_ROLE_ID ? rank_id(name, &(company){.navigate = true}) : rank_time(name);
}

ks_unit ks_name_unit(const ks_name *name, ks_quantity quantity) {
    ks_key key = ks_name_key(name, quantity);
    const ks_text text = ks_text_of(key.text);
    place_in(&key, quantity, quantity == KS_QUANTITY_TIME ? times : heights);
    if (key.unit.label)
        return key.unit;
    const bool is_adsb = ks_text_in(text, "altbaro altgeom");
    return ks_unit_find(is_adsb ? ks_text_of("ft") : text, quantity);
}

bool ks_name_is_depth(const ks_name *name) {
    return ks_name_has_word(name, "depth down");
}
