/* Looks things up in the attributes that the parser has checked but left as bytes. */
#include "classfile/class_file.h"

#include "classfile/parser.h"

#include <string.h>

enum {
    LINE_ENTRY_SIZE = 4,
    VARIABLE_ENTRY_SIZE = 10,
};

static struct attribute_search attribute_search(const struct class_file *file,
                                                struct attribute table, const char *name)
{
    if (!table.bytes)
        return (struct attribute_search){0};
    return (struct attribute_search){&file->pool, name, table.bytes + 2, read_u2(table.bytes)};
}

static bool attribute_search_next(struct attribute_search *search, struct attribute *found)
{
    while (search->remaining > 0) {
        const struct symbol *name = search->pool->values[read_u2(search->next)].symbol;
        *found =
            (struct attribute){search->next + ATTRIBUTE_HEADER_SIZE, read_u4(search->next + 2)};
        search->next = found->bytes + found->length;
        search->remaining--;
        if (strcmp(name->text, search->name) == 0)
            return true;
    }
    return false;
}

struct attribute class_file_attribute(const struct class_file *file, struct attribute table,
                                      const char *name)
{
    struct attribute_search search = attribute_search(file, table, name);
    struct attribute found;
    if (attribute_search_next(&search, &found) &&
        file->major_version >= attribute_first_version(name))
        return found;
    return (struct attribute){0};
}

struct variable_search variable_search(const struct class_file *file, const struct bytecode *code,
                                       bool is_generic)
{
    const char *name = is_generic ? "LocalVariableTypeTable" : "LocalVariableTable";
    return (struct variable_search){.tables = attribute_search(file, code->attributes, name)};
}

/* Goes through each table from its end, which leaves the count over. */
bool variable_search_next(struct variable_search *search, struct local_variable *found)
{
    while (search->rest.length < VARIABLE_ENTRY_SIZE)
        if (!attribute_search_next(&search->tables, &search->rest))
            return false;
    search->rest.length -= VARIABLE_ENTRY_SIZE;
    const uint8_t *entry = search->rest.bytes + search->rest.length;
    uint32_t start = read_u2(entry);
    *found = (struct local_variable){start, start + read_u2(entry + 2), read_u2(entry + 4),
                                     read_u2(entry + 8)};
    return true;
}

const struct member_info *class_file_member(const struct class_file *file,
                                            const struct symbol *name,
                                            const struct symbol *descriptor)
{
    bool is_method = descriptor->text[0] == '(';
    const struct member_info *members = is_method ? file->methods : file->fields;
    for (uint32_t i = 0; i < (is_method ? file->method_count : file->field_count); i++)
        if (members[i].name == name && members[i].descriptor == descriptor)
            return &members[i];
    return NULL;
}

/* The tables are not sorted: the nearest entry at or before `bci` counts. */
int class_file_line_number(const struct class_file *file, const struct bytecode *code, uint32_t bci)
{
    if (bci >= code->length)
        return -1;
    if (code->original_bci)
        bci = code->original_bci[bci];
    int line = -1;
    uint32_t nearest = 0;
    struct attribute_search search = attribute_search(file, code->attributes, "LineNumberTable");
    for (struct attribute table; attribute_search_next(&search, &table);) {
        for (uint32_t at = 2; at < table.length; at += LINE_ENTRY_SIZE) {
            uint32_t start = read_u2(table.bytes + at);
            if (start > bci || start < nearest)
                continue;
            nearest = start;
            line = read_u2(table.bytes + at + 2);
            if (start == bci)
                return line;
        }
    }
    return line;
}
