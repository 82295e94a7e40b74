/* The verifier's types: where they come from, and which can be assigned to which.
 *
 * Classes are compared by name, and loaded only when the names cannot decide, in the order in which
 * HotSpot loads them: programs run with optional libraries missing, and rely on that. */
#include "classfile/checker.h"

const char *describe_slot_type(struct checker *checker, slot_type type)
{
    static const char *const names[TYPE_FIRST_UNINITIALIZED] = {
        [TYPE_TOP] = "top",       [TYPE_INT] = "integer",
        [TYPE_FLOAT] = "float",   [TYPE_LONG] = "long",
        [TYPE_DOUBLE] = "double", [TYPE_SECOND_HALF] = "half of a long or double",
        [TYPE_NULL] = "null",     [TYPE_UNINITIALIZED_THIS] = "uninitializedThis",
    };
    if (type_name(type))
        return arena_format(&checker->method_arena, "'%s'", type_name(type)->text);
    if (type < TYPE_FIRST_UNINITIALIZED)
        return names[type];
    return arena_format(&checker->method_arena, "uninitialized %u", allocation_bci(type));
}

slot_type descriptor_type(struct checker *checker, const char *descriptor)
{
    static const slot_type primitives[JAVA_TYPE_COUNT] = {
        [JAVA_INT] = TYPE_INT,
        [JAVA_FLOAT] = TYPE_FLOAT,
        [JAVA_LONG] = TYPE_LONG,
        [JAVA_DOUBLE] = TYPE_DOUBLE,
    };
    enum java_type type = java_types[java_type_of(*descriptor)].on_stack;
    if (type != JAVA_REFERENCE)
        return primitives[type];
    return named_type(descriptor_class_name(&checker->symbols, descriptor));
}

/* The items of both of the checker's tables begin with their symbol. */
static bool begins_with(const void *item, const void *symbol)
{
    return *(const struct symbol *const *)item == symbol;
}

const struct descriptor_types *descriptor_types(struct checker *checker,
                                                const struct symbol *descriptor)
{
    struct descriptor_types *types =
        hash_table_find(&checker->descriptors, descriptor->hash, descriptor, begins_with);
    if (types)
        return types;
    uint32_t slots = 0;
    const char *text = descriptor->text;
    const char *result = *text == '(' ? descriptor_result(text, &slots) : text;
    types = arena_allocate(&checker->class_arena, sizeof(*types) + slots * sizeof(slot_type));
    *types = (struct descriptor_types){descriptor, descriptor_type(checker, result), 0, slots};
    for (text++; text < result - 1; text = descriptor_skip(text))
        types->parameters[types->parameter_count++] = descriptor_type(checker, text);
    hash_table_add(&checker->descriptors, descriptor->hash, types);
    return types;
}

slot_type class_entry_type(struct checker *checker, uint32_t index)
{
    EXPECT(checker, pool_tag_at(&checker->file->pool, index) == POOL_CLASS,
           "Illegal type at constant pool entry %u", index);
    return named_type(checker->file->pool.values[index].symbol);
}

static struct class *load(struct checker *checker, const struct symbol *name)
{
    struct loaded_class {
        const struct symbol *name;
        struct class *class;
    } *loaded = hash_table_find(&checker->loaded_classes, name->hash, name, begins_with);
    if (loaded)
        return loaded->class;
    loaded = ARENA_NEW(&checker->class_arena, struct loaded_class);
    loaded->name = name;
    loaded->class =
        name == checker->file->name ? checker->class : checker->oracle->load(checker->oracle, name);
    if (!loaded->class)
        longjmp(checker->rejection, 1);
    hash_table_add(&checker->loaded_classes, name->hash, loaded);
    return loaded->class;
}

static bool is_subclass(const struct checker *checker, const struct class *class,
                        const struct class *super)
{
    while (class && class != super)
        class = checker->oracle->super_of(class);
    return class;
}

static bool is_interface(const struct checker *checker, const struct class *class)
{
    return checker->oracle->file_of(class)->access & ACCESS_INTERFACE;
}

/* Any object passes for any interface; calls check that when they run. */
static bool is_assignable_by_name(struct checker *checker, const struct symbol *from,
                                  const struct symbol *to)
{
    while (to->text[0] == '[') {
        if (from->text[0] != '[')
            return false;
        from = type_name(descriptor_type(checker, from->text + 1));
        to = type_name(descriptor_type(checker, to->text + 1));
        if (!from || !to)
            return false;
    }
    if (to == SYMBOL("java/lang/Object"))
        return true;
    struct class *target = load(checker, to);
    if (from->text[0] == '[')
        return to == SYMBOL("java/lang/Cloneable") || to == SYMBOL("java/io/Serializable");
    return is_interface(checker, target) || is_subclass(checker, load(checker, from), target);
}

bool is_assignable_to_other(struct checker *checker, slot_type from, slot_type to)
{
    if (!type_name(to))
        return false;
    return from == TYPE_NULL ||
           (type_name(from) && is_assignable_by_name(checker, type_name(from), type_name(to)));
}

static bool is_protected_in_other_package(struct checker *checker, struct member_reference member)
{
    const struct class_oracle *oracle = checker->oracle;
    const struct symbol *class_name = checker->file->pool.values[member.class_index].symbol;
    const struct class *holder = oracle->super_of(checker->class);
    while (holder && oracle->file_of(holder)->name != class_name)
        holder = oracle->super_of(holder);
    for (; holder; holder = oracle->super_of(holder)) {
        const struct member_info *found =
            class_file_member(oracle->file_of(holder), member.name, member.descriptor);
        if (found)
            return found->access & ACCESS_PROTECTED &&
                   !oracle->share_package(holder, checker->class);
    }
    return false;
}

void check_protected_access(struct checker *checker, struct member_reference member,
                            slot_type receiver)
{
    slot_type own = named_type(checker->file->name);
    if (receiver == own || !is_protected_in_other_package(checker, member))
        return;
    /* The clone of an array is public. */
    if (type_is_array(receiver) && member.name == SYMBOL("clone"))
        return;
    /* An interface must not use Object's protected methods on just any object. */
    EXPECT(checker,
           receiver != NAMED_TYPE("java/lang/Object") && is_assignable(checker, receiver, own),
           "Bad access to protected data: %s of %s", member.name->text,
           describe_slot_type(checker, receiver));
}
