/* Loads and type tests whose result is known: from constants, from facts, or from an allocation. */
#include "classfile/bytecode.h"
#include "jit/compilation.h"
#include "jit/emitter/emitter.h"
#include "vm/loader.h"
#include "vm/mm/roots.h"
#include "vm/module.h"
#include "vm/well_known.h"
#include <string.h>

/* The JDK's own classes in these packages are closed to reflection. */
static bool is_in_closed_package(const struct class *class)
{
    static const char *const packages[] = {"java/lang", "java/lang/invoke", "java/util/stream"};
    for (size_t i = 0; class->loader == boot_loader && i < COUNT_OF(packages); i++) {
        if (strcmp(class->package->name->text, packages[i]) == 0)
            return true;
    }
    return false;
}

bool field_is_trusted_final(const struct field *field)
{
    const struct class *holder = field->holder;
    if (!(field->access & ACCESS_FINAL) || field->access & ACCESS_STATIC ||
        holder == known_classes[KNOWN_call_site] || holder == known_classes[KNOWN_class])
        return false;
    return holder->is_hidden || holder->file->is_record || is_in_closed_package(holder);
}

/* Looks at every byte, so an operand may pass for the instruction, which does no harm. */
static bool may_store_static(const struct bytecode *code, const struct field *field)
{
    const struct constant_pool *pool = &field->holder->file->pool;
    const uint8_t *end = code->bytes + code->length;
    for (const uint8_t *at = code->bytes;
         (at = memchr(at, BYTECODE_PUTSTATIC, (size_t)(end - at))) && end - at > 2; at++) {
        uint32_t index = at[1] << 8 | at[2];
        if (pool_tag_at(pool, index) == POOL_FIELD && pool_member(pool, index).name == field->name)
            return true;
    }
    return false;
}

/* Before Java 9, any method of a class may write its final fields. */
static bool may_be_written_again(const struct field *field)
{
    const struct class *holder = field->holder;
    for (uint32_t i = 0; holder->file->major_version < VERSION_JAVA_9 && i < holder->method_count;
         i++) {
        const struct method *method = &holder->methods[i];
        if (method->code && method->name != SYMBOL("<clinit>") &&
            may_store_static(method->code, field))
            return true;
    }
    return false;
}

static bool is_constant_field(const struct field *field)
{
    if (!(field->access & ACCESS_STATIC))
        return field_is_trusted_final(field) ||
               (!field->info && field->holder == known_classes[KNOWN_member_name]);
    /* System.in, out and err are final, yet they change. */
    bool is_stream =
        field->holder->name == SYMBOL("java/lang/System") && field->type == JAVA_REFERENCE;
    return field->access & ACCESS_FINAL && field->holder->state == CLASS_INITIALIZED &&
           !is_stream && !may_be_written_again(field);
}

/* Null if it is zero and may yet change. `holder` is a constant object or null. */
static struct node *constant_at(struct graph *graph, const struct node *holder, int64_t offset,
                                enum java_type type, bool zero_is_final)
{
    const struct object *object = handle_get(holder->object);
    if (type == JAVA_REFERENCE) {
        struct object *value = load_reference(object, offset);
        struct loader *loader = object_class(object) == known_classes[KNOWN_class]
                                    ? class_of_mirror(object)->loader
                                    : NULL;
        if (!loader || loader->is_permanent)
            loader = graph->method->holder->loader;
        return value || zero_is_final ? object_constant(graph, loader, value) : NULL;
    }
    int64_t bits = 0;
    memcpy(&bits, (const char *)object + offset, java_types[type].size);
    bits = type == JAVA_BYTE ? (int8_t)bits : type == JAVA_SHORT ? (int16_t)bits : bits;
    return bits || zero_is_final ? constant_of(graph, java_types[type].on_stack, bits) : NULL;
}

static bool is_constant_object(const struct emitter *emitter, const struct node *node)
{
    return is_constant(node) && node->object && !emitter->is_literal;
}

static struct node *fold_call_site_target(struct graph *graph, struct node *call_site)
{
    struct node *target =
        constant_at(graph, call_site, offsets.call_site_target, JAVA_REFERENCE, false);
    if (target)
        compilation_assume(graph->compilation,
                           (struct assumption){ASSUME_CALL_SITE, .call_site = call_site->object,
                                               .target = target->object});
    return target;
}

static struct node *fold_field(struct emitter *emitter, struct node *node)
{
    struct node *base = node->inputs[0];
    struct field *field = node->field;
    if (base->operation == OP_BOX && base->allocation->class == field->holder)
        return base->inputs[1];
    if (!is_constant_object(emitter, base) ||
        !(field->access & ACCESS_STATIC || class_is_subtype(base->facts.class, field->holder)))
        return NULL;
    if (field->holder == known_classes[KNOWN_call_site] &&
        field->offset == offsets.call_site_target)
        return fold_call_site_target(emitter->graph, base);
    bool is_stable = field->annotations & ANNOTATION_STABLE;
    bool is_final = is_constant_field(field) || (field->holder == known_classes[KNOWN_class] &&
                                                 field->offset == offsets.class_component_type &&
                                                 !(field->access & ACCESS_STATIC));
    struct node *value = is_final || is_stable ? constant_at(emitter->graph, base, field->offset,
                                                             field->type, is_final)
                                               : NULL;
    if (value && is_stable && value->type == JAVA_REFERENCE && value->object)
        value->facts.stable_dimensions = (uint8_t)strspn(field->descriptor->text, "[");
    return value;
}

static struct node *fold_element(struct emitter *emitter, struct node *node)
{
    struct node *array = node->inputs[0], *index = node->inputs[1];
    struct class *class = facts_at(emitter, array).class;
    if (!class || class->element_type != node->memory_type)
        return NULL;
    if (node->type == JAVA_REFERENCE)
        node->facts = facts_both(JAVA_REFERENCE, node->facts, facts_checked(class->element));
    if (!is_constant_object(emitter, array) || !array->facts.stable_dimensions ||
        !is_constant(index) || (uint64_t)index->integer >= (uint64_t)array_length(*array->object))
        return NULL;
    int64_t offset = ARRAY_DATA_OFFSET + index->integer * java_types[node->memory_type].size;
    struct node *value = constant_at(emitter->graph, array, offset, node->memory_type, false);
    if (value && value->type == JAVA_REFERENCE && array->facts.stable_dimensions > 1)
        value->facts.stable_dimensions = array->facts.stable_dimensions - 1;
    return value;
}

static struct node *fold_length(struct emitter *emitter, struct node *node)
{
    struct node *array = node->inputs[0];
    node->facts = facts_range(0, MAX_ARRAY_LENGTH);
    if (array->operation == OP_NEW_ARRAY)
        return array->inputs[1];
    if (is_constant_object(emitter, array) && class_is_array(array->facts.class))
        return int_constant(emitter->graph, array_length(*array->object));
    return NULL;
}

static struct node *fold_instance_test(struct emitter *emitter, struct node *node)
{
    struct graph *graph = emitter->graph;
    struct node *object = node->inputs[0], *one = int_constant(graph, 1),
                *zero = int_constant(graph, 0);
    struct node *if_null = node->flags & NODE_NULL_PASSES ? one : zero;
    node->facts = facts_range(0, 1);
    if (is_null_constant(object))
        return if_null;
    if (!is_constant(node->inputs[1]))
        return NULL;
    struct class *class = node->inputs[1]->address;
    struct facts facts = facts_at(emitter, object);
    enum answer answer = facts_is_instance(facts, class);
    if (node->flags & NODE_EXACT && answer == YES && !facts_checked(class).is_exact)
        answer = facts.class == class ? (facts.is_exact ? YES : MAYBE)
                 : facts.is_exact     ? NO
                                      : MAYBE;
    if (answer != MAYBE)
        return emit_select(emitter,
                           (struct comparison){object, IF_EQUAL, root_constant(graph, NULL)},
                           if_null, answer == YES ? one : zero);
    if (facts_checked(class).is_exact)
        node->flags |= NODE_EXACT;
    return NULL;
}

static struct node *fold_box(struct emitter *emitter, const struct node *node)
{
    const struct allocation *box = node->allocation;
    if (!is_constant(node->inputs[1]) || !box->cache || emitter->is_literal)
        return NULL;
    uint64_t index = (uint64_t)node->inputs[1]->integer - box->cache_low;
    if (index >= (uint64_t)array_length(*box->cache))
        return NULL;
    return object_constant(emitter->graph, emitter->graph->method->holder->loader,
                           load_element(*box->cache, (int32_t)index));
}

struct node *emit_mirror(struct emitter *emitter, struct node *class)
{
    struct node *slot =
        emit_raw_load(emitter, JAVA_LONG, class, offsetof(struct class, mirror), NODE_IMMUTABLE);
    struct node *mirror = NODE(emitter->graph, OP_LOAD_HANDLE, JAVA_REFERENCE, slot);
    mirror->flags = NODE_IMMUTABLE;
    mirror->facts = facts_exact(known_classes[KNOWN_class]);
    return emit(emitter, mirror);
}

struct node *class_behind_mirror(struct graph *graph, struct node *mirror)
{
    if (is_constant(mirror) && mirror->facts.class == known_classes[KNOWN_class])
        return class_constant(graph, class_of_mirror(*mirror->object));
    if (mirror->operation != OP_LOAD_HANDLE || !(mirror->flags & NODE_IMMUTABLE) ||
        mirror->inputs[0]->operation != OP_LOAD_RAW)
        return NULL;
    struct node *address = mirror->inputs[0]->inputs[1];
    return address->operation == OP_ADD ? address->inputs[0] : NULL;
}

static struct node *fold_interface_method(struct graph *graph, const struct node *node)
{
    struct class *class = node->inputs[0]->address;
    struct method *target =
        class->state >= CLASS_LINKED ? method_select(class, node->method) : NULL;
    return target && (target->access & (ACCESS_PUBLIC | ACCESS_ABSTRACT)) == ACCESS_PUBLIC
               ? address_constant(graph, target)
               : NULL;
}

struct node *fold_memory(struct emitter *emitter, struct node *node)
{
    struct graph *graph = emitter->graph;
    bool is_fixed = node->flags & NODE_IMMUTABLE;
    switch (node->operation) {
    case OP_LOAD_FIELD:
        return fold_field(emitter, node);
    case OP_LOAD_ELEMENT:
        return fold_element(emitter, node);
    case OP_ARRAY_LENGTH:
        return fold_length(emitter, node);
    case OP_IS_INSTANCE:
        return fold_instance_test(emitter, node);
    case OP_BOX:
        return fold_box(emitter, node);
    case OP_LOAD_CLASS: {
        struct facts facts = facts_at(emitter, node->inputs[0]);
        return facts.is_exact ? class_constant(graph, facts.class) : NULL;
    }
    case OP_FIND_INTERFACE_METHOD:
        return is_constant(node->inputs[0]) ? fold_interface_method(graph, node) : NULL;
    case OP_LOAD_RAW:
        is_fixed = is_fixed && is_null_constant(node->inputs[0]) && is_constant(node->inputs[1]) &&
                   node->inputs[1]->integer > UINT16_MAX;
        return is_fixed ? constant_at(graph, node->inputs[0], node->inputs[1]->integer,
                                      node->memory_type, node->type != JAVA_LONG)
                        : NULL;
    case OP_LOAD_HANDLE:
        return is_fixed && is_constant(node->inputs[0])
                   ? root_constant(graph, node->inputs[0]->address)
                   : NULL;
    default:
        return NULL;
    }
}
