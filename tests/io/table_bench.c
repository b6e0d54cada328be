/* Times the loading of large tables, from file to scene, and measures the peak resident memory.
 * Usage: table-bench [ROWS]. It writes each table to the current folder, and then removes it. */
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <kiseki/io.h>

#include "base/env.h"
#include "base/hash.h"
#include "base/vec.h"

#define PATH "table-bench.csv"

typedef enum order {
    BY_TRAIL,
    BY_TIME,
    SHUFFLED,
} order;

static const struct bench {
    const char *name;
    uint32_t trails;
    order order;
    bool geodetic;
    const char *override;
    bool exact; /* every number has 17 digits */
} benches[] = {
    {"1,000 trails, one after another", 1000, BY_TRAIL, false, NULL, false},
    {"1,000 trails, interleaved", 1000, BY_TIME, false, NULL, false},
    {"100,000 trails, interleaved", 100000, BY_TIME, false, NULL, false},
    {"1,000 trails, shuffled", 1000, SHUFFLED, false, NULL, false},
    {"1 trail, shuffled", 1, SHUFFLED, false, NULL, false},
    {"1,000 trails, dates and latitudes", 1000, BY_TIME, true, NULL, false},
    {"1,000 trails, coloured by speed", 1000, BY_TIME, false, "trails.0.color_by=speed", false},
    {"1,000 trails, numbers of 17 digits", 1000, BY_TIME, false, NULL, true},
};

static void write_row(FILE *file, const struct bench *bench, uint32_t trail, uint32_t step) {
    const double angle = trail + step * 0.01, radius = 10 + trail % 80;
    const vec3 p = {radius * cos(angle), radius * sin(angle), sin(3 * angle)};
    if (bench->exact) {
        fprintf(file, "%u,%.17g,%.17g,%.17g,%.17g\n", trail, step * 0.02, p.x, p.y, p.z);
        return;
    }
    if (!bench->geodetic) {
        fprintf(file, "%u,%.2f,%.4f,%.4f,%.4f\n", trail, step * 0.02, p.x, p.y, p.z);
        return;
    }
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){1700000000 + step}));
    fprintf(file, "ship%u,%s,%.6f,%.6f,%.1f\n", trail, date, 8 + p.x / 100, 50 + p.y / 100, p.z);
}

static bool write_table(const struct bench *bench, uint32_t rows) {
    uint32_t *places = calloc(rows, sizeof *places);
    FILE *file = places ? fopen(PATH, "w") : NULL;
    if (file) {
        uint64_t seed = 1;
        for (uint32_t i = 0; i < rows; i++) {
            const uint32_t other =
                bench->order == SHUFFLED ? (uint32_t)(ks_random(&seed) * (i + 1)) : i;
            places[i] = places[other];
            places[other] = i;
        }
        fputs(bench->geodetic ? "id,time,lon,lat,alt\n" : "id,time,x,y,z\n", file);
        const uint32_t steps = KS_DIV_UP(rows, bench->trails);
        for (uint32_t i = 0; i < rows; i++) {
            if (bench->order == BY_TRAIL)
                write_row(file, bench, i / steps, i % steps);
            else
                write_row(file, bench, places[i] % bench->trails, places[i] / bench->trails);
        }
    }
    free(places);
    return file && fclose(file) == 0;
}

/* Of the processor, which other programs disturb less than the time on the wall. */
static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool load_table(const struct bench *bench, uint32_t rows) {
    const ks_document_desc desc = {sizeof desc, PATH, .overrides = &bench->override,
                                   .override_count = bench->override != NULL};
    ks_document *document;
    const double start = now();
    if (ks_document_create(NULL, &desc, &document) != KS_OK)
        return false;
    const double seconds = now() - start;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("| %s | %.1f million | %.0f |\n", bench->name, rows / seconds / 1e6,
           (double)usage.ru_maxrss * 1024 / rows);
    ks_document_destroy(document);
    return true;
}

/* In a process of its own, so that the peak of memory is that of this step alone. */
static bool run_apart(bool (*step)(const struct bench *, uint32_t), const struct bench *bench,
                      uint32_t rows) {
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0)
        exit(!step(bench, rows));
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv) {
    const uint32_t rows = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 10000000;
    puts("| Table | Rows a second | Peak bytes a row |\n|---|---|---|");
    for (const struct bench *bench = benches; bench < benches + KS_COUNT(benches); bench++) {
        const bool done = run_apart(write_table, bench, rows) && run_apart(load_table, bench, rows);
        remove(PATH);
        if (!done) {
            fprintf(stderr, "table-bench: could not write or load \"%s\"\n", bench->name);
            return 1;
        }
    }
    return 0;
}
