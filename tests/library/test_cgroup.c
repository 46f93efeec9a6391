/* The CPU quota is read from made-up /proc and /sys trees. */
#include "platform/cgroup.h"
#include "support/harness.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char root[64];

static int make_root(void **state)
{
    (void)state;
    snprintf(root, sizeof root, "/tmp/glassmm-cgroup-XXXXXX");
    return mkdtemp(root) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_root(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s%s", root, name);
    for (char *slash = strchr(path + strlen(root), '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    fputs(text, file);
    fclose(file);
}

static size_t cpus_with_v2_limit(const char *limit)
{
    put("/proc/self/cgroup", "0::/jobs/one\n");
    put("/sys/fs/cgroup/jobs/one/cpu.max", limit);
    return gmm_cgroup_cpus(root);
}

static void no_cgroup_means_no_quota(void **state)
{
    (void)state;
    assert_int_equal(gmm_cgroup_cpus(root), 0);
    assert_int_equal(cpus_with_v2_limit("max 100000\n"), 0);
}

static void quota_is_divided_by_its_period(void **state)
{
    (void)state;
    assert_int_equal(cpus_with_v2_limit("300000 100000\n"), 3);
    assert_int_equal(cpus_with_v2_limit("300000 50000\n"), 6);
}

static void a_fraction_of_a_cpu_is_still_one(void **state)
{
    (void)state;
    assert_int_equal(cpus_with_v2_limit("10000 100000\n"), 1);
}

static void nonsense_means_no_quota(void **state)
{
    (void)state;
    static const char *const limits[] = {"", "\n", "many words\n", "100000 0\n", "-5 100000\n"};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        assert_int_equal(cpus_with_v2_limit(limits[i]), 0);
}

static void the_tightest_ancestor_wins(void **state)
{
    (void)state;
    put("/sys/fs/cgroup/cpu.max", "800000 100000\n");
    put("/sys/fs/cgroup/jobs/cpu.max", "400000 100000\n");
    put("/sys/fs/cgroup/jobs/other/cpu.max", "100000 100000\n");
    assert_int_equal(cpus_with_v2_limit("max 100000\n"), 4);
    assert_int_equal(cpus_with_v2_limit("600000 100000\n"), 4);
    assert_int_equal(cpus_with_v2_limit("200000 100000\n"), 2);
}

static void a_container_has_its_quota_at_the_top(void **state)
{
    (void)state;
    put("/sys/fs/cgroup/cpu.max", "500000 100000\n");
    put("/proc/self/cgroup", "0::/\n");
    assert_int_equal(gmm_cgroup_cpus(root), 5);
    put("/proc/self/cgroup", "0::/a/path/of/the/host\n");
    assert_int_equal(gmm_cgroup_cpus(root), 5);
}

static void version_1_follows_the_cpu_controller(void **state)
{
    (void)state;
    put("/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/jobs/one\n3:memory:/other\n0::/other\n");
    put("/sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
    put("/sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    put("/sys/fs/cgroup/cpu/jobs/one/cpu.cfs_quota_us", "-1\n");
    put("/sys/fs/cgroup/cpu/jobs/one/cpu.cfs_period_us", "100000\n");
    assert_int_equal(gmm_cgroup_cpus(root), 0);
    put("/sys/fs/cgroup/cpu/jobs/cpu.cfs_quota_us", "200000\n");
    put("/sys/fs/cgroup/cpu/jobs/cpu.cfs_period_us", "50000\n");
    assert_int_equal(gmm_cgroup_cpus(root), 4);
    put("/sys/fs/cgroup/cpu/jobs/one/cpu.cfs_quota_us", "300000\n");
    assert_int_equal(gmm_cgroup_cpus(root), 3);
}

#define tree_test(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(no_cgroup_means_no_quota),
        tree_test(quota_is_divided_by_its_period),
        tree_test(a_fraction_of_a_cpu_is_still_one),
        tree_test(nonsense_means_no_quota),
        tree_test(the_tightest_ancestor_wins),
        tree_test(a_container_has_its_quota_at_the_top),
        tree_test(version_1_follows_the_cpu_controller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
