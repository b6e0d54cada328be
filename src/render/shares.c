#include "render/shares.h"

#define QUICK 0.1         /* seconds: a twentieth of Windows's patience */
#define MOST_GROWTH 8.0   /* from one share to the next */
#define MOST_TRUST 2.0    /* times the bound of a frame that was quick */
#define SETUP_PIXELS 64.0 /* that any shape costs as much as */

double ks_shares_bound(const ks_recorder *rec, vec3 center, double radius, double size,
                       double pixels, bool line) {
    const ks_viewpoint *viewpoint = &rec->targets->viewpoint;
    const double width = viewpoint->view.width, height = viewpoint->view.height;
    const double pixel =
        ks_viewpoint_pixel_size(viewpoint, vec3_sub(center, viewpoint->eye), -radius);
    const double across = size / pixel + pixels + 2 * ks_viewpoint_halo(viewpoint) + 1;
    return SETUP_PIXELS + fmin(across * (line ? width + height : across), width * height);
}

static double allowance(const ks_recorder *rec) {
    const ks_renderer *renderer = rec->renderer;
    return renderer->gpu.desc.flush && ks_cmd_is_recording(rec->cmd)
               ? fmax(1e6 * renderer->tuning.most_work, renderer->workload.trusted)
               : HUGE_VAL;
}

/* Gives the seconds that it took. Mesa 22 crashes if a label ends in another command buffer. */
static double flush(const ks_recorder *rec) {
    ks_cmd *cmd = rec->cmd;
    ks_gpu *gpu = cmd->gpu;
    double seconds = 0;
    rec->renderer->workload.pending = 0;
    ks_cmd_end_label(cmd);
    if (!KS_STEP(cmd,
                 ks_gpu_result(gpu, gpu->desc.flush(gpu->desc.flush_user, cmd->handle, &seconds),
                               "flush"))) {
        gpu->lost = true;
        cmd->handle = VK_NULL_HANDLE;
    }
    ks_cmd_begin_label(cmd, ks_pass_name(rec->renderer->workload.pass));
    return seconds;
}

void ks_shares_expect(const ks_recorder *rec, double bound) {
    ks_workload *workload = &rec->renderer->workload;
    if (workload->pending + bound > allowance(rec))
        (void)flush(rec);
    if (ks_cmd_is_recording(rec->cmd)) {
        workload->pending += bound;
        workload->frames[ks_gpu_slot(rec->cmd->gpu)] += bound;
    }
}

static struct ks_share share_from(uint32_t start, double size) {
    return (struct ks_share){
        start, KS_MIN(start + (uint32_t)ks_clamp(size, 1, KS_WHOLE.end / 4.0), KS_WHOLE.end)};
}

struct ks_share ks_shares_first(const ks_recorder *rec, double bound) {
    ks_shares_expect(rec, bound);
    if (bound <= allowance(rec))
        return KS_WHOLE;
    rec->renderer->workload.safe_share = KS_WHOLE.end * allowance(rec) / bound;
    return share_from(0, rec->renderer->workload.safe_share);
}

bool ks_shares_next(const ks_recorder *rec, struct ks_share *share) {
    if (ks_share_is_whole(*share) || !ks_cmd_is_recording(rec->cmd))
        return false;
    const double growth = ks_clamp(QUICK / fmax(flush(rec), QUICK / MOST_GROWTH), 0.5, MOST_GROWTH);
    *share = share_from(share->end, fmax(ceil((share->end - share->start) * growth),
                                         rec->renderer->workload.safe_share));
    return share->start < KS_WHOLE.end && ks_cmd_is_recording(rec->cmd);
}

void ks_shares_begin_frame(ks_renderer *renderer) {
    ks_workload *workload = &renderer->workload;
    double *bound = &workload->frames[ks_gpu_slot(&renderer->gpu)], seconds = 0;
    for (size_t i = 0; i < KS_COUNT(renderer->stats.pass_ms); i++)
        seconds += renderer->stats.pass_ms[i] / 1000;
    workload->trusted = seconds > 0 ? *bound * fmin(QUICK / seconds, MOST_TRUST) : 0;
    workload->pending = *bound = 0;
}
