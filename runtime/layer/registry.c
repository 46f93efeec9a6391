/* A table of counted notes. The driver is never called under its lock. */
#include "runtime/layer/registry.h"

typedef struct {
    void *note;
    GDestroyNotify release;
    unsigned references;
} entry;

static GMutex lock;

static GHashTable *entries(void)
{
    static GHashTable *all;
    if (!all)
        all = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return all;
}

void registry_add(const void *handle, void *note, GDestroyNotify release)
{
    entry added = {note, release, 1};
    g_mutex_lock(&lock);
    g_hash_table_insert(entries(), (void *)handle, g_memdup2(&added, sizeof added));
    g_mutex_unlock(&lock);
}

void *registry_find(const void *handle)
{
    g_mutex_lock(&lock);
    const entry *found = g_hash_table_lookup(entries(), handle);
    void *note = found ? found->note : NULL;
    g_mutex_unlock(&lock);
    return note;
}

void registry_retain(const void *handle)
{
    g_mutex_lock(&lock);
    entry *found = g_hash_table_lookup(entries(), handle);
    if (found)
        found->references++;
    g_mutex_unlock(&lock);
}

void registry_release(const void *handle)
{
    entry gone = {0};
    g_mutex_lock(&lock);
    entry *found = g_hash_table_lookup(entries(), handle);
    if (found && --found->references == 0) {
        gone = *found;
        g_hash_table_remove(entries(), handle);
    }
    g_mutex_unlock(&lock);
    if (gone.release)
        gone.release(gone.note);
}
