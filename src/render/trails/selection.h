/* Passes, and the stages that choose their jobs. Drawing and making strips both start with these.
 */
#ifndef KS_RENDER_TRAILS_SELECTION_H
#define KS_RENDER_TRAILS_SELECTION_H

#include "render/trails/batches.h"

/* The pass that starts at a listed batch. Its batches get their first sections. Jobs take the
 * renderer's tuning, unless `pass` already has its job_spans. */
struct ks_trail_pass ks_pass_from(const ks_recorder *rec, struct ks_trail_pass pass, size_t first);

/* Makes room for the largest pass, and sends the table of batches, whose binding it gives. */
ks_binding ks_passes_prepare(const ks_recorder *rec, struct ks_trail_pass pattern);

/* Empties the lists of jobs for a class, by a transfer. */
void ks_passes_clear(const ks_recorder *rec);

/* Lists a pass's jobs. `bindings` has the table and any of the caller's own, and gets what later
 * stages need to read the jobs. */
void ks_pass_select(const ks_recorder *rec, const struct ks_trail_pass *pass, uint64_t variant,
                    ks_binding bindings[KS_MAX_BINDINGS]);

/* Runs a stage over the jobs that an earlier one listed. `stage` is the offset of its dispatch in
 * ks_trail_work. */
void ks_pass_run(const ks_recorder *rec, const struct ks_trail_pass *pass, ks_shader_id shader,
                 uint64_t variant, ks_set set, size_t stage);

#endif
