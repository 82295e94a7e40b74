/* Recognizes names and descriptors. Symbols are terminated and hold no zero byte, so the scans
 * here need no lengths. */
#include "classfile/names.h"

enum name_kind {
    FIELD_NAME = 1,
    METHOD_NAME = 2,
};

/* The kinds of name that each byte cannot be a part of. */
static const uint8_t ends_name[UINT8_MAX + 1] = {
    ['\0'] = FIELD_NAME | METHOD_NAME,
    ['.'] = FIELD_NAME | METHOD_NAME,
    [';'] = FIELD_NAME | METHOD_NAME,
    ['['] = FIELD_NAME | METHOD_NAME,
    ['/'] = FIELD_NAME | METHOD_NAME,
    ['<'] = METHOD_NAME,
    ['>'] = METHOD_NAME,
};

static bool is_continuation(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The size of the character of several bytes at the start, or 0 if there is none. */
static size_t multibyte_size(const uint8_t *bytes, size_t length, bool may_be_overlong)
{
    if (length < 2 || !is_continuation(bytes[1]))
        return 0;
    if ((bytes[0] & 0xe0) == 0xc0) {
        bool is_zero = bytes[0] == 0xc0 && bytes[1] == 0x80;
        return may_be_overlong || is_zero || bytes[0] >= 0xc2 ? 2 : 0;
    }
    if ((bytes[0] & 0xf0) != 0xe0 || length < 3 || !is_continuation(bytes[2]))
        return 0;
    return may_be_overlong || bytes[0] > 0xe0 || bytes[1] >= 0xa0 ? 3 : 0;
}

bool is_modified_utf8(const uint8_t *bytes, size_t length, unsigned version)
{
    for (size_t at = 0; at < length;) {
        if (LIKELY((int8_t)bytes[at] > 0)) {
            at++;
            continue;
        }
        size_t size = multibyte_size(bytes + at, length - at, version < VERSION_JAVA_1_4);
        if (!size)
            return false;
        at += size;
    }
    return true;
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Takes all characters beyond ASCII for letters. */
static bool is_identifier_part(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_digit(byte) ||
           byte == '_' || byte == '$' || (uint8_t)byte >= 0x80;
}

/* Each skip_ function returns the text after what it skips, or null if that is not there. */
static const char *skip_simple_name(const char *text, enum name_kind kind, unsigned version)
{
    const char *end = text;
    if (version >= VERSION_JAVA_5) {
        while (!(ends_name[(uint8_t)*end] & kind))
            end++;
    } else {
        while (is_identifier_part(*end))
            end++;
    }
    return end == text ? NULL : end;
}

static bool starts_legally(const char *text, unsigned version)
{
    return version >= VERSION_JAVA_5 || !is_digit(*text);
}

static const char *skip_class_name(const char *text, unsigned version)
{
    if (!starts_legally(text, version))
        return NULL;
    while ((text = skip_simple_name(text, FIELD_NAME, version)) && *text == '/')
        text++;
    return text;
}

static const char *skip_field_descriptor(const char *text, unsigned version)
{
    const char *element = text;
    while (*element == '[')
        element++;
    if (element - text > MAX_ARRAY_DIMENSIONS)
        return NULL;
    if (*element != 'L')
        return java_type_of(*element) == JAVA_VOID ? NULL : element + 1;
    const char *end = skip_class_name(element + 1, version);
    return end && *end == ';' ? end + 1 : NULL;
}

static bool is_end(const char *rest)
{
    return rest && !*rest;
}

bool is_class_name(const struct symbol *name, unsigned version)
{
    return name->text[0] == '[' ? is_field_descriptor(name, version)
                                : is_end(skip_class_name(name->text, version));
}

bool is_field_name(const struct symbol *name, unsigned version)
{
    return starts_legally(name->text, version) &&
           is_end(skip_simple_name(name->text, FIELD_NAME, version));
}

bool is_method_name(const struct symbol *name, unsigned version)
{
    if (name->text[0] == '<')
        return name == SYMBOL("<init>") || name == SYMBOL("<clinit>");
    return starts_legally(name->text, version) &&
           is_end(skip_simple_name(name->text, METHOD_NAME, version));
}

bool is_field_descriptor(const struct symbol *descriptor, unsigned version)
{
    return is_end(skip_field_descriptor(descriptor->text, version));
}

bool is_method_descriptor(const struct symbol *descriptor, unsigned version)
{
    const char *text = descriptor->text;
    if (*text++ != '(')
        return false;
    while (text && *text != ')')
        text = skip_field_descriptor(text, version);
    return text && is_end(text[1] == 'V' ? text + 2 : skip_field_descriptor(text + 1, version));
}
