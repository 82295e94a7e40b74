/* C versions of the loops over a String's bytes that take most of the interpreter's time while the
 * class library starts. Only String and its helpers can call them, and never with null. */
#include "vm/interpreter/step.h"
#include "vm/loader.h"
#include <string.h>

static int32_t hash_latin1(const union value *arguments)
{
    const struct object *bytes = arguments[0].reference;
    uint32_t hash = 0;
    for (int32_t i = 0; i < array_length(bytes); i++)
        hash = 31 * hash + ARRAY_DATA(uint8_t, bytes)[i];
    return (int32_t)hash;
}

static int32_t equal_bytes(const union value *arguments)
{
    const struct object *left = arguments[0].reference, *right = arguments[1].reference;
    return array_length(left) == array_length(right) &&
           memcmp(ARRAY_DATA(char, left), ARRAY_DATA(char, right), (size_t)array_length(left)) == 0;
}

shortcut_function *shortcut_find(const struct method *method)
{
    if (method->holder->name != SYMBOL("java/lang/StringLatin1") ||
        method->holder->loader != boot_loader)
        return NULL;
    if (method->name == SYMBOL("hashCode") && method->descriptor == SYMBOL("([B)I"))
        return hash_latin1;
    if (method->name == SYMBOL("equals") && method->descriptor == SYMBOL("([B[B)Z"))
        return equal_bytes;
    return NULL;
}
