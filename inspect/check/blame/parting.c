/* Compares the paths of two calls of different shapes, from the last access to a matrix that they share:
 *
 *   K = 5   load B[3][0]   leave the k loop   store C[0][0]
 *   K = 8   load B[3][0]   stay in it         load A[0][4]
 */
#include "inspect/check/blame/rules.h"

static void *key_of(uint64_t number) { return GSIZE_TO_POINTER(number); }

static bool is_choice(const course *c, size_t i)
{
    const instruction *in = course_pace(c, i)->instruction;
    return i + 1 < c->paces->len && (in->flow == FLOW_BRANCH || (in->flow == FLOW_JUMP && !in->destination));
}

static uint64_t pc_at(const course *c, size_t i) { return course_pace(c, i)->instruction->pc; }

/* A branch, and the way that it went. */
static void *turn_at(const course *c, size_t i) { return key_of(pc_at(c, i) << 24 ^ pc_at(c, i + 1)); }

/* For each pace its landmark, made unique by how often that has been met. `steps`, if given, maps them back.
 */
static uint64_t *number_landmarks(const course *c, GHashTable *steps)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    uint64_t *marks = g_new0(uint64_t, c->paces->len);
    for (size_t i = 0; i < c->paces->len; i++) {
        const uint64_t landmark = course_pace(c, i)->landmark;
        if (!landmark)
            continue;
        const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key_of(landmark)));
        g_hash_table_insert(counts, key_of(landmark), key_of(count + 1));
        marks[i] = landmark + 2 * count;
        if (steps)
            g_hash_table_insert(steps, key_of(marks[i]), key_of(i + 1));
    }
    return marks;
}

uint64_t parting_step(const course *failing, const course *other)
{
    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    g_autofree uint64_t *marks = number_landmarks(failing, steps),
                        *other_marks = number_landmarks(other, NULL);
    size_t from = 0, other_from = other->paces->len - 1;
    while (other_from > 0 &&
           !(from = GPOINTER_TO_SIZE(g_hash_table_lookup(steps, key_of(other_marks[other_from - 1])))))
        other_from--;

    g_autoptr(GHashTable) turns = g_hash_table_new(NULL, NULL), branches = g_hash_table_new(NULL, NULL);
    for (size_t i = other_from; i < other->paces->len; i++) {
        if (is_choice(other, i)) {
            g_hash_table_add(turns, turn_at(other, i));
            g_hash_table_add(branches, key_of(pc_at(other, i)));
        }
    }
    /* Its last chance before it goes on to other work: an inner loop's exit comes before the outer one's. */
    uint64_t step = 0;
    for (size_t i = from; i < failing->paces->len && !(marks[i] && step); i++) {
        if (is_choice(failing, i) && g_hash_table_contains(branches, key_of(pc_at(failing, i))) &&
            !g_hash_table_contains(turns, turn_at(failing, i)))
            step = i + 1;
    }
    return step;
}

uint64_t next_choice(const course *c, uint64_t step)
{
    while (step < c->paces->len && !is_choice(c, step))
        step++;
    return step < c->paces->len ? step + 1 : 0;
}

uint64_t next_exit(const course *c, uint64_t step)
{
    g_autoptr(GHashTable) turns = g_hash_table_new(NULL, NULL), branches = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; step && i < c->paces->len; i++) {
        if (!is_choice(c, i))
            continue;
        const bool is_new_branch = g_hash_table_add(branches, key_of(pc_at(c, i)));
        if (g_hash_table_add(turns, turn_at(c, i)) && !is_new_branch && i >= step)
            return i + 1;
    }
    return 0;
}
