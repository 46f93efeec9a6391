/* The life of a sum outside the multiply loop: cleared before it, then merged and reduced to one number. */
#include "inspect/explain/groups/groups.h"

static bool moves_lanes(const node *n)
{
    if (!n || n->memory || n->input_count == 0)
        return false;
    return n->operation == OPERATION_SHUFFLE || n->operation == OPERATION_EXTRACT ||
           ((n->operation == OPERATION_BROADCAST || n->operation == OPERATION_SHIFT_RIGHT) &&
            n->inputs->operand->bank == BANK_VECTOR);
}

static const input *last_input(const node *n) { return &n->inputs[n->input_count - 1]; }

/* One round of a horizontal sum: x + shuffle(x), or an instruction that adds x's own lanes. */
typedef struct {
    node *add, *shuffle;
    const input *value;
    unsigned lanes; /* that it reads */
} fold;

static bool read_fold(node *n, fold *out)
{
    if (!n || n->memory || !n->element_bytes || n->input_count == 0 || n->input_count > 2)
        return false;
    if (n->operation == OPERATION_REDUCE) {
        *out = (fold){n, NULL, last_input(n), last_input(n)->operand->lanes};
        return n->input_count == 1 || same_value(n->inputs, last_input(n)) || n->result->lanes == 1;
    }
    for (unsigned i = 0; is_addition(n) && n->input_count == 2 && i < 2; i++) {
        node *shuffle = maker(&n->inputs[i]);
        const input *value = &n->inputs[1 - i];
        if (!moves_lanes(shuffle) || (shuffle->operation == OPERATION_SHIFT_RIGHT && !n->is_float &&
                                      shuffle->element_bytes <= n->element_bytes))
            continue;
        /* `movhlps` and its like name a second register whose lanes do not matter. */
        for (const input *in = shuffle->inputs; in <= last_input(shuffle); in++)
            if (same_value(in, value)) {
                unsigned bytes = MAX(operand_bytes(in->operand), operand_bytes(value->operand));
                *out = (fold){n, shuffle, value, bytes / n->element_bytes};
                return true;
            }
    }
    return false;
}

static bool is_fold(const node *n) { return read_fold((node *)n, &(fold){0}); }

static bool ends_in_one_lane(const fold *f) { return !f->shuffle && f->add->result->lanes == 1; }

/* The same shuffle twice adds some lanes twice, and others never. */
static bool repeats_shuffle(const fold *folds, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; folds[i].shuffle && j < i; j++) {
            const node *a = folds[i].shuffle, *b = folds[j].shuffle;
            if (b && g_str_equal(a->instruction->mnemonic, b->instruction->mnemonic) &&
                immediate(a) == immediate(b) && immediate(a) >= 0 &&
                operand_bytes(a->result) == operand_bytes(b->result))
                return true;
        }
    return false;
}

static bool is_scalable(const graph *g, const operand *o)
{
    enum { NEON_BYTES = 16 };
    return g->listing->isa == ISA_A64 && operand_bytes(o) > NEON_BYTES;
}

/* `folds` run from the last round back to the first. Null if the rounds do not fit the lanes. */
static char *name_rounds(const graph *g, const fold *folds, unsigned count)
{
    const fold *first = &folds[count - 1];
    unsigned lanes = first->lanes;
    if (is_scalable(g, first->value->operand))
        lanes = g->explanation->vector_bytes / first->value->operand->lane_bytes;
    if (lanes == 0)
        return g_strdup("a horizontal sum of all lanes");

    g_autoptr(GString) rounds = g_string_new(NULL);
    g_string_printf(rounds, "%u", lanes);
    for (unsigned i = count; i-- > 0;) {
        if (lanes < 2)
            return NULL;
        lanes = ends_in_one_lane(&folds[i]) ? 1 : lanes / 2;
        g_string_append_printf(rounds, " -> %u", lanes);
    }
    if (lanes > 1 && count == 1 && first->shuffle)
        return NULL;
    return g_strdup_printf("%s horizontal sum, %s lanes", lanes == 1 ? "a" : "part of a", rounds->str);
}

static char *explain_rounds(const graph *g, const fold *folds, unsigned count)
{
    const fold *first = &folds[count - 1];
    GString *reason = g_string_new("Each lane holds a part of one sum.");
    if (!ends_in_one_lane(first))
        g_string_append(reason, " Every round adds half of the lanes that still count to the other half; "
                                "the rest are never used.");
    const node *whole = maker(first->value);
    EACH (producer, original(first->value)->producers)
        whole = is_summing(producer) ? producer : whole;
    unsigned held = whole ? operand_bytes(whole->result) / first->add->element_bytes : 0;
    if (g->listing->isa == ISA_X86 && held > first->lanes && is_summing(whole))
        g_string_append_printf(reason, " Only %u of the %u lanes that were summed enter it.", first->lanes,
                               held);
    return g_string_free(reason, false);
}

static bool is_folded_further(const node *n)
{
    g_autoptr(nodes) users = nodes_of(NULL);
    nodes_add_all(users, n->users);
    EACH (user, users) {
        fold next;
        if (is_copy(user))
            nodes_add_all(users, user->users);
        else if (read_fold(user, &next) && maker(next.value) == n)
            return true;
    }
    return false;
}

void find_horizontal_sum(graph *g, node *n)
{
    enum { MAX_ROUNDS = 8 };
    if (!is_fold(n) || is_folded_further(n))
        return;
    fold folds[MAX_ROUNDS];
    unsigned count = 0;
    for (node *add = n; count < MAX_ROUNDS && read_fold(add, &folds[count]); count++)
        add = maker(folds[count].value);
    if (count == 0 || repeats_shuffle(folds, count))
        return;
    /* The lanes of a pairwise sum of different vectors belong to different sums. */
    const node *before = maker(folds[count - 1].value);
    g_autofree char *name = name_rounds(g, folds, count);
    if (!name || (before && before->operation == OPERATION_REDUCE))
        return;

    g_autoptr(nodes) members = nodes_of(NULL);
    for (unsigned i = 0; i < count; i++) {
        nodes_add(members, folds[i].add);
        nodes_add(members, folds[i].shuffle);
    }
    EACH (user, n->users)
        if (user->region == n->region && user->result && user->result->bank == BANK_GENERAL)
            nodes_add(members, user);
    g_autofree char *reason = explain_rounds(g, folds, count);
    add_group(g, n, members, (caption){"horizontal-sum", name, reason});
}

void find_pairwise_sums(graph *g, node *n)
{
    if (n->operation != OPERATION_REDUCE || is_fold(n))
        return;
    g_autoptr(nodes) members = nodes_of(n);
    EACH (member, members)
        EACH (user, member->users) {
            fold f;
            if (read_fold(user, &f)) {
                nodes_add(members, user);
                nodes_add(members, f.shuffle);
            }
        }
    add_group(g, n, members,
              (caption){"horizontal-sum", "horizontal sums of several vectors at once",
                        "Adding neighbouring lanes of two vectors into one lets several sums share the "
                        "rounds."});
}

static bool is_scalar_add(const node *n) { return is_addition(n) && n->is_float && !n->is_vector; }

/* A vector of products whose lanes are taken out one by one and added to a scalar. */
void find_ordered_sum(graph *g, node *n)
{
    if (n->operation != OPERATION_MULTIPLY || !n->is_vector || !n->is_float)
        return;
    g_autoptr(nodes) members = nodes_of(NULL);
    nodes_add_all(members, n->users);
    unsigned adds = 0;
    EACH (member, members) {
        if (is_scalar_add(member))
            adds++;
        else if (moves_lanes(member) || is_copy(member))
            nodes_add_all(members, member->users);
        else
            return;
    }
    if (adds >= 2)
        add_group(g, n, members,
                  (caption){"ordered-sum", "adding a vector's lanes one at a time",
                            "Floating-point sums depend on their order, so the compiler keeps the source's "
                            "unless it may reassociate (-ffast-math). Each addition waits for the last."});
}

static bool is_merge(const node *n, unsigned depth);

/* Whether a loop that has ended left the value. It is still zero if that loop was skipped. */
static bool is_finished_sum(const node *reader, const input *in, unsigned depth)
{
    bool found = false;
    EACH (producer, original(in)->producers) {
        bool is_near = producer->loop == reader->loop;
        if (is_near ? depth && is_merge(producer, depth - 1) : producer->loop != NONE && is_summing(producer))
            found = true;
        else if (producer->operation != OPERATION_ZERO && !is_copy(producer))
            return false;
    }
    return found;
}

static bool is_merge(const node *n, unsigned depth)
{
    return is_addition(n) && n->input_count == 2 && !same_value(n->inputs, n->inputs + 1) &&
           is_finished_sum(n, n->inputs, depth) && is_finished_sum(n, n->inputs + 1, depth);
}

void find_merged_sums(graph *g, node *n)
{
    enum { MAX_DEPTH = 8 };
    if (is_merge(n, MAX_DEPTH))
        add_alone(g, n,
                  (caption){"merge-sums", "adding the accumulators together",
                            "The loop kept several partial sums, so that no addition had to wait for the one "
                            "before."});
}

void find_scaled_sums(graph *g, node *n)
{
    if (n->operation != OPERATION_MULTIPLY || n->input_count != 2 ||
        is_finished_sum(n, n->inputs, 1) == is_finished_sum(n, n->inputs + 1, 1))
        return;
    g_autoptr(nodes) members = nodes_of(n);
    EACH (user, n->users)
        nodes_add(members, is_summing(user) && user->loop == n->loop ? user : NULL);
    add_group(g, n, members,
              (caption){"scale-sums", "scaling the finished sums",
                        "In C = alpha*A*B + beta*C, the factors are applied once, after the last term."});
}

static bool starts_sum(const graph *g, const node *n)
{
    EACH (user, n->users) {
        /* A sum that goes round the loop reaches the same operand as the zero. */
        for (unsigned i = 0; user->loop != NONE && !lies_in(g, n, user->loop) && i < user->input_count; i++)
            if (is_summing(user) && nodes_have(user->inputs[i].producers, n) &&
                nodes_find(user->inputs[i].producers, is_summing))
                return true;
    }
    return false;
}

void find_cleared_sums(graph *g, node *n)
{
    const node *value = is_copy(n) ? maker(n->inputs) : n;
    if (value && value->operation == OPERATION_ZERO && starts_sum(g, n))
        add_alone(g, n,
                  (caption){"clear-accumulators", "clearing the accumulators",
                            "The loop that follows only adds to them."});
}
