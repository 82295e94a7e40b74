/* Building a struct class and its mirror from a class file whose supertypes are loaded. */
#include "vm/class_construction.h"
#include "vm/compiler_hooks.h"
#include "vm/exception.h"
#include "vm/math_functions.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include "vm/mm/roots.h"
#include "vm/module.h"
#include <stdlib.h>

struct class *class_allocate(struct thread *thread, struct loader *loader, uint32_t vtable_length)
{
    static union {
        struct interface_table table;
        char with_one_entry[sizeof(struct interface_table) + sizeof(struct interface_entry)];
    } empty_itable;

    struct class *class = low_memory_allocate(class_size(vtable_length));
    if (!class) {
        throw_out_of_memory(thread, "Compressed class space");
        return NULL;
    }
    class->loader = loader;
    class->vtable_length = vtable_length;
    atomic_init(&class->itable, &empty_itable.table);
    class->mirror = root_create(thread, loader->roots, NULL);
    pthread_mutex_lock(&loader->arena_mutex);
    class->next_in_loader = loader->classes;
    loader->classes = class;
    pthread_mutex_unlock(&loader->arena_mutex);
    return class;
}

bool class_create_mirror(struct thread *thread, struct class *class)
{
    uint32_t size = class_lay_out_statics(class);
    struct object *mirror = allocate_old(thread, known_classes[KNOWN_class], size);
    if (!mirror)
        return false;
    FIELD(uint32_t, mirror, offsets.class_size) = size;
    FIELD(uint32_t, mirror, offsets.class_address) = (uint32_t)(uintptr_t) class;
    store_reference(thread, mirror, offsets.class_loader, *class->loader->object);
    store_reference(thread, mirror, offsets.class_module, module_object(class->package->module));
    if (class_is_array(class))
        store_reference(thread, mirror, offsets.class_component_type, *class->element->mirror);
    root_store(thread, class->mirror, mirror);
    return true;
}

static void replace_math_functions(struct class *class)
{
    for (struct method *method = class->methods; method < class->methods + class->method_count;
         method++) {
        const struct math_function *function = math_function_of(method);
        if (function) {
            method->code = NULL;
            method->access |= ACCESS_NATIVE;
            method->builtin = function->builtin;
        }
    }
}

static void create_methods(struct class *draft, const struct class_plan *plan)
{
    const struct class_file *file = plan->file;
    draft->method_count = file->method_count;
    draft->methods = loader_allocate(plan->loader, file->method_count * sizeof(struct method));
    for (uint32_t i = 0; i < file->method_count; i++) {
        const struct member_info *info = &file->methods[i];
        struct method *method = &draft->methods[i];
        atomic_init(&method->entry, compiler_hooks.interpreter_entry);
        method->call_countdown = compiler_hooks.initial_call_countdown;
        method->loop_countdown = compiler_hooks.initial_loop_countdown;
        method->name = info->name;
        method->descriptor = info->descriptor;
        method->signature = signature_of(info->descriptor, !(info->access & ACCESS_STATIC));
        method->info = info;
        method->code = info->code;
        method->access = info->access;
        method->annotations = info->annotations | (plan->is_hidden ? ANNOTATION_HIDDEN : 0);
        method->vtable_index = NO_VTABLE_INDEX;
    }
    if (plan->loader == boot_loader && file->name == SYMBOL("java/lang/Math"))
        replace_math_functions(draft);
    class_index_methods(draft);
}

static void adopt_methods(struct class *class, const struct class *draft)
{
    class->methods = draft->methods;
    class->method_count = draft->method_count;
    class->method_slots = draft->method_slots;
    class->method_slot_mask = draft->method_slot_mask;
    for (uint32_t i = 0; i < class->method_count; i++) {
        class->methods[i].holder = class;
        if (class_is_interface(class) &&
            !(class->methods[i].access & (ACCESS_ABSTRACT | ACCESS_STATIC)))
            class->declares_defaults = true;
    }
}

static void create_fields(struct class *class, enum known_class known)
{
    struct injected_field injected[MAX_INJECTED_FIELDS];
    uint32_t declared_count = class->file->field_count;
    class->field_count = (uint16_t)(declared_count + well_known_injected_fields(known, injected));
    class->fields = loader_allocate(class->loader, class->field_count * sizeof(struct field));
    for (uint32_t i = 0; i < class->field_count; i++) {
        struct field *field = &class->fields[i];
        if (i < declared_count) {
            const struct member_info *info = &class->file->fields[i];
            *field = (struct field){class,
                                    info->name,
                                    info->descriptor,
                                    info,
                                    .access = info->access,
                                    .annotations = info->annotations};
        } else {
            const struct injected_field *info = &injected[i - declared_count];
            *field = (struct field){class, info->name, info->descriptor, .access = ACCESS_PRIVATE};
        }
        field->type = java_type_of(field->descriptor->text[0]);
    }
}

/* A finalize method that only returns does not count. */
static bool has_finalizer(const struct class *class)
{
    const struct method *method = class_declared_method(class, SYMBOL("finalize"), SYMBOL("()V"));
    if (method && !(method->access & ACCESS_STATIC))
        return !method->code || method->code->length > 1;
    return class->super && class->super->has_finalizer;
}

/* The address makes the name unique. class_external_name shows the plus as a slash. */
static const struct symbol *hidden_name(const struct class *class, const struct symbol *stem)
{
    char *text = format_text("%s+0x%016zx", stem->text, (size_t) class);
    const struct symbol *name = symbol_for(class->loader->symbols, text);
    free(text);
    return name;
}

struct class *class_construct(struct thread *thread, const struct class_plan *plan)
{
    const struct class_file *file = plan->file;
    struct class *super = plan->super;
    /* The vtable ends the struct, so its length must be known first. */
    struct class draft = {
        .loader = plan->loader, .super = super, .package = plan->package, .access = file->access};
    create_methods(&draft, plan);
    struct class *class = class_allocate(thread, plan->loader, class_plan_vtable(&draft));
    if (!class)
        return NULL;

    class->file = file;
    class->name = plan->is_hidden ? hidden_name(class, plan->name) : plan->name;
    class->access = file->access;
    class->package = plan->package;
    class->super = super;
    class->interfaces = plan->interfaces;
    class->interface_count = file->interface_count;
    class->is_hidden = plan->is_hidden;
    class->is_reflection_accessor =
        plan->known == KNOWN_reflection_accessor || (super && super->is_reflection_accessor);
    class->resolved = loader_allocate(class->loader, file->pool.resolvable_count * sizeof(void *));
    atomic_init(resolution_slot(class, file->this_class), class);

    adopt_methods(class, &draft);
    class_fill_vtable(class);
    class->has_finalizer = has_finalizer(class);
    create_fields(class, plan->known);
    class_lay_out_instance(class, plan->known);
    class_collect_interfaces(class);
    class_set_supertypes(class, super, class_is_interface(class), class->all_interfaces,
                         class->all_interface_count - (super ? super->all_interface_count : 0));
    return class;
}
