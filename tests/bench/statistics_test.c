#include "support/check.h"

#include "app/bench/statistics.h"
#include "app/bench/timing.h"

TEST(quantiles_lie_between_ranks) {
    double values[201];
    for (size_t i = 0; i < KS_COUNT(values); i++)
        values[i] = (double)(i * 7 % 201); /* 0 to 200, out of order */
    const summary found = summarize(values, KS_COUNT(values));
    assert_near(found.median, 100, 0);
    assert_near(found.p95, 190, 1e-12);
    assert_near(found.p99, 198, 1e-12);
    assert_near(found.mean, 100, 1e-12);
    assert_near(found.min, 0, 0);
    assert_near(found.max, 200, 0);
    assert_near(found.worst, 199, 1e-12); /* 1% of 201 rounds up to three frames */

    const summary pair = summarize((double[]){20, 10}, 2), one = summarize((double[]){7}, 1);
    assert_near(pair.median, 15, 1e-12);
    assert_near(pair.p95, 19.5, 1e-12);
    assert_near(pair.worst, 20, 0);
    assert_near(one.p99, 7, 0);
}

/* Logarithms of -0.1 and 0.1 three times each have a sample variance of 0.012. */
TEST(noise_is_welch_s_interval) {
    const double low = exp(-0.1), high = exp(0.1);
    const uncertainty run = uncertainty_of((double[]){low, high, low, high, low, high}, 6);
    const uncertainty steady = uncertainty_of((double[]){1, 1, 1, 1, 1, 1}, 6);
    assert_near(noise_between(run, run), 3.169 * sqrt(2 * 0.012 / 6), 1e-9);
    assert_near(noise_between(run, steady), 4.032 * sqrt(0.012 / 6), 1e-9);
    assert_near(noise_between(steady, steady), 0, 0);
    assert_true(isinf(noise_between(run, uncertainty_of((double[]){1}, 1))));
}

/* Frames with 3% of jitter, a slow drift, and now and then one that takes three times as long. */
static uncertainty simulate(uint64_t *seed, double typical, double *median) {
    double times[60], drift = 0;
    for (size_t i = 0; i < KS_COUNT(times); i++) {
        drift = 0.7 * drift + ks_random_between(seed, -0.03, 0.03);
        times[i] = typical * (1 + drift + ks_random_between(seed, -0.05, 0.05));
        times[i] *= ks_random(seed) < 0.03 ? 3 : 1;
    }
    const uncertainty found = uncertainty_of(times, KS_COUNT(times));
    *median = summarize(times, KS_COUNT(times)).median;
    return found;
}

static double share_found_to_differ(double ratio) {
    const int trials = 2000;
    uint64_t seed = 1;
    double found = 0;
    for (int i = 0; i < trials; i++) {
        double before, after;
        const uncertainty a = simulate(&seed, 10, &before), b = simulate(&seed, 10 * ratio, &after);
        found += fabs(log(after / before)) > noise_between(a, b);
    }
    return found / trials;
}

TEST(chance_is_seldom_called_a_change_and_a_change_seldom_missed) {
    assert_between(share_found_to_differ(1), 0, 0.025);
    assert_between(share_found_to_differ(1.12), 0.98, 1);
}

TEST(rounds_cover_every_sample_once) {
    for (uint32_t samples = 1; samples < 100; samples++) {
        uint32_t next = 0;
        for (uint32_t i = 0; i < count_rounds(samples); i++) {
            const bench_round round = round_of(samples, i);
            assert_int_equal(round.first, next);
            assert_true(round.count > 0);
            next += round.count;
        }
        assert_int_equal(next, samples);
    }
    assert_int_equal(count_rounds(60), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_lie_between_ranks),
        cmocka_unit_test(noise_is_welch_s_interval),
        cmocka_unit_test(chance_is_seldom_called_a_change_and_a_change_seldom_missed),
        cmocka_unit_test(rounds_cover_every_sample_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
