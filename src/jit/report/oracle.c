/* The oracle's scopes and probes: see oracle.h. All of its data is guarded by tally_lock. */
#include "jit/report/oracle.h"
#include "base/options.h"
#include "jit/compilation.h"
#include "jit/report/census.h"
#include "jit/report/report.h"
#include "jit/runtime/machine_frame.h"
#include "vm/mm/local_heap.h"
#include "vm/mm/reach.h"
#include "vm/mm/roots.h"
#include <string.h>

enum {
    MAX_SCOPES = 8,  /* Through which one probe is followed... */
    MAX_FRAMES = 32, /* ...and the frames in which they are looked for. */
    MAX_PROBES = 256,
    PROBES_PER_DOUBLING = 12,
};

struct scope {
    int32_t countdown;
    uint32_t waiting_probes;
    struct scope *outer; /* In the same method. */
};

struct probe {
    root object; /* Weak. */
    const struct thread *thread;
    struct tally *tally;
    uint64_t weight;
    /* The scopes that it lies in, innermost first. Those before `next` have ended. */
    uint32_t next, count;
    struct activation {
        struct scope *scope;
        const void *frame;
        bool is_own; /* It is in the compiled method that made the object. */
    } scopes[MAX_SCOPES];
};

/* The innermost scope around an allocation or a call. */
struct place {
    uint32_t compilation;
    const struct source_stack *context;
    struct scope *scope;
};

static struct hash_table places, all_scopes;
static VECTOR(struct probe) probes; /* Oldest first. */

static bool is_same_place(const void *left, const void *right)
{
    const struct place *one = left, *other = right;
    return one->compilation == other->compilation && one->context == other->context;
}

static uint32_t hash_of_place(const struct place *place)
{
    return hash_word((uintptr_t)place->context + place->compilation);
}

static struct place *find_place(struct place wanted)
{
    return hash_table_find(&places, hash_of_place(&wanted), &wanted, is_same_place);
}

/* Compiling. */

static struct scope *create_scope(struct scope *outer)
{
    struct scope *scope = ARENA_NEW(&tally_arena, struct scope);
    *scope = (struct scope){.countdown = INT32_MAX, .outer = outer};
    hash_table_add(&all_scopes, hash_word((uintptr_t)scope), scope);
    return scope;
}

static void end_scope_before(struct graph *graph, struct node *next, struct scope *scope)
{
    struct node *end = node_create(graph, OP_COUNT_DOWN, JAVA_VOID, 0);
    end->address = &scope->countdown;
    end->state = next->state;
    node_insert_for(next, end);
}

/* `scopes` is by the index of a loop's header, and has the method's first. A loop's scope needs the
 * state of its poll, and is made only if something in it needs it. */
static struct scope *scope_of(struct graph *graph, struct scope **scopes, const struct loop *loop)
{
    if (!loop)
        return scopes[0];
    struct scope **scope = &scopes[loop->header->index];
    if (!*scope) {
        struct node *poll = loop->header->first;
        while (poll && poll->operation != OP_POLL)
            poll = poll->next;
        *scope = scope_of(graph, scopes, loop->outer);
        if (poll)
            end_scope_before(graph, poll, *scope = create_scope(*scope));
    }
    return *scope;
}

/* The result is all that is live there. */
static void end_method_scope(struct graph *graph, const struct block *block, struct scope *scope)
{
    struct node *next = block->last;
    while (next->previous && (next->previous->operation == OP_SCOPES_LEAVE ||
                              next->previous->operation == OP_SCOPE_REWIND))
        next = next->previous;
    end_scope_before(graph, next, scope);
}

void report_watch_scopes(struct graph *graph)
{
    struct scope **scopes = ARENA_ARRAY(graph->arena, struct scope *, graph->blocks.count);
    pthread_mutex_lock(&tally_lock);
    scopes[0] = create_scope(NULL);
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (!(node_effects(node) & THROWS))
                continue;
            struct place place = {graph->compilation->id, context_of(node->state->position),
                                  scope_of(graph, scopes, block->loop)};
            if (!find_place(place))
                hash_table_add(&places, hash_of_place(&place),
                               arena_copy(&tally_arena, &place, sizeof(place)));
        }
        if (block->last->operation == OP_RETURN)
            end_method_scope(graph, block, scopes[0]);
    }
    pthread_mutex_unlock(&tally_lock);
}

/* Probing. */

/* Null unless the cursor's frame is of level 4 code. */
static struct scope *scope_at(const struct frame_cursor *cursor, const struct source_stack *context)
{
    if (cursor->frame->kind != FRAME_COMPILED)
        return NULL;
    FOR_EACH_MACHINE_FRAME(frame, run_of(cursor->frame)) {
        if (frame.own == cursor->compiled.frame_pointer) {
            const struct place *place = find_place((struct place){frame.code->id, context, NULL});
            return place ? place->scope : NULL;
        }
    }
    return NULL;
}

static void list_scopes(struct probe *probe)
{
    struct frame_cursor cursor = frame_cursor_start(probe->thread);
    for (int depth = 0; depth < MAX_FRAMES && probe->count < MAX_SCOPES; depth++) {
        const struct source_stack *context = census_read_context(&cursor);
        if (!context)
            return;
        for (struct scope *scope = scope_at(&cursor, context); scope && probe->count < MAX_SCOPES;
             scope = scope->outer) {
            probe->scopes[probe->count++] =
                (struct activation){scope, cursor.compiled.frame_pointer, depth == 0};
            scope->waiting_probes++;
            scope->countdown = 0;
        }
    }
}

static void pass_scopes(struct probe *probe, uint32_t end)
{
    while (probe->next < end)
        probe->scopes[probe->next++].scope->waiting_probes--;
}

static struct probe take_probe(uint32_t index)
{
    struct probe probe = probes.items[index];
    memmove(&probes.items[index], &probes.items[index + 1],
            (--probes.count - index) * sizeof(probe));
    return probe;
}

static void end_probe(struct probe *probe)
{
    pass_scopes(probe, probe->count);
    root_release(probe->object);
}

/* The intervals are in bytes. They grow, and vary so as not to keep step with the program. */
void oracle_consider(struct thread *thread, struct tally *tally, struct object *object)
{
    struct oracle_findings *findings = &tally->oracle;
    uint64_t interval =
        larger(options.escape_oracle_interval, findings->probed_bytes / PROBES_PER_DOUBLING);
    if (tally->made.bytes <=
        findings->probed_bytes + interval / 2 + hash_word(findings->probes) % (interval + 1))
        return;
    if (probes.count >= MAX_PROBES) {
        struct probe oldest = take_probe(0);
        end_probe(&oldest);
    }
    /* A root must not point to what may be rewound, and no site is to be blamed for this one. */
    if (local_heap_contains(thread, object))
        local_heap_give_up(thread);
    struct probe probe = {.object = root_create(thread, weak_roots, object),
                          .thread = thread,
                          .tally = tally,
                          .weight = tally->made.bytes - findings->probed_bytes};
    list_scopes(&probe);
    findings->probes++;
    findings->probed_bytes += probe.weight;
    VECTOR_PUSH(&tally_arena, &probes, probe);
}

void oracle_forget_probes(void)
{
    VECTOR_FOR_EACH(probe, &probes)
        probe->weight = 0;
}

/* Whether one of its scopes has ended: this one, or one whose frame an exception or deoptimization
 * has taken away. */
static bool advance(struct probe *probe, const struct scope *scope, const void *frame)
{
    uint32_t end = probe->count;
    for (; end > probe->next; end--) {
        const struct activation *last = &probe->scopes[end - 1];
        if (last->frame < frame || (last->frame == frame && last->scope == scope))
            break;
    }
    bool has_ended = end > probe->next;
    pass_scopes(probe, end);
    return has_ended;
}

/* What others reach has been published, and no scope could have held it. */
static void conclude(struct probe *probe, enum reacher reacher)
{
    struct oracle_findings *findings = &probe->tally->oracle;
    if (reacher == REACHED_BY_NOTHING)
        *(probe->scopes[probe->next - 1].is_own ? &findings->died_in_method
                                                : &findings->died_in_callers) += probe->weight;
    if (reacher == REACHED_BY_THREAD && probe->next < probe->count)
        VECTOR_PUSH(&tally_arena, &probes, *probe);
    else
        end_probe(probe);
}

/* The lock is let go for the trace, so the probes are taken off the list meanwhile. */
static void end_scope(struct thread *thread, const struct scope *scope)
{
    SCRATCH_ARENA(arena);
    VECTOR(struct probe) due = {0};
    VECTOR(struct sought_object) objects = {0};
    const void *frame = run_of(thread->top_frame)->newest->caller;
    for (uint32_t i = probes.count; i--;) {
        if (probes.items[i].thread == thread && advance(&probes.items[i], scope, frame)) {
            VECTOR_PUSH(&arena, &due, take_probe(i));
            VECTOR_PUSH(&arena, &objects, {.slot = VECTOR_LAST(&due).object});
        }
    }
    if (!due.count)
        return;
    pthread_mutex_unlock(&tally_lock);
    reach_search(thread, objects.items, objects.count);
    pthread_mutex_lock(&tally_lock);
    for (uint32_t i = due.count; i--;)
        conclude(&due.items[i], objects.items[i].reacher);
}

static bool is_same_scope(const void *scope, const void *wanted)
{
    return scope == wanted;
}

bool oracle_countdown_ended(struct thread *thread, const int32_t *countdown)
{
    pthread_mutex_lock(&tally_lock);
    struct scope *scope =
        hash_table_find(&all_scopes, hash_word((uintptr_t)countdown), countdown, is_same_scope);
    if (scope) {
        end_scope(thread, scope);
        scope->countdown = scope->waiting_probes ? 0 : INT32_MAX;
    }
    pthread_mutex_unlock(&tally_lock);
    return scope;
}
