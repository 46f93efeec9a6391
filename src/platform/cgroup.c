/* Reads the CPU quota from cgroup version 1 or 2. */
#include "platform/cgroup.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 1024 };

/* Reads up to two numbers. What is missing or is a word, such as "max", gives 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2])
{
    char path[LONGEST_PATH + 32], text[64] = "", *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(text, sizeof text, file))
            text[0] = '\0';
        fclose(file);
    }
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static size_t quota_of(const char *folder, bool version_1)
{
    long long quota[2], period[2];
    read_numbers(folder, version_1 ? "cpu.cfs_quota_us" : "cpu.max", quota);
    if (version_1) {
        read_numbers(folder, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[0] > 0 && quota[1] > 0 ? (size_t)((quota[0] - 1) / quota[1] + 1) : 0;
}

static size_t tighter(size_t x, size_t y) { return x && (!y || x < y) ? x : y; }

/* A container sees the host's path but only its own part of the tree, so missing folders are passed over. */
static size_t quota_along(const char *root, bool version_1, const char *group)
{
    char folder[LONGEST_PATH];
    int mount = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s", root, version_1 ? "/cpu" : "");
    if (mount < 0 || (size_t)mount >= sizeof folder)
        return 0;
    snprintf(folder + mount, sizeof folder - (size_t)mount, "%s", group);
    size_t cpus = quota_of(folder, version_1);
    for (char *slash; (slash = strrchr(folder + mount, '/'));) {
        *slash = '\0';
        cpus = tighter(cpus, quota_of(folder, version_1));
    }
    return cpus;
}

static bool lists_cpu(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

size_t gmm_cgroup_cpus(const char *root)
{
    char line[LONGEST_PATH];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    if (!file)
        return 0;
    size_t cpus = 0;
    /* "4:cpu,cpuacct:/jobs/one" in version 1, "0::/jobs/one" in version 2 */
    while (fgets(line, sizeof line, file)) {
        char *group = line;
        line[strcspn(line, "\n")] = '\0';
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        bool version_1 = group && *controllers;
        if (group && (!version_1 || lists_cpu(controllers)))
            cpus = tighter(cpus, quota_along(root, version_1, group));
    }
    fclose(file);
    return cpus;
}
