/* What the JDK's libverify asks of the VM. The answers come from the class file as it was parsed,
 * so with its subroutines. libverify checks an index and its tag before it passes one. */
#include "jdk/binding.h"
#include "vm/verification.h"
#include <string.h>

struct exception_table_entry {
    jint start, end, handler, catch_class;
};

static struct class *class_in(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return class_from_jni(mirror);
}

static const struct class_file *file_in(JNIEnv *env, jclass mirror)
{
    static const struct class_file without_members; /* For an array class. */
    const struct class_file *file = class_in(env, mirror)->file;
    return file ? file : &without_members;
}

EXPORT jclass JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initialize,
                                     jclass user)
{
    ENTER_VM(env);
    SCRATCH_SYMBOLS(held);
    struct class *class =
        class_load_for_verifier(thread, class_from_jni(user), symbol_for(&held, name));
    if (!class || (initialize && !class_initialize(thread, class)))
        return NULL;
    return class_to_jni(thread, class);
}

EXPORT const char *JVM_GetClassNameUTF(JNIEnv *env, jclass mirror)
{
    const struct class *class = class_in(env, mirror);
    return (class->file ? class->file->name : class->name)->text;
}

/* All the texts here are symbols, which the class holds. */
EXPORT void JVM_ReleaseUTF(UNUSED const char *text)
{
}

EXPORT jboolean JVM_IsSameClassPackage(JNIEnv *env, jclass left, jclass right)
{
    return class_in(env, left)->package == class_in(env, right)->package;
}

EXPORT void JVM_GetClassCPTypes(JNIEnv *env, jclass mirror, unsigned char *tags)
{
    const struct constant_pool *pool = &file_in(env, mirror)->pool;
    memcpy(tags, pool->tags, pool->count);
}

#define FILE_QUERY(name, answer)                              \
    EXPORT jint name(JNIEnv *env, jclass mirror)              \
    {                                                         \
        const struct class_file *file = file_in(env, mirror); \
        return answer;                                        \
    }

FILE_QUERY(JVM_GetClassCPEntriesCount, file->pool.count)
FILE_QUERY(JVM_GetClassFieldsCount, file->field_count)
FILE_QUERY(JVM_GetClassMethodsCount, file->method_count)

#define INDEXED_QUERY(type, name, answer)                            \
    EXPORT type name(JNIEnv *env, jclass mirror, UNUSED jint index)  \
    {                                                                \
        UNUSED const struct class_file *file = file_in(env, mirror); \
        return (type)(answer);                                       \
    }

static const struct bytecode *code_of(const struct class_file *file, jint method)
{
    static const struct bytecode none;
    return file->methods[method].code ? file->methods[method].code : &none;
}

static jint argument_slots(const struct member_info *method)
{
    return signature_of(method->descriptor, !(method->access & ACCESS_STATIC))->slot_count;
}

static struct attribute thrown_classes(const struct class_file *file, jint method)
{
    static const uint8_t empty_list[2];
    struct attribute list =
        class_file_attribute(file, file->methods[method].attributes, "Exceptions");
    return list.bytes ? list : (struct attribute){empty_list, sizeof(empty_list)};
}

static const char *holder_name(const struct class_file *file, jint index)
{
    return file->pool.values[file->pool.values[index].first].symbol->text;
}

static struct member_reference member_at(const struct class_file *file, jint index)
{
    return pool_member(&file->pool, (uint32_t)index);
}

INDEXED_QUERY(jint, JVM_GetFieldIxModifiers, file->fields[index].access)
INDEXED_QUERY(jint, JVM_GetMethodIxModifiers, file->methods[index].access)
INDEXED_QUERY(jint, JVM_GetMethodIxArgsSize, argument_slots(&file->methods[index]))
INDEXED_QUERY(jint, JVM_GetMethodIxLocalsCount, code_of(file, index)->max_locals)
INDEXED_QUERY(jint, JVM_GetMethodIxMaxStack, code_of(file, index)->max_stack)
INDEXED_QUERY(jint, JVM_GetMethodIxByteCodeLength, code_of(file, index)->length)
INDEXED_QUERY(jint, JVM_GetMethodIxExceptionTableLength, code_of(file, index)->handler_count)
INDEXED_QUERY(jint, JVM_GetMethodIxExceptionsCount, read_u2(thrown_classes(file, index).bytes))
INDEXED_QUERY(jboolean, JVM_IsConstructorIx, file->methods[index].name == SYMBOL("<init>"))
INDEXED_QUERY(jboolean, JVM_IsVMGeneratedMethodIx, false)
INDEXED_QUERY(const char *, JVM_GetMethodIxNameUTF, file->methods[index].name->text)
INDEXED_QUERY(const char *, JVM_GetMethodIxSignatureUTF, file->methods[index].descriptor->text)
INDEXED_QUERY(const char *, JVM_GetCPClassNameUTF, file->pool.values[index].symbol->text)
INDEXED_QUERY(const char *, JVM_GetCPFieldClassNameUTF, holder_name(file, index))
INDEXED_QUERY(const char *, JVM_GetCPMethodClassNameUTF, holder_name(file, index))
INDEXED_QUERY(const char *, JVM_GetCPMethodNameUTF, member_at(file, index).name->text)
INDEXED_QUERY(const char *, JVM_GetCPFieldSignatureUTF, member_at(file, index).descriptor->text)
INDEXED_QUERY(const char *, JVM_GetCPMethodSignatureUTF, member_at(file, index).descriptor->text)

EXPORT void JVM_GetMethodIxByteCode(JNIEnv *env, jclass mirror, jint method, unsigned char *bytes)
{
    const struct bytecode *code = code_of(file_in(env, mirror), method);
    memcpy(bytes, code->bytes, code->length);
}

EXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv *env, jclass mirror, jint method,
                                            unsigned short *indices)
{
    struct attribute list = thrown_classes(file_in(env, mirror), method);
    for (uint32_t at = 2; at < list.length; at += 2)
        *indices++ = read_u2(list.bytes + at);
}

EXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv *env, jclass mirror, jint method, jint index,
                                               struct exception_table_entry *result)
{
    struct exception_handler entry = code_of(file_in(env, mirror), method)->handlers[index];
    *result = (struct exception_table_entry){(jint)entry.start, (jint)entry.end,
                                             (jint)entry.handler, entry.catch_class};
}

/* -1 unless `holder` itself declares the member. */
EXPORT jint JVM_GetCPMethodModifiers(JNIEnv *env, jclass mirror, jint index, jclass holder)
{
    struct member_reference wanted = member_at(file_in(env, mirror), index);
    const struct member_info *member =
        class_file_member(file_in(env, holder), wanted.name, wanted.descriptor);
    return member ? member->access : -1;
}

EXPORT jint JVM_GetCPFieldModifiers(JNIEnv *env, jclass mirror, jint index, jclass holder)
{
    return JVM_GetCPMethodModifiers(env, mirror, index, holder);
}
