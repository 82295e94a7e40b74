/* Resolving the constant pool, and remembering the outcome: see resolve.h.
 *
 * A slot of class->resolved is written once, by whichever thread is first. It holds a class, field,
 * method or root, or else a tagged pointer: to the root of a LinkageError, or to a linked site. The
 * slot of an invokedynamic entry heads a list with a site for each instruction. Errors of fields
 * and methods are not kept, because another attempt finds the same.
 *
 * The static functions take a null `thread` to peek. */
#include "vm/resolve.h"
#include "vm/access.h"
#include "vm/class_attributes.h"
#include "vm/class_description.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/method_handle.h"
#include "vm/mm/roots.h"
#include "vm/safepoint.h"
#include "vm/well_known.h"
#include <stdlib.h>
#include <string.h>

enum {
    TAG_FAILURE = 1,
    TAG_SITE = 2,
    TAG_MASK = 3,
};

/* A call that Java has linked to an adapter. */
struct linked_site {
    struct method *adapter; /* Null if linking failed. */
    root appendix;          /* Or null; after a failure, the error. */
    const struct method *caller;
    uint32_t bci;
    struct linked_site *next;
};

static void *with_tag(void *pointer, uintptr_t tag)
{
    return (char *)pointer + tag;
}

static uintptr_t tag_of(const void *outcome)
{
    return (uintptr_t)outcome & TAG_MASK;
}

static void *without_tag(void *outcome)
{
    return (char *)outcome - tag_of(outcome);
}

/* Returns the outcome that counts. */
static void *remember(struct class *holder, uint32_t index, void *outcome)
{
    void *earlier = NULL;
    return atomic_compare_exchange_strong(resolution_slot(holder, index), &earlier, outcome)
               ? outcome
               : earlier;
}

static struct object *throwable_field(const struct object *throwable, const char *name,
                                      const char *descriptor)
{
    const struct field *field = class_declared_field(known_classes[KNOWN_throwable],
                                                     symbol_of(name), symbol_of(descriptor));
    return load_reference(throwable, field->offset);
}

/* Throws an error like the remembered one, with a stack trace of its own. */
static void throw_again(struct thread *thread, root error)
{
    const struct class *class = object_class(*error);
    if (class->loader != boot_loader || class == known_classes[KNOWN_initializer_error]) {
        thread->exception = *error;
        return;
    }
    struct object *string = throwable_field(*error, "detailMessage", "Ljava/lang/String;");
    struct object *cause = throwable_field(*error, "cause", "Ljava/lang/Throwable;");
    char *message = string ? string_to_utf8(string) : NULL;
    thread->exception = cause == *error ? NULL : cause;
    (thread->exception ? throw_with_cause : throw_new)(thread, class->name->text,
                                                       message ? "%s" : NULL, message);
    free(message);
}

static void *value_of(struct thread *thread, void *outcome)
{
    if (LIKELY(tag_of(outcome) != TAG_FAILURE))
        return outcome;
    if (thread)
        throw_again(thread, without_tag(outcome));
    return NULL;
}

/* Null unless the pending exception is one that resolution must remember. */
static root keep_linkage_error(struct thread *thread, const struct class *holder)
{
    if (!thread || !exception_is(thread, "java/lang/LinkageError"))
        return NULL;
    return root_create(thread, holder->loader->roots, thread->exception);
}

/* Settles an attempt that gave `value`, or null for failure, against those of other threads. */
static void *settle(struct thread *thread, struct class *holder, uint32_t index, void *value)
{
    if (value)
        return value_of(thread, remember(holder, index, value));
    root error = keep_linkage_error(thread, holder);
    if (!error)
        return NULL;
    void *outcome = remember(holder, index, with_tag(error, TAG_FAILURE));
    if (tag_of(outcome) == TAG_FAILURE)
        return NULL;
    thread->exception = NULL;
    return outcome;
}

struct class *resolve_class(struct thread *thread, struct class *holder, uint32_t index)
{
    void *outcome = *resolution_slot(holder, index);
    if (LIKELY(outcome))
        return value_of(thread, outcome);
    const struct symbol *name = class_pool_symbol(holder, index);
    struct class *class =
        thread ? class_load(thread, holder->loader, name) : class_find_loaded(holder->loader, name);
    bool is_allowed = class && check_package_access(thread, holder, class) &&
                      check_class_access(thread, holder, class);
    return settle(thread, holder, index, is_allowed ? class : NULL);
}

/* An array class needs no loading once its element is there. */
struct class *peek_class(struct thread *thread, struct class *holder, uint32_t index)
{
    const struct symbol *name = class_pool_symbol(holder, index);
    if (!*resolution_slot(holder, index) && name->text[0] == '[') {
        size_t dimensions = strspn(name->text, "["), rest = name->length - dimensions;
        SCRATCH_SYMBOLS(held);
        if (rest == 1 ||
            class_find_loaded(holder->loader,
                              symbol_intern_for(&held, name->text + dimensions + 1, rest - 2))) {
            class_try_load(thread, holder->loader, name);
            thread->exception = NULL;
        }
    }
    return resolve_class(NULL, holder, index);
}

static bool check_final_store(struct thread *thread, const struct method *user,
                              const struct class *named_class, const struct field *field)
{
    bool is_static = field->access & ACCESS_STATIC;
    const char *kind = is_static ? "static" : "non-static";
    if (field->holder != user->holder)
        return LINKAGE_ERROR(thread, IllegalAccessError,
                             "Update to %s final field %s.%s attempted from a different class (%s) "
                             "than the field's declaring class",
                             kind, class_external_name(named_class), field->name->text,
                             class_external_name(user->holder));
    const struct symbol *initializer = is_static ? SYMBOL("<clinit>") : SYMBOL("<init>");
    if (user->name == initializer || user->holder->file->major_version < VERSION_JAVA_9)
        return true;
    return LINKAGE_ERROR(thread, IllegalAccessError,
                         "Update to %s final field %s.%s attempted from a different method (%s) "
                         "than the initializer method %s ",
                         kind, class_external_name(named_class), field->name->text,
                         user->name->text, initializer->text);
}

struct field *resolve_field(struct thread *thread, struct method *user, enum opcode opcode,
                            uint32_t index)
{
    struct class *holder = user->holder;
    struct member_reference reference = pool_member(&holder->file->pool, index);
    struct class *named_class = resolve_class(thread, holder, reference.class_index);
    if (!named_class)
        return NULL;
    struct field *field = *resolution_slot(holder, index);
    if (!field) {
        field = resolve_field_in(thread, holder, named_class, reference.name, reference.descriptor);
        if (!field)
            return NULL;
        atomic_store_explicit(resolution_slot(holder, index), field, memory_order_release);
    }
    bool wants_static = opcode == BYTECODE_GETSTATIC || opcode == BYTECODE_PUTSTATIC;
    if (wants_static != !!(field->access & ACCESS_STATIC))
        return LINKAGE_ERROR(thread, IncompatibleClassChangeError, "Expected %s field %s.%s",
                             wants_static ? "static" : "non-static",
                             class_external_name(named_class), field->name->text);
    bool is_store = opcode == BYTECODE_PUTSTATIC || opcode == BYTECODE_PUTFIELD;
    if (is_store && field->access & ACCESS_FINAL &&
        !check_final_store(thread, user, named_class, field))
        return NULL;
    return field;
}

struct field *peek_field(UNUSED struct thread *thread, struct method *user, enum opcode opcode,
                         uint32_t index)
{
    return resolve_field(NULL, user, opcode, index);
}

root resolve_constant(struct thread *thread, struct class *holder, uint32_t index)
{
    enum pool_tag tag = holder->file->pool.tags[index];
    if (tag == POOL_CLASS) {
        struct class *class = resolve_class(thread, holder, index);
        return class ? class->mirror : NULL;
    }
    void *outcome = *resolution_slot(holder, index);
    if (outcome)
        return value_of(thread, outcome);
    /* A dynamic constant may depend on itself. */
    if (tag == POOL_DYNAMIC && !stack_check(thread))
        return NULL;
    struct object *object = tag == POOL_STRING
                                ? string_intern_symbol(thread, class_pool_symbol(holder, index))
                                : link_constant(thread, holder, index);
    return settle(thread, holder, index,
                  thread->exception ? NULL : root_create(thread, holder->loader->roots, object));
}

root peek_constant(struct thread *thread, struct class *holder, uint32_t index)
{
    enum pool_tag tag = holder->file->pool.tags[index];
    if (tag == POOL_CLASS) {
        struct class *class = peek_class(thread, holder, index);
        return class ? class->mirror : NULL;
    }
    if (tag == POOL_STRING && !resolve_constant(thread, holder, index))
        thread->exception = NULL;
    return value_of(NULL, *resolution_slot(holder, index));
}

/* Null, unless Java has linked the call or has failed in a way that must be remembered. */
static struct linked_site *create_site(struct thread *thread, struct class *holder,
                                       struct method *adapter, handle appendix)
{
    struct linked_site outcome = {0};
    if (adapter && class_initialize(thread, adapter->holder)) {
        outcome.adapter = adapter;
        if (!adapter->holder->loader->is_permanent)
            root_create(thread, holder->loader->roots, *adapter->holder->mirror);
        if (*appendix)
            outcome.appendix = root_create(thread, holder->loader->roots, *appendix);
    } else if (!(outcome.appendix = keep_linkage_error(thread, holder))) {
        return NULL;
    }
    struct linked_site *site = loader_allocate(holder->loader, sizeof *site);
    *site = outcome;
    return site;
}

static bool use_site(struct thread *thread, const struct linked_site *site,
                     struct class *named_class, struct call_link *link)
{
    if (!site)
        return false;
    if (!site->adapter) {
        if (thread && !thread->exception)
            throw_again(thread, site->appendix);
        return false;
    }
    if (thread)
        thread->exception = NULL; /* Another thread succeeded before this one failed. */
    *link = (struct call_link){named_class ? DISPATCH_DIRECT : DISPATCH_STATIC, site->adapter,
                               named_class, NULL, site->appendix};
    return true;
}

static struct linked_site *find_site(struct linked_site *site, const struct method *caller,
                                     uint32_t bci)
{
    while (site && (site->caller != caller || site->bci != bci))
        site = site->next;
    return site;
}

static struct linked_site *dynamic_site(struct thread *thread, struct method *caller,
                                        const struct instruction *call)
{
    void *_Atomic *list = resolution_slot(caller->holder, call->index);
    struct linked_site *earlier = find_site(*list, caller, call->bci);
    if (earlier || !thread)
        return earlier;
    HANDLE_SCOPE(thread);
    handle appendix = handle_create(thread, NULL);
    struct method *adapter = link_dynamic_call(thread, caller->holder, call->index, appendix);
    struct linked_site *site = create_site(thread, caller->holder, adapter, appendix);
    if (!site)
        return NULL;
    site->caller = caller;
    site->bci = call->bci;
    void *head = *list;
    do {
        if ((earlier = find_site(head, caller, call->bci)))
            return earlier;
        site->next = head;
    } while (!atomic_compare_exchange_weak(list, &head, site));
    return site;
}

static void *link_polymorphic(struct thread *thread, struct class *holder,
                              struct class *named_class, struct member_reference reference)
{
    HANDLE_SCOPE(thread);
    handle appendix = handle_create(thread, NULL);
    struct method *adapter = link_polymorphic_call(thread, holder, named_class, reference.name,
                                                   reference.descriptor, appendix);
    struct linked_site *site = create_site(thread, holder, adapter, appendix);
    return site ? with_tag(site, TAG_SITE) : NULL;
}

/* A method, or a tagged site; or null. */
static void *resolve_method_entry(struct thread *thread, struct class *holder,
                                  struct class *named_class, const struct instruction *call)
{
    struct member_reference reference = pool_member(&holder->file->pool, call->index);
    bool is_interface = holder->file->pool.tags[call->index] == POOL_INTERFACE_METHOD;
    if (is_interface != class_is_interface(named_class) &&
        (call->opcode == BYTECODE_INVOKESTATIC || call->opcode == BYTECODE_INVOKESPECIAL))
        return LINKAGE_ERROR(
            thread, IncompatibleClassChangeError, "Method '%s' must be %sMethodref constant",
            describe_method(text, named_class, reference.name, reference.descriptor),
            is_interface ? "" : "Interface");
    /* The polymorphic methods that are not public are the linkers. */
    const struct method *polymorphic = find_polymorphic_method(named_class, reference.name);
    if (polymorphic && polymorphic->access & ACCESS_PUBLIC && !is_interface)
        return thread ? link_polymorphic(thread, holder, named_class, reference) : NULL;
    return resolve_method_in(thread, holder, named_class, reference.name, reference.descriptor,
                             is_interface);
}

bool resolve_call(struct thread *thread, struct method *caller, const struct instruction *call,
                  struct call_link *link)
{
    if (call->opcode == BYTECODE_INVOKEDYNAMIC)
        return use_site(thread, dynamic_site(thread, caller, call), NULL, link);
    struct class *holder = caller->holder;
    struct class *named_class =
        resolve_class(thread, holder, holder->file->pool.values[call->index].first);
    if (!named_class)
        return false;
    void *outcome = *resolution_slot(holder, call->index);
    if (!outcome) {
        if (!(outcome = resolve_method_entry(thread, holder, named_class, call)))
            return false;
        outcome = remember(holder, call->index, outcome);
    }
    if (tag_of(outcome) != TAG_SITE)
        return link_call(thread, holder, named_class, outcome, call->opcode, link);
    if (call->opcode == BYTECODE_INVOKESTATIC)
        return LINKAGE_ERROR(thread, IncompatibleClassChangeError, "Expected static method '%s.%s'",
                             class_external_name(named_class),
                             pool_member(&holder->file->pool, call->index).name->text);
    return use_site(thread, without_tag(outcome), named_class, link);
}

bool peek_call(UNUSED struct thread *thread, struct method *caller, const struct instruction *call,
               struct call_link *link)
{
    return resolve_call(NULL, caller, call, link);
}
