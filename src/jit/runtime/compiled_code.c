/* The life of installed code: see compiled_code.h.
 *
 * Code in use is listed in its method's record, and the best of it is the method's entry. Code that
 * is not entrant is listed as retired, until a stop of the world finds it without frames. */
#include "base/options.h"
#include "jit/method_record.h"
#include "jit/runtime/deoptimization.h"
#include "jit/runtime/dependencies.h"
#include "vm/compiler_hooks.h"
#include "vm/hierarchy.h"
#include "vm/java_objects.h"
#include "vm/loader.h"
#include "vm/safepoint.h"
#include <stdlib.h>
#include <utlist.h>

/* So much retired code is worth a stop of the world. */
#define RECLAIMING_THRESHOLD MEGABYTE

static struct compiled_code *retired_code;
static _Atomic size_t newly_retired_bytes; /* Since code was last reclaimed. */

struct event code_event(const struct compiled_code *code, enum event_kind kind)
{
    return (struct event){.kind = kind,
                          .method = code->method,
                          .level = code->level,
                          .entry_bci = code->entry_bci,
                          .id = code->id,
                          .code_size = code->size};
}

static struct compiled_code *best_code(const struct method *method, int32_t entry_bci)
{
    struct compiled_code *best = NULL;
    for (struct compiled_code *code = method->record->code; code; code = code->next)
        if (code->entry_bci == entry_bci && (!best || code->level > best->level))
            best = code;
    return best;
}

static void update_entry(struct method *method)
{
    struct compiled_code *code = best_code(method, METHOD_ENTRY);
    method->entry = code ? code->entry : stub_interpreter_entry;
    method->compiled = code;
}

static void retire(struct compiled_code *code, enum event_kind kind, const char *reason)
{
    if (code->state != CODE_IN_USE)
        return;
    code->state = CODE_NOT_ENTRANT;
    LL_DELETE(code->method->record->code, code);
    LL_PREPEND(retired_code, code);
    newly_retired_bytes += code->size;
    update_entry(code->method);
    struct event event = code_event(code, kind);
    event.reason = reason;
    event_report(&event);
}

/* Its frames are condemned by the next settle_frames. */
static void invalidate(struct compiled_code *code, const char *reason)
{
    code->is_invalid = true;
    retire(code, EVENT_INVALIDATED, reason);
}

static void free_code(struct compiled_code *code)
{
    dependencies_remove(code);
    for (uint32_t i = 0; i < code->root_count; i++)
        root_release(code->roots[i]);
    if (code->entry)
        code_cache_remove(code);
    site_list_release(&code->allocation_sites);
    free(code->roots);
    free(code->sites);
    free(code);
}

static void settle_frame(struct thread *owner, const struct machine_frame *frame,
                         UNUSED void *context)
{
    frame->code->has_frames = true;
    if (frame->code->is_invalid)
        condemn_frame(owner, frame);
}

/* Condemns the frames of invalid code, and reclaims the retired code that has none. Needs the world
 * stopped, and code_mutex. */
static void settle_frames(void)
{
    for (struct compiled_code *code = retired_code; code; code = code->next)
        code->has_frames = false;
    machine_frames_visit_all(settle_frame, NULL);
    for (struct compiled_code **link = &retired_code, *code; (code = *link);) {
        if (code->has_frames) {
            link = &code->next;
        } else {
            *link = code->next;
            free_code(code);
        }
    }
    newly_retired_bytes = 0;
}

void stop_and_settle_frames(struct thread *thread)
{
    world_stop(thread);
    pthread_mutex_lock(&code_mutex);
    settle_frames();
    pthread_mutex_unlock(&code_mutex);
    world_resume(thread);
}

static struct compiled_code *create_code(struct compilation *compilation)
{
    struct site_table *sites = site_table_create(compilation);
    compilation_use_loader(compilation, compilation->method->holder->loader);
    for (uint32_t i = 0; i < sites->method_count; i++)
        compilation_use_loader(compilation, sites->methods[i]->holder->loader);
    struct compiled_code *code =
        allocate_zeroed(sizeof *code + compilation->loaders.count * sizeof *code->loaders);
    code->method = compilation->method;
    code->size = compilation->code_size;
    code->id = compilation->id;
    code->entry_bci = compilation->entry_bci;
    code->level = compilation->level;
    code->sites = sites;
    VECTOR_FOR_EACH(loader, &compilation->loaders)
        code->loaders[code->loader_count++] = (struct used_loader){*loader, loader_anchor(*loader)};
    return code;
}

static void put_to_use(struct compiled_code *code, struct compilation *compilation)
{
    code->roots = allocate_zeroed(compilation->roots.count * sizeof(root));
    VECTOR_FOR_EACH(slot, &compilation->roots)
        code->roots[code->root_count++] = *slot;
    compilation->roots.count = 0;
    VECTOR_FOR_EACH(use, &compilation->dial_uses)
        use->dial->copy = (uint8_t *)code->entry + use->offset;
    code->allocation_sites = compilation->allocation_sites;
    compilation->allocation_sites = (struct site_list){0};
    struct method_record *record = method_record_of(code->method);
    LL_PREPEND(record->code, code);
    for (struct compiled_code *older = code->next, *next; older; older = next) {
        next = older->next;
        bool is_reserve = code->level == LEVEL_OPTIMIZED && older->level < code->level;
        if (older->entry_bci == code->entry_bci && !is_reserve)
            retire(older, EVENT_REPLACED, NULL);
    }
    update_entry(code->method);
}

static enum install_result place(struct compiled_code *code, struct compilation *compilation)
{
    VECTOR_FOR_EACH(assumption, &compilation->assumptions)
        if (!dependency_add(code, assumption))
            return INSTALL_STALE;
    if (!code_cache_add(code, compilation->code))
        return INSTALL_CACHE_FULL;
    put_to_use(code, compilation);
    return INSTALL_DONE;
}

static enum install_result try_install(struct compilation *compilation,
                                       struct compiled_code **installed)
{
    struct compiled_code *code = create_code(compilation);
    hierarchy_lock(compilation->thread);
    pthread_mutex_lock(&code_mutex);
    enum install_result result = place(code, compilation);
    if (result == INSTALL_DONE)
        *installed = code;
    else
        free_code(code);
    pthread_mutex_unlock(&code_mutex);
    hierarchy_unlock();
    return result;
}

/* Gives up the code that is only kept in reserve. Returns whether there is any to reclaim. */
static bool retire_reserves(void)
{
    pthread_mutex_lock(&code_mutex);
    FOR_EACH_CODE(code) {
        if (code != best_code(code->method, code->entry_bci))
            retire(code, EVENT_REPLACED, "the code cache is full");
    }
    bool has_retired = retired_code != NULL;
    pthread_mutex_unlock(&code_mutex);
    return has_retired;
}

enum install_result code_install(struct compilation *compilation, struct compiled_code **installed)
{
    if (newly_retired_bytes > RECLAIMING_THRESHOLD)
        stop_and_settle_frames(compilation->thread);
    enum install_result result = try_install(compilation, installed);
    if (result == INSTALL_CACHE_FULL && retire_reserves()) {
        stop_and_settle_frames(compilation->thread);
        result = try_install(compilation, installed);
    }
    return result;
}

void code_make_not_entrant(struct compiled_code *code, const char *reason)
{
    pthread_mutex_lock(&code_mutex);
    retire(code, EVENT_INVALIDATED, reason);
    pthread_mutex_unlock(&code_mutex);
}

/* Needs the world stopped. */
static uint32_t invalidate_matches(code_filter *matches, void *context, const char *reason)
{
    uint32_t count = 0;
    pthread_mutex_lock(&code_mutex);
    FOR_EACH_CODE(code) {
        if (matches(code, context)) {
            invalidate(code, reason);
            count++;
        }
    }
    if (count)
        settle_frames();
    pthread_mutex_unlock(&code_mutex);
    return count;
}

uint32_t code_invalidate(struct thread *thread, code_filter *matches, void *context,
                         const char *reason)
{
    world_stop(thread);
    uint32_t count = invalidate_matches(matches, context, reason);
    world_resume(thread);
    return count;
}

struct compiled_code *code_for_loop(struct method *method, uint32_t bci)
{
    if (!method->record)
        return NULL;
    pthread_mutex_lock(&code_mutex);
    struct compiled_code *code = best_code(method, (int32_t)bci);
    pthread_mutex_unlock(&code_mutex);
    return code;
}

bool code_contains_method(const struct compiled_code *code, const struct method *method)
{
    for (uint32_t i = 0; i < code->sites->method_count; i++)
        if (code->sites->methods[i] == method)
            return true;
    return code->method == method;
}

static void class_linked(struct thread *thread, struct class *class)
{
    pthread_mutex_lock(&code_mutex);
    bool has_invalidated = dependencies_check_class(class, invalidate);
    pthread_mutex_unlock(&code_mutex);
    if (has_invalidated)
        stop_and_settle_frames(thread);
}

/* The code goes first, so that no thread sees the new target and then the old. */
static void set_call_site_target(struct thread *thread, handle call_site, handle target)
{
    hierarchy_lock(thread);
    pthread_mutex_lock(&code_mutex);
    bool has_invalidated = dependencies_check_call_site(*call_site, handle_get(target), invalidate);
    pthread_mutex_unlock(&code_mutex);
    if (has_invalidated)
        stop_and_settle_frames(thread);
    store_reference(thread, *call_site, offsets.call_site_target, handle_get(target));
    hierarchy_unlock();
}

static bool uses_dead_loader(const struct compiled_code *code, UNUSED void *context)
{
    for (uint32_t i = 0; i < code->loader_count; i++)
        if (loader_is_dead(code->loaders[i].loader))
            return true;
    return false;
}

/* A frame keeps its code's loaders alive, so all of this code is reclaimed at once. */
static void loaders_unloading(void)
{
    invalidate_matches(uses_dead_loader, NULL, "class unloaded");
    method_records_forget_dead_classes();
}

void runtime_initialize(void)
{
    code_cache_initialize();
    adapters_initialize();
    machine_frames_initialize();
    returns_are_stressed = options.stress_deoptimization > 0;
    compiler_hooks.class_linked = class_linked;
    compiler_hooks.set_call_site_target = set_call_site_target;
    compiler_hooks.loaders_unloading = loaders_unloading;
}
