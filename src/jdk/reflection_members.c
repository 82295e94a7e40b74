/* The objects of java.lang.reflect that describe a class's members, and their annotations.
 *
 * They are filled without a constructor. A `slot` is the member's index in its class. */
#include "jdk/reflection.h"

#include "vm/call.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/mm/heap.h"
#include "vm/resolve.h"
#include <string.h>

static const char annotations[] = "RuntimeVisibleAnnotations";
static const char type_annotations[] = "RuntimeVisibleTypeAnnotations";

/* Method and Constructor each declare their own copy of these fields. */
#define EXECUTABLE_OFFSET(executable, field)                                \
    (object_class(executable) == known_classes[KNOWN_reflected_constructor] \
         ? offsets.reflected_constructor_##field                            \
         : offsets.reflected_method_##field)

/* Null if the attribute is absent. */
static struct object *attribute_bytes(struct thread *thread, const struct class *class,
                                      struct attribute table, const char *name)
{
    struct attribute attribute = class_file_attribute(class->file, table, name);
    if (!attribute.bytes)
        return NULL;
    struct object *array =
        allocate_array(thread, primitive_array_classes[JAVA_BYTE], (int32_t)attribute.length);
    if (array)
        memcpy(ARRAY_DATA(uint8_t, array), attribute.bytes, attribute.length);
    return array;
}

/* Null if the member is not generic. */
static struct object *generic_signature(struct thread *thread, const struct class *class,
                                        struct attribute table)
{
    const uint8_t *index = class_file_attribute(class->file, table, "Signature").bytes;
    return index ? string_from_utf8(thread, class->file->pool.values[read_u2(index)].symbol->text)
                 : NULL;
}

static struct object *exception_mirrors(struct thread *thread, const struct method *method)
{
    HANDLE_SCOPE(thread);
    struct class *holder = method->holder;
    const uint8_t *list =
        class_file_attribute(holder->file, method->info->attributes, "Exceptions").bytes;
    int32_t count = list ? read_u2(list) : 0;
    handle mirrors =
        handle_create(thread, allocate_array_of(thread, known_classes[KNOWN_class], count));
    for (int32_t i = 0; i < count && !thread->exception; i++) {
        list += sizeof(uint16_t);
        fill_element(thread, mirrors, i,
                     mirror_or_null(resolve_class(thread, holder, read_u2(list))));
    }
    return thread->exception ? NULL : *mirrors;
}

static bool fill_executable(struct thread *thread, handle object, const struct method *method)
{
    const struct class *holder = method->holder;
    struct attribute table = method->info->attributes;
    FIELD(int32_t, *object, EXECUTABLE_OFFSET(*object, slot)) = (int32_t)(method - holder->methods);
    FIELD(int32_t, *object, EXECUTABLE_OFFSET(*object, modifiers)) =
        method->info->access & METHOD_MODIFIERS;
    /* Chosen first, because making the values may move the object. */
    uint32_t parameters = EXECUTABLE_OFFSET(*object, parameters);
    uint32_t exceptions = EXECUTABLE_OFFSET(*object, exceptions);
    uint32_t signature = EXECUTABLE_OFFSET(*object, signature);
    uint32_t own_annotations = EXECUTABLE_OFFSET(*object, annotations);
    uint32_t parameter_annotations = EXECUTABLE_OFFSET(*object, parameter_annotations);
    return fill_field(thread, object, EXECUTABLE_OFFSET(*object, class), *holder->mirror) &&
           fill_field(thread, object, parameters,
                      parameter_mirrors(thread, holder, method->descriptor)) &&
           fill_field(thread, object, exceptions, exception_mirrors(thread, method)) &&
           fill_field(thread, object, signature, generic_signature(thread, holder, table)) &&
           fill_field(thread, object, own_annotations,
                      attribute_bytes(thread, holder, table, annotations)) &&
           fill_field(thread, object, parameter_annotations,
                      attribute_bytes(thread, holder, table, "RuntimeVisibleParameterAnnotations"));
}

static bool fill_method(struct thread *thread, handle object, const struct method *method)
{
    return fill_field(thread, object, offsets.reflected_method_name,
                      string_intern_symbol(thread, method->name)) &&
           fill_field(thread, object, offsets.reflected_method_result,
                      descriptor_mirror(thread, method->holder, method->descriptor)) &&
           fill_field(thread, object, offsets.reflected_method_annotation_default,
                      attribute_bytes(thread, method->holder, method->info->attributes,
                                      "AnnotationDefault"));
}

struct object *reflect_method(struct thread *thread, struct method *method)
{
    HANDLE_SCOPE(thread);
    bool is_constructor = method->name->text[0] == '<';
    enum known_class kind = is_constructor ? KNOWN_reflected_constructor : KNOWN_reflected_method;
    handle object = handle_create(thread, allocate_known(thread, kind));
    bool filled = *object && fill_executable(thread, object, method) &&
                  (is_constructor || fill_method(thread, object, method));
    return filled ? *object : NULL;
}

struct object *reflect_field(struct thread *thread, struct field *field)
{
    HANDLE_SCOPE(thread);
    handle object = handle_create(thread, allocate_known(thread, KNOWN_reflected_field));
    if (!*object)
        return NULL;
    const struct class *holder = field->holder;
    struct attribute table = field->info->attributes;
    FIELD(int32_t, *object, offsets.reflected_field_slot) = (int32_t)(field - holder->fields);
    FIELD(int32_t, *object, offsets.reflected_field_modifiers) = field->access & FIELD_MODIFIERS;
    FIELD(bool, *object, offsets.reflected_field_trusted_final) =
        field_refuses_reflective_writes(field);
    bool filled = fill_field(thread, object, offsets.reflected_field_class, *holder->mirror) &&
                  fill_field(thread, object, offsets.reflected_field_name,
                             string_intern_symbol(thread, field->name)) &&
                  fill_field(thread, object, offsets.reflected_field_type,
                             descriptor_mirror(thread, holder, field->descriptor)) &&
                  fill_field(thread, object, offsets.reflected_field_signature,
                             generic_signature(thread, holder, table)) &&
                  fill_field(thread, object, offsets.reflected_field_annotations,
                             attribute_bytes(thread, holder, table, annotations));
    return filled ? *object : NULL;
}

struct method *method_of_reflection(const struct object *executable)
{
    struct object *mirror = load_reference(executable, EXECUTABLE_OFFSET(executable, class));
    int32_t slot = FIELD(int32_t, executable, EXECUTABLE_OFFSET(executable, slot));
    return &class_of_mirror(mirror)->methods[slot];
}

struct field *field_of_reflection(const struct object *field)
{
    struct object *mirror = load_reference(field, offsets.reflected_field_class);
    return &class_of_mirror(mirror)->fields[FIELD(int32_t, field, offsets.reflected_field_slot)];
}

static struct object *reflect_component(struct thread *thread, struct class *record,
                                        const struct member_info *component)
{
    HANDLE_SCOPE(thread);
    SCRATCH_ARENA(scratch);
    struct attribute table = component->attributes;
    const char *getter = arena_format(&scratch, "()%s", component->descriptor->text);
    SCRATCH_SYMBOLS(held);
    struct method *accessor = class_find_method(record, component->name, symbol_for(&held, getter));
    handle object = handle_create(thread, allocate_known(thread, KNOWN_record_component));
    bool filled = fill_field(thread, object, offsets.record_component_class, *record->mirror) &&
                  fill_field(thread, object, offsets.record_component_name,
                             string_intern_symbol(thread, component->name)) &&
                  fill_field(thread, object, offsets.record_component_type,
                             descriptor_mirror(thread, record, component->descriptor)) &&
                  fill_field(thread, object, offsets.record_component_accessor,
                             accessor ? reflect_method(thread, accessor) : NULL) &&
                  fill_field(thread, object, offsets.record_component_signature,
                             generic_signature(thread, record, table)) &&
                  fill_field(thread, object, offsets.record_component_annotations,
                             attribute_bytes(thread, record, table, annotations)) &&
                  fill_field(thread, object, offsets.record_component_type_annotations,
                             attribute_bytes(thread, record, table, type_annotations));
    return filled ? *object : NULL;
}

/* A local reference, or null with an exception pending. */
static handle new_array_of_known(struct thread *thread, enum known_class element, int32_t length)
{
    struct class *class = known_class(thread, element);
    return class ? (handle)to_jni(thread, allocate_array_of(thread, class, length)) : NULL;
}

static bool is_listed(const struct member_info *member, enum known_class kind, bool public_only)
{
    if (public_only && !(member->access & ACCESS_PUBLIC))
        return false;
    if (kind == KNOWN_reflected_constructor)
        return member->name == SYMBOL("<init>");
    return kind == KNOWN_reflected_field || member->name->text[0] != '<';
}

/* `kind` is the class of the result's elements. */
static jobjectArray declared_members(JNIEnv *env, jclass mirror, enum known_class kind,
                                     bool public_only)
{
    ENTER_VM(env);
    struct class *class = class_from_jni(mirror);
    if (!class->file)
        return (jobjectArray)new_array_of_known(thread, kind, 0);
    if (!class_link(thread, class))
        return NULL;
    bool wants_fields = kind == KNOWN_reflected_field;
    const struct member_info *members = wants_fields ? class->file->fields : class->file->methods;
    int32_t member_count = wants_fields ? class->file->field_count : class->file->method_count;
    int32_t length = 0;
    for (int32_t i = 0; i < member_count; i++)
        length += is_listed(&members[i], kind, public_only);
    handle array = new_array_of_known(thread, kind, length);
    for (int32_t i = 0, next = 0; i < member_count && !thread->exception; i++)
        if (is_listed(&members[i], kind, public_only))
            fill_element(thread, array, next++,
                         wants_fields ? reflect_field(thread, &class->fields[i])
                                      : reflect_method(thread, &class->methods[i]));
    return (jobjectArray)array;
}

EXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass mirror, jboolean public_only)
{
    return declared_members(env, mirror, KNOWN_reflected_field, public_only);
}

EXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass mirror, jboolean public_only)
{
    return declared_members(env, mirror, KNOWN_reflected_method, public_only);
}

EXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass mirror,
                                                     jboolean public_only)
{
    return declared_members(env, mirror, KNOWN_reflected_constructor, public_only);
}

EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    struct class *class = class_from_jni(mirror);
    const struct class_file *file = class->file;
    if (!file || !file->is_record)
        return NULL;
    handle array = new_array_of_known(thread, KNOWN_record_component, file->component_count);
    for (int32_t i = 0; i < file->component_count && !thread->exception; i++)
        fill_element(thread, array, i, reflect_component(thread, class, &file->components[i]));
    return (jobjectArray)array;
}

/* `entry` is a name's index, or 0, and flags. The parser leaves checking the index to us. */
static struct object *reflect_parameter(struct thread *thread, handle executable,
                                        const uint8_t *entry, int32_t position)
{
    HANDLE_SCOPE(thread);
    const struct constant_pool *pool = &method_of_reflection(*executable)->holder->file->pool;
    handle name = handle_create(thread, NULL);
    if (read_u2(entry)) {
        if (!check_pool_entry(thread, pool, read_u2(entry), 1U << POOL_UTF8))
            return NULL;
        *name = string_from_utf8(thread, pool->values[read_u2(entry)].symbol->text);
        if (!*name)
            return NULL;
    }
    return construct_known(thread, METHOD_reflected_parameter_new, name,
                           read_u2(entry + sizeof(uint16_t)), executable, position);
}

EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable)
{
    ENTER_VM(env);
    const struct method *method = method_of_reflection(from_jni(executable));
    const uint8_t *list =
        class_file_attribute(method->holder->file, method->info->attributes, "MethodParameters")
            .bytes;
    if (!list)
        return NULL;
    int32_t count = *list++;
    handle array = new_array_of_known(thread, KNOWN_reflected_parameter, count);
    for (int32_t i = 0; i < count && !thread->exception; i++, list += 2 * sizeof(uint16_t))
        fill_element(thread, array, i, reflect_parameter(thread, (handle)executable, list, i));
    return (jobjectArray)array;
}

static jbyteArray class_attribute_bytes(JNIEnv *env, jclass mirror, const char *name)
{
    ENTER_VM(env);
    const struct class *class = class_from_jni(mirror);
    if (!class->file)
        return NULL;
    return to_jni(thread, attribute_bytes(thread, class, class->file->attributes, name));
}

EXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv *env, jclass mirror)
{
    return class_attribute_bytes(env, mirror, annotations);
}

EXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv *env, jclass mirror)
{
    return class_attribute_bytes(env, mirror, type_annotations);
}

EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject reflected)
{
    ENTER_VM(env);
    const struct field *field = field_of_reflection(from_jni(reflected));
    return to_jni(
        thread, attribute_bytes(thread, field->holder, field->info->attributes, type_annotations));
}

EXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject executable)
{
    ENTER_VM(env);
    const struct method *method = method_of_reflection(from_jni(executable));
    return to_jni(thread, attribute_bytes(thread, method->holder, method->info->attributes,
                                          type_annotations));
}
