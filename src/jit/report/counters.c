/* Adds the report's counters to a finished graph.
 *
 * An allocation or lock that is left counts itself. One that was removed has no instruction, and
 * a marker in its place would hinder the later passes. So the block that it was in is counted; or
 * if that is gone or would lose its vector form, the nearest dominator, scaled by the profile. */
#include "base/options.h"
#include "jit/compilation.h"
#include "jit/optimizing/escape/trace.h"
#include "jit/report/census.h"
#include "jit/report/report.h"
#include "vm/mm/allocation_site.h"
#include "vm/mm/scan.h"
#include <string.h>

/* A site is partly removed if its copies run less often than this, compared with the original. */
static const float UNCHANGED_SHARE = 0.95F;

enum {
    REMEMBERED_CONTEXTS = 32
};

struct occurrence {
    struct node *node;
    struct block *block;
    float frequency;
};

/* An instruction in its inlining context, with all its copies. */
struct counted_site {
    const struct position *position;
    const struct class *class; /* Null for a lock. */
    const char *state;
    const struct reason *reason;
    const struct verdict *verdict;
    VECTOR(struct occurrence) written; /* As the analysis saw them. */
    float written_frequency, final_frequency;
    node_list copies; /* Those that are left. */
    bool is_box;
};

/* Of the compilation that this thread is running. In its arena. */
static _Thread_local struct {
    struct hash_table sites;
    struct block **dominators; /* By block id, as the analysis saw them. */
    struct known_context {
        const struct position *position;
        const struct source_stack *stack;
    } contexts[REMEMBERED_CONTEXTS];
} notes;

static bool is_same_site(const void *left, const void *right)
{
    const struct counted_site *one = left, *other = right;
    return one->position == other->position && one->class == other->class;
}

/* Null unless the node is to be counted. */
static struct counted_site *site_of(struct graph *graph, const struct node *node)
{
    struct counted_site wanted = {0};
    if (is_allocation(node))
        wanted = (struct counted_site){.position = node->allocation->position,
                                       .class = node->allocation->class};
    else if (node->operation == OP_MONITOR_ENTER)
        wanted.position = node->position;
    else
        return NULL;
    uint32_t hash = hash_word((uintptr_t)wanted.position);
    struct counted_site *site = hash_table_find(&notes.sites, hash, &wanted, is_same_site);
    if (!site) {
        site = arena_copy(graph->arena, &wanted, sizeof wanted);
        hash_table_add(&notes.sites, hash, site);
    }
    return site;
}

static void note_verdict(struct analysis *analysis, struct counted_site *site, struct node *node)
{
    if (is_allocation(node)) {
        site->verdict = verdict_of(analysis, node);
        site->state = escape_state_name(site->verdict->state);
        site->reason = site->verdict->reason;
        site->is_box = node->operation == OP_BOX;
        return;
    }
    const struct escape_set *set = set_find(set_of(analysis, node->inputs[0]));
    if (set) {
        site->state = escape_state_name(set->state);
        site->reason = set->reason;
    }
}

static void note_methods(struct graph *graph)
{
    const struct method *last = NULL;
    pthread_mutex_lock(&tally_lock);
    note_optimized_method(graph->method);
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (!node->position || node->position->method == last)
                continue;
            last = node->position->method;
            for (const struct position *at = node->position; at->caller; at = at->caller)
                note_optimized_method(at->method);
        }
    }
    pthread_mutex_unlock(&tally_lock);
}

static void begin_notes(struct graph *graph)
{
    notes.sites = (struct hash_table){.arena = graph->arena};
    memset(notes.contexts, 0, sizeof(notes.contexts));
    if (graph->compilation->level == LEVEL_OPTIMIZED)
        note_methods(graph);
}

void report_note_sites(struct graph *graph)
{
    if (!graph->escapes)
        return;
    begin_notes(graph);
    notes.dominators = ARENA_ARRAY(graph->arena, struct block *, graph->block_count);
    FOR_EACH_BLOCK(block, graph) {
        notes.dominators[block->id] = block->dominator;
        FOR_EACH_NODE(node, block) {
            struct counted_site *site = site_of(graph, node);
            if (!site)
                continue;
            note_verdict(graph->escapes, site, node);
            VECTOR_PUSH(graph->arena, &site->written,
                        (struct occurrence){node, block, block->frequency});
            site->written_frequency += block->frequency;
        }
    }
}

/* Instructions. */

static struct node *combine(struct graph *graph, struct node *next, enum operation operation,
                            struct node *left, int64_t right)
{
    return node_insert_for(
        next, NODE(graph, operation, left->type, left, constant_of(graph, left->type, right)));
}

static void add_to(struct graph *graph, struct node *next, uint64_t *counter, struct node *amount)
{
    struct node *base = constant_of(graph, JAVA_REFERENCE, 0);
    struct node *address = address_constant(graph, counter);
    struct node *count = node_insert_for(next, NODE(graph, OP_LOAD_RAW, JAVA_LONG, base, address));
    struct node *sum = node_insert_for(next, NODE(graph, OP_ADD, JAVA_LONG, count, amount));
    struct node *store =
        node_insert_for(next, NODE(graph, OP_STORE_RAW, JAVA_VOID, base, address, sum));
    count->memory_type = store->memory_type = JAVA_LONG;
}

/* An array of unknown length counts as empty. */
static size_t known_size(const struct node *node)
{
    if (node->operation != OP_NEW_ARRAY)
        return is_allocation(node) ? node->allocation->class->instance_size : 0;
    const struct node *length = node_resolve(node->inputs[1]);
    return array_size(node->allocation->class, is_constant(length) ? (int32_t)length->integer : 0);
}

static struct node *compute_size(struct graph *graph, struct node *node)
{
    if (node->operation != OP_NEW_ARRAY || is_constant(node->inputs[1]))
        return long_constant(graph, (int64_t)known_size(node));
    struct node *size =
        node_insert_for(node, NODE(graph, OP_ZERO_EXTEND, JAVA_LONG, node->inputs[1]));
    size = combine(graph, node, OP_MULTIPLY, size,
                   java_types[node->allocation->class->element_type].size);
    size = combine(graph, node, OP_ADD, size, ARRAY_DATA_OFFSET + OBJECT_ALIGNMENT - 1);
    return combine(graph, node, OP_AND, size, -OBJECT_ALIGNMENT);
}

static void count_copy(struct graph *graph, struct tally *tally, struct node *node)
{
    if (!tally->only_counts_down)
        add_to(graph, node, &tally->made.objects, long_constant(graph, 1));
    if (!is_allocation(node))
        return;
    if (tally->only_counts_down)
        tally->least_size = (uint32_t)known_size(node);
    else
        add_to(graph, node, &tally->made.bytes, compute_size(graph, node));
    census_add_site(tally, node->allocation->site);
    struct node *countdown = node_insert_for(node, node_create(graph, OP_COUNT_DOWN, JAVA_VOID, 0));
    countdown->address = &tally->countdown;
    countdown->state = node->state;
}

static bool can_count_in(struct graph *graph, const struct block *block)
{
    return block->index < graph->blocks.count && graph->blocks.items[block->index] == block &&
           block->frequency > 0 && !(block->loop && loop_can_be_vectorized(graph, block->loop));
}

static void add_proxy(struct graph *graph, struct tally *tally, const struct occurrence *written)
{
    struct block *block = written->block;
    while (block && !can_count_in(graph, block))
        block = block == notes.dominators[block->id] ? NULL : notes.dominators[block->id];
    block = block ? block : graph->entry;
    struct proxy_counter *proxy = ARENA_NEW(&tally_arena, struct proxy_counter);
    proxy->scale = written->frequency / block->frequency;
    proxy->object_size = known_size(written->node);
    VECTOR_PUSH(&tally_arena, &tally->proxies, proxy);
    add_to(graph, block_after_definitions(block), &proxy->runs, long_constant(graph, 1));
}

/* Tallies. */

/* The sites of one inlined call share all but their innermost frame. */
static const struct source_stack *remembered_context(const struct position *position)
{
    if (!position)
        return NULL;
    struct known_context *known =
        &notes.contexts[hash_word((uintptr_t)position) % REMEMBERED_CONTEXTS];
    if (known->position != position) {
        const struct source_stack *callers = remembered_context(position->caller);
        *known = (struct known_context){
            position, source_stack_of(source_frame_of(position->method, position->bci), callers)};
    }
    return known->stack;
}

static const char *placement_of(const struct counted_site *site)
{
    if (!site->class)
        return site->copies.count ? LOCK_TAKEN : "elided";
    return site->verdict ? verdict_placement_name(site->verdict) : NULL;
}

/* A box that is left also runs less often, but only because of the cache. */
static bool needs_proxies(const struct counted_site *site)
{
    return site->final_frequency < UNCHANGED_SHARE * site->written_frequency &&
           !(site->is_box && site->copies.count);
}

static struct tally *tally_of_site(const struct graph *graph, const struct counted_site *site)
{
    struct tally *tally =
        tally_of((struct tally_key){.context = remembered_context(site->position),
                                    .type = site->class ? site->class->name : NULL,
                                    .state = site->state,
                                    .placement = placement_of(site),
                                    .level = graph->compilation->level,
                                    .has_proxies = needs_proxies(site)});
    if (!tally->chain)
        tally->chain = chain_of(site->reason);
    return tally;
}

static void count_site(struct graph *graph, const struct counted_site *site)
{
    struct tally *tally = tally_of_site(graph, site);
    tally->only_counts_down = site->class && !site->verdict && !options.escape_oracle;
    VECTOR_FOR_EACH(copy, &site->copies)
        count_copy(graph, tally, *copy);
    if (!tally->key.has_proxies)
        return;
    VECTOR_FOR_EACH(written, &site->written)
        add_proxy(graph, tally, written);
}

/* Whether it is the store by which placement puts the caller's site into a header. */
static bool is_stamp(const struct node *node)
{
    return node->operation == OP_STORE_RAW && is_allocation(node->inputs[0]) &&
           is_constant(node->inputs[1]) &&
           node->inputs[1]->integer == offsetof(struct object, identity);
}

static void tag_stamp(struct graph *graph, struct node *stamp)
{
    const struct counted_site *site = site_of(graph, stamp->inputs[0]);
    uint32_t tag = census_tag(tally_of_site(graph, site), site->class);
    stamp->inputs[2] = combine(graph, stamp, OP_OR, stamp->inputs[2], (int32_t)tag);
}

/* Only placement gives sites to allocations. */
static void ensure_site_number(struct graph *graph, struct node *node)
{
    if (!is_allocation(node) || node->allocation->site)
        return;
    node->allocation = arena_copy(graph->arena, node->allocation, sizeof(struct allocation));
    node->allocation->site = allocation_site_create(&graph->compilation->allocation_sites,
                                                    "code without escape analysis");
}

void report_add_counters(struct graph *graph)
{
    if (!graph->escapes)
        begin_notes(graph);
    node_list stamps = {0};
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            struct counted_site *site = site_of(graph, node);
            if (site) {
                ensure_site_number(graph, node);
                VECTOR_PUSH(graph->arena, &site->copies, node);
                site->final_frequency += block->frequency;
            } else if (is_stamp(node)) {
                VECTOR_PUSH(graph->arena, &stamps, node);
            }
        }
    }
    pthread_mutex_lock(&tally_lock);
    HASH_TABLE_FOR_EACH(entry, &notes.sites) {
        if (entry->item)
            count_site(graph, entry->item);
    }
    VECTOR_FOR_EACH(stamp, &stamps)
        tag_stamp(graph, *stamp);
    pthread_mutex_unlock(&tally_lock);
}
