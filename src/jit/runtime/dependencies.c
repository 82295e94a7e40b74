/* The index of assumptions: see dependencies.h.
 *
 * A dependency remembers the targets that the hierarchy gave when its code was installed, so a new
 * class costs one selection for each assumption on its supertypes, and no search. */
#include "jit/runtime/dependencies.h"
#include "vm/dispatch.h"
#include "vm/hierarchy.h"
#include "vm/well_known.h"
#include <uthash.h>
#include <utlist.h>

struct dependency {
    struct assumption assumption;
    struct compiled_code *code;
    struct dependency *next_of_code;
    struct subject *subject;
    struct dependency *prev, *next; /* Of the subject, as utlist names them. */
    struct method *targets[];       /* Of an ASSUME_TARGET_COUNT. */
};

struct subject {
    uint64_t key; /* A class's address, or call_site_key. */
    struct dependency *dependencies;
    UT_hash_handle hh;
};

static struct subject *subjects;

/* Odd, unlike the address of a class. */
static uint64_t call_site_key(struct object *call_site)
{
    return (uint64_t)object_hash(call_site) << 1 | 1;
}

static uint64_t key_of(const struct assumption *assumption)
{
    if (assumption->kind == ASSUME_CALL_SITE)
        return call_site_key(*assumption->call_site);
    /* As in hierarchy_targets, only instances of the method's holder count. */
    if (assumption->kind == ASSUME_TARGET_COUNT &&
        !class_is_subtype(assumption->class, assumption->method->holder))
        return (uintptr_t)assumption->method->holder;
    return (uintptr_t)assumption->class;
}

static struct subject *find_subject(uint64_t key)
{
    struct subject *subject;
    HASH_FIND(hh, subjects, &key, sizeof key, subject);
    return subject;
}

static struct dependency *dependencies_on(uint64_t key)
{
    struct subject *subject = find_subject(key);
    return subject ? subject->dependencies : NULL;
}

static bool holds_now(struct dependency *dependency)
{
    const struct assumption *assumption = &dependency->assumption;
    if (assumption->kind == ASSUME_TARGET_COUNT)
        return hierarchy_targets(assumption->class, assumption->method, dependency->targets,
                                 assumption->target_count) >= 0;
    if (assumption->kind == ASSUME_ONLY_CLASS)
        return hierarchy_only_concrete_class(assumption->class) == assumption->only_class;
    return load_reference(*assumption->call_site, offsets.call_site_target) == *assumption->target;
}

bool dependency_add(struct compiled_code *code, const struct assumption *assumption)
{
    struct dependency *dependency =
        allocate_zeroed(sizeof *dependency + assumption->target_count * sizeof(struct method *));
    dependency->assumption = *assumption;
    dependency->code = code;
    uint64_t key = key_of(assumption);
    struct subject *subject = find_subject(key);
    if (!subject) {
        subject = allocate_zeroed(sizeof *subject);
        subject->key = key;
        HASH_ADD(hh, subjects, key, sizeof key, subject);
    }
    dependency->subject = subject;
    DL_APPEND(subject->dependencies, dependency);
    LL_PREPEND2(code->dependencies, dependency, next_of_code);
    return holds_now(dependency);
}

void dependencies_remove(struct compiled_code *code)
{
    for (struct dependency *dependency; (dependency = code->dependencies);) {
        code->dependencies = dependency->next_of_code;
        struct subject *subject = dependency->subject;
        DL_DELETE(subject->dependencies, dependency);
        free(dependency);
        if (!subject->dependencies) {
            ASSERT(subjects, "a subject is missing from the index");
            HASH_DEL(subjects, subject);
            free(subject);
        }
    }
}

/* `class` is a new concrete subtype of the dependency's subject. */
static bool survives_class(const struct dependency *dependency, const struct class *class)
{
    if (dependency->assumption.kind != ASSUME_TARGET_COUNT)
        return false;
    const struct method *selected = method_select_uncached(class, dependency->assumption.method);
    for (int i = 0; selected && i < dependency->assumption.target_count; i++)
        if (dependency->targets[i] == selected)
            return true;
    return false;
}

static bool check_supertype(const struct class *super, const struct class *class,
                            invalidation *invalidate)
{
    bool has_failed = false;
    for (struct dependency *each = dependencies_on((uintptr_t)super); each; each = each->next) {
        if (!each->code->is_invalid && !survives_class(each, class)) {
            invalidate(each->code, "class linked");
            has_failed = true;
        }
    }
    return has_failed;
}

bool dependencies_check_class(struct class *class, invalidation *invalidate)
{
    if (class->access & (ACCESS_ABSTRACT | ACCESS_INTERFACE))
        return false;
    bool has_failed = false;
    for (const struct class *super = class; super; super = super->super)
        has_failed |= check_supertype(super, class, invalidate);
    for (uint32_t i = 0; i < class->all_interface_count; i++)
        has_failed |= check_supertype(class->all_interfaces[i], class, invalidate);
    return has_failed;
}

bool dependencies_check_call_site(struct object *call_site, struct object *target,
                                  invalidation *invalidate)
{
    bool has_failed = false;
    for (struct dependency *each = dependencies_on(call_site_key(call_site)); each;
         each = each->next) {
        if (!each->code->is_invalid && *each->assumption.call_site == call_site &&
            *each->assumption.target != target) {
            invalidate(each->code, "call site changed");
            has_failed = true;
        }
    }
    return has_failed;
}
