/* java.lang.ref and the weak roots, for both collectors.
 *
 * While tracing, a collector hands over each Reference instead of following its referent. When all
 * that is strongly reachable is known, they are settled from the strongest kind to the weakest. */
#include "base/clock.h"
#include "base/vector.h"
#include "vm/mm/collector.h"
#include "vm/mm/scan.h"
#include "vm/mm/spaces.h"
#include "vm/safepoint.h"

enum {
    SOFT_MILLISECONDS_PER_FREE_MEGABYTE = 1000 /* As in HotSpot. */
};

typedef VECTOR(struct object *) reference_list;

static reference_list soft_and_weak, finals, phantoms;
static bool is_discovering, kept_soft_reference;
static int64_t oldest_soft_use; /* A soft reference last used before this time is not kept. */

static struct object *pending;
static pthread_mutex_t pending_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t pending_arrived = PTHREAD_COND_INITIALIZER;

/* SoftReference.clock, or null until that class has a mirror. */
static int64_t *soft_clock(void)
{
    const struct class *class = known_classes[KNOWN_soft_reference];
    if (!class || class->state < CLASS_INITIALIZING)
        return NULL;
    return &FIELD(int64_t, *class->mirror, offsets.soft_reference_clock);
}

void references_begin(bool clear_soft)
{
    is_discovering = true;
    kept_soft_reference = false;
    size_t room = spaces.max_size - space_used(&spaces.old);
    int64_t *clock = soft_clock();
    if (!clock)
        return;
    int64_t lifetime = (int64_t)(room / MEGABYTE) * SOFT_MILLISECONDS_PER_FREE_MEGABYTE;
    /* A reference that was used since the last collection has the clock's time. */
    oldest_soft_use = clear_soft ? INT64_MAX : *clock - lifetime;
    *clock = (int64_t)heap_uptime() / NANOSECONDS_PER_MILLISECOND;
}

bool reference_discover(struct object *reference, const struct class *class)
{
    if (!is_discovering)
        return false;
    reference_list *list = &soft_and_weak;
    if (class->layout == LAYOUT_SOFT_REFERENCE) {
        if (FIELD(int64_t, reference, offsets.soft_reference_timestamp) >= oldest_soft_use) {
            kept_soft_reference = true;
            return false;
        }
    } else if (class->layout == LAYOUT_FINAL_REFERENCE) {
        if (*field_slot(reference, offsets.reference_next)) /* It is waiting to be finalized. */
            return false;
        list = &finals;
    } else if (class->layout == LAYOUT_PHANTOM_REFERENCE) {
        list = &phantoms;
    }
    VECTOR_PUSH(NULL, list, reference);
    return true;
}

static void set_field(struct object *reference, size_t offset, const struct object *value)
{
    narrow_reference *slot = field_slot(reference, offset);
    *slot = reference_encode(value);
    if (is_young(value))
        dirty_cards(slot, sizeof *slot);
}

static void make_pending(struct object *reference)
{
    set_field(reference, offsets.reference_discovered, pending);
    pending = reference;
}

/* Updates the references whose referents live, and leaves only the others in the list. */
static void drop_reachable(reference_list *list, const struct tracer *tracer)
{
    uint32_t kept = 0;
    VECTOR_FOR_EACH(reference, list) {
        struct object *referent = tracer->survivor(reference_decode(*referent_slot(*reference)));
        if (referent)
            set_field(*reference, offsets.reference_referent, referent);
        else
            list->items[kept++] = *reference;
    }
    list->count = kept;
}

static void clear_unreachable(reference_list *list, const struct tracer *tracer)
{
    drop_reachable(list, tracer);
    VECTOR_FOR_EACH(reference, list) {
        *referent_slot(*reference) = 0;
        make_pending(*reference);
    }
    list->count = 0;
}

static void revive_finalizable(const struct tracer *tracer)
{
    drop_reachable(&finals, tracer);
    VECTOR_FOR_EACH(reference, &finals) {
        tracer->keep_alive(referent_slot(*reference));
        set_field(*reference, offsets.reference_next, *reference);
        make_pending(*reference);
    }
    finals.count = 0;
}

struct weak_root_updater {
    struct reference_visitor visitor;
    const struct tracer *tracer;
};

static void update_weak_root(struct reference_visitor *self, struct object **slot)
{
    *slot = ((struct weak_root_updater *)self)->tracer->survivor(*slot);
}

void references_process(const struct tracer *tracer)
{
    /* A Reference that only a finalizable object reaches keeps its referent this time. */
    is_discovering = false;
    clear_unreachable(&soft_and_weak, tracer);
    revive_finalizable(tracer);
    clear_unreachable(&phantoms, tracer);
    tracer->visit_weak_roots(&(struct weak_root_updater){{update_weak_root}, tracer}.visitor);
}

bool soft_references_were_kept(void)
{
    return kept_soft_reference;
}

void references_visit_pending(struct reference_visitor *visitor)
{
    visitor->visit(visitor, &pending);
}

void references_announce_pending(void)
{
    if (!pending_references_exist())
        return;
    pthread_mutex_lock(&pending_lock);
    pthread_cond_broadcast(&pending_arrived);
    pthread_mutex_unlock(&pending_lock);
}

bool pending_references_exist(void)
{
    return __atomic_load_n(&pending, __ATOMIC_RELAXED);
}

struct object *pending_references_take(UNUSED struct thread *thread)
{
    return __atomic_exchange_n(&pending, NULL, __ATOMIC_RELAXED);
}

void pending_references_await(struct thread *thread)
{
    thread_become_safe(thread);
    pthread_mutex_lock(&pending_lock);
    while (!pending_references_exist())
        pthread_cond_wait(&pending_arrived, &pending_lock);
    pthread_mutex_unlock(&pending_lock);
    thread_become_running(thread);
}
