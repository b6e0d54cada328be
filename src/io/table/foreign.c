#include "io/table/foreign.h"

#include "io/table/number.h"

typedef struct signature {
    const char *start, *what;
} signature;

static const signature archives[] = {
    {"\x28\xb5\x2f\xfd", "zstd"}, {"\3757zXZ", "xz"},         {"BZh91AY", "bzip2"},
    {"7z\xbc\xaf", "7-Zip"},      {"\x1f\x8b", "gzip twice"},
};

/* By the first bytes of the file. */
static const signature openings[] = {
    {"PK\3\4", "a zip archive, such as a spreadsheet, KMZ or NumPy's .npz"},
    {"\xd0\xcf\x11\xe0", "a spreadsheet"},
    {"PAR1\x15", "a Parquet file"},
    {"ARROW1", "an Arrow file"},
    {"\x89HDF", "an HDF5 or NetCDF file"},
    {"CDF\1", "a NetCDF file"},
    {"CDF\2", "a NetCDF file"},
    {"\x93NUMPY", "a NumPy array"},
    {"MATLAB 5", "a MATLAB file"},
    {"MATLAB 7", "a MATLAB file"},
    {"SQLite format", "an SQLite database or a GeoPackage"},
    {"#ROSBAG", "a ROS bag"},
    {"\x89MCAP", "an MCAP recording"},
    {"ITEM: ", "a LAMMPS dump"},
    {"HIERARCHY", "a BVH skeleton"},
    {"$GP", "an NMEA log"},
    {"$GN", "an NMEA log"},
    {"!AIVD", "a log of raw AIS messages"},
};

/* By the start of any of the first lines. */
static const signature keywords[] = {
    {"ATOM      1 ", "a PDB structure"}, {"HETATM    1 ", "a PDB structure"},
    {"CRYST1 ", "a PDB structure"},      {"_atom_site", "a CIF structure"},
    {"@<TRIPOS>", "a MOL2 structure"},   {"Direct configuration=", "a VASP trajectory"},
    {"HFDTE", "an IGC flight log"},      {"$GPGGA,", "an NMEA log"},
    {"$GNGGA,", "an NMEA log"},          {"$GPRMC,", "an NMEA log"},
    {"$GNRMC,", "an NMEA log"},          {"end_header", "a PLY mesh"},
    {"# vtk DataFile", "a VTK file"},    {"CCSDS_OEM_VERS", "a CCSDS ephemeris"},
    {"$$SOE", "a Horizons ephemeris"},
};

enum {
    KEYWORD_LINES = 2000
};

static const char *find_signature(ks_text text, const signature *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(list[i].start);
        if (ks_text_length(text) >= length && memcmp(text.at, list[i].start, length) == 0)
            return list[i].what;
    }
    return NULL;
}

static ks_text take_line(ks_text *text) {
    const char *start = text->at;
    while (text->at < text->end && *text->at != '\n' && *text->at != '\r')
        text->at++;
    const ks_text line = {start, text->at};
    ks_text_skip(text, '\r');
    ks_text_skip(text, '\n');
    return ks_text_trim(line);
}

/* The line's number if it is a whole one and nothing else, or 0. */
static uint64_t count_of(ks_text line) {
    ks_number n;
    const bool is_count = ks_number_parse(line, KS_NO_THOUSANDS, &n) == KS_PARSED && !n.exponent;
    return is_count && !n.negative ? n.digits : 0;
}

/* XYZ and GROMACS write frames of a count of atoms, a title, and a line for each atom. GROMACS has
 * the title first, and a box last. Gives the frames seen, up to 2. */
static int count_frames(ks_text text, bool title_first) {
    const ks_text first = take_line(&text), second = take_line(&text);
    const uint64_t atoms = count_of(title_first ? second : first);
    uint64_t lines = 0;
    for (; lines < atoms && !ks_text_is_empty(text); lines++) {
        const ks_text line = take_line(&text);
        const size_t length = ks_text_length(line);
        if (length < 7 || memchr(line.at, ',', length) || memchr(line.at, ';', length))
            return 0;
    }
    if (!atoms || lines < KS_MIN(atoms, 5000)) /* a large frame is more than the window */
        return 0;
    for (int skipped = 0; title_first && skipped < 2; skipped++)
        take_line(&text);
    const ks_text next = take_line(&text);
    return count_of(next) ? 2 : ks_text_is_empty(next);
}

/* A header may sit where XYZ has its title, below a line that counts the rows. */
static bool second_line_names_axes(ks_text text) {
    take_line(&text);
    int axes = 0;
    for (ks_text line = take_line(&text); !ks_text_is_empty(line);)
        axes +=
            ks_text_in(ks_text_cut(&line, memchr(line.at, '\t', ks_text_length(line)) ? '\t' : ' '),
                       "x y lat lon latitude longitude");
    return axes >= 2;
}

static const char *find_text_format(ks_text text, bool names_columns) {
    const int least = names_columns || second_line_names_axes(text) ? 2 : 1;
    if (count_frames(text, false) >= least)
        return "an XYZ file of atoms";
    if (count_frames(text, true) >= least)
        return "a GROMACS structure";
    const char *what = NULL;
    for (int i = 0; !names_columns && !what && i < KEYWORD_LINES; i++)
        what = find_signature(take_line(&text), keywords, KS_COUNT(keywords));
    return what;
}

static bool is_binary(ks_text text) {
    text.end = text.at + KS_MIN(ks_text_length(text), 1 << 15);
    size_t controls = 0;
    for (const char *at = text.at; at < text.end; at++)
        controls += (uint8_t)*at < '\t';
    return controls > 8 + ks_text_length(text) / 64;
}

ks_result ks_foreign_check(const ks_source *source, bool names_columns) {
    const ks_text text = source->window;
    const char *what = find_signature(text, archives, KS_COUNT(archives));
    if (what)
        return KS_BAD_FILE(source, "this is compressed with %s; unpack it first", what);
    if (ks_text_length(text) > 512 && memcmp(text.at + 257, "ustar", 5) == 0)
        return KS_BAD_FILE(source, "%s", "this is a tar archive; unpack it first");
    what = find_signature(text, openings, KS_COUNT(openings));
    if (!what && is_binary(text))
        what = "binary data, and not text in UTF-8 or UTF-16";
    if (!what)
        what = find_text_format(text, names_columns);
    return what ? KS_NO_TABLE(source, what) : KS_OK;
}
