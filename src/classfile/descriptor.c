/* Basic types and the reading of well-formed descriptors. names.c decides what is well formed. */
#include "classfile/descriptor.h"

#include "base/hash_table.h"
#include "base/text.h"

#include <alloca.h>
#include <pthread.h>
#include <string.h>

const struct java_type_description java_types[JAVA_TYPE_COUNT] = {
    [JAVA_VOID] = {"void", 'V', 0, 0, JAVA_VOID, "java/lang/Void"},
    [JAVA_BOOLEAN] = {"boolean", 'Z', 1, 1, JAVA_INT, "java/lang/Boolean"},
    [JAVA_CHAR] = {"char", 'C', 2, 1, JAVA_INT, "java/lang/Character"},
    [JAVA_FLOAT] = {"float", 'F', 4, 1, JAVA_FLOAT, "java/lang/Float"},
    [JAVA_DOUBLE] = {"double", 'D', 8, 2, JAVA_DOUBLE, "java/lang/Double"},
    [JAVA_BYTE] = {"byte", 'B', 1, 1, JAVA_INT, "java/lang/Byte"},
    [JAVA_SHORT] = {"short", 'S', 2, 1, JAVA_INT, "java/lang/Short"},
    [JAVA_INT] = {"int", 'I', 4, 1, JAVA_INT, "java/lang/Integer"},
    [JAVA_LONG] = {"long", 'J', 8, 2, JAVA_LONG, "java/lang/Long"},
    [JAVA_REFERENCE] = {"object", 'L', 4, 1, JAVA_REFERENCE, NULL},
};

enum java_type java_type_of(char letter)
{
    static const enum java_type by_letter[UINT8_MAX + 1] = {
        ['Z'] = JAVA_BOOLEAN,   ['C'] = JAVA_CHAR,      ['F'] = JAVA_FLOAT, ['D'] = JAVA_DOUBLE,
        ['B'] = JAVA_BYTE,      ['S'] = JAVA_SHORT,     ['I'] = JAVA_INT,   ['J'] = JAVA_LONG,
        ['L'] = JAVA_REFERENCE, ['['] = JAVA_REFERENCE,
    };
    return by_letter[(uint8_t)letter];
}

const char *descriptor_skip(const char *descriptor)
{
    while (*descriptor == '[')
        descriptor++;
    return (*descriptor == 'L' ? strchr(descriptor, ';') : descriptor) + 1;
}

const struct symbol *descriptor_class_name(struct symbol_holder *holder, const char *descriptor)
{
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    return *descriptor == '[' ? symbol_intern_for(holder, descriptor, length)
                              : symbol_intern_for(holder, descriptor + 1, length - 2);
}

const char *descriptor_result(const char *descriptor, uint32_t *slots)
{
    for (descriptor++; *descriptor != ')'; descriptor = descriptor_skip(descriptor))
        *slots += java_types[java_type_of(*descriptor)].slots;
    return descriptor + 1;
}

char *describe_name(struct arena *text, const char *name, size_t length)
{
    return text_replace(text_copy(text, name, length), '/', '.');
}

const char *describe_type(struct arena *text, const char *descriptor)
{
    if (*descriptor == '[')
        return arena_format(text, "%s[]", describe_type(text, descriptor + 1));
    if (*descriptor == 'L')
        return describe_name(text, descriptor + 1, strcspn(descriptor + 1, ";"));
    return java_types[java_type_of(*descriptor)].name;
}

static pthread_mutex_t signature_lock = PTHREAD_MUTEX_INITIALIZER;
static struct hash_table signature_table;
static struct arena signature_arena;

static size_t signature_size(size_t parameter_count)
{
    return sizeof(struct signature) + parameter_count * sizeof(enum java_type);
}

static bool is_same_signature(const void *item, const void *key)
{
    const struct signature *one = item, *other = key;
    return one->parameter_count == other->parameter_count &&
           memcmp(one, other, signature_size(one->parameter_count)) == 0;
}

static void add_parameter(struct signature *signature, enum java_type type)
{
    signature->parameters[signature->parameter_count++] = type;
    signature->slot_count += java_types[type].slots;
}

const struct signature *signature_of(const struct symbol *descriptor, bool has_receiver)
{
    /* Its padding is hashed and compared, so it must be zero. */
    struct signature *wanted =
        memset(alloca(signature_size(descriptor->length)), 0, sizeof *wanted);
    if (has_receiver)
        add_parameter(wanted, JAVA_REFERENCE);
    const char *text = descriptor->text + 1;
    for (; *text != ')'; text = descriptor_skip(text))
        add_parameter(wanted, java_type_of(*text));
    wanted->result = java_type_of(text[1]);

    size_t size = signature_size(wanted->parameter_count);
    uint32_t hash = hash_bytes(wanted, size);
    pthread_mutex_lock(&signature_lock);
    struct signature *known = hash_table_find(&signature_table, hash, wanted, is_same_signature);
    if (!known) {
        known = arena_copy(&signature_arena, wanted, size);
        hash_table_add(&signature_table, hash, known);
    }
    pthread_mutex_unlock(&signature_lock);
    return known;
}
