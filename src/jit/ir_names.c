/* The words that the IR's printer and its parser share. */
#include "base/text.h"
#include "jit/ir_text.h"

const enum detail operation_details[OPERATION_COUNT] = {
    [OP_LOAD_FIELD] = DETAIL_FIELD,
    [OP_STORE_FIELD] = DETAIL_FIELD,
    [OP_FIND_INTERFACE_METHOD] = DETAIL_METHOD,
    [OP_NEW_INSTANCE] = DETAIL_ALLOCATION,
    [OP_NEW_ARRAY] = DETAIL_ALLOCATION,
    [OP_BOX] = DETAIL_ALLOCATION,
    [OP_VIRTUAL_OBJECT] = DETAIL_ALLOCATION,
    [OP_CALL] = DETAIL_CALL,
    [OP_CALL_RUNTIME] = DETAIL_FUNCTION,
    [OP_PARAMETER] = DETAIL_NUMBER,
    [OP_COMPARE] = DETAIL_NUMBER,
    [OP_SCOPE_OPEN] = DETAIL_NUMBER,
    [OP_SCOPE_REWIND] = DETAIL_NUMBER,
    [OP_COUNT] = DETAIL_NUMBER,
    [OP_PROFILE_CLASS] = DETAIL_NUMBER,
    [OP_TRIAL_REQUEST] = DETAIL_NUMBER,
    [OP_COUNT_IF_NEWER] = DETAIL_NUMBER,
    [OP_COUNT_DOWN] = DETAIL_NUMBER,
    [OP_SELECT] = DETAIL_CONDITION,
    [OP_BRANCH] = DETAIL_CONDITION,
    [OP_GUARD] = DETAIL_CONDITION,
};

const char *const flag_names[FLAG_NAME_COUNT] = {
    "volatile", "immutable", "no_card", "no_local_check", "null_passes", "exact", "unwinds"};

static const char *const order_names[] = {"never", "<", "==", "<=", ">", "!=", ">=", "always"};

void print_condition(FILE *output, enum condition condition)
{
    fprintf(output, "%s%s%s", condition & IF_UNSIGNED ? "u" : "",
            order_names[condition % COUNT_OF(order_names)], condition & IF_UNORDERED ? "?" : "");
}

bool parse_condition(const char *word, enum condition *condition)
{
    bool is_unsigned = *word == 'u';
    for (unsigned order = 0; order < COUNT_OF(order_names); order++) {
        const char *rest = text_after(word + is_unsigned, order_names[order]);
        if (rest && (!*rest || strcmp(rest, "?") == 0)) {
            *condition = order | (is_unsigned ? IF_UNSIGNED : 0) | (*rest ? IF_UNORDERED : 0);
            return true;
        }
    }
    return false;
}

void glossary_add(struct glossary *glossary, enum term kind, const char *name, const void *meaning)
{
    if (glossary && !glossary_find(glossary, kind, name))
        VECTOR_PUSH(glossary->arena, &glossary->entries,
                    {kind, arena_format(glossary->arena, "%s", name), meaning});
}

const void *glossary_find(const struct glossary *glossary, enum term kind, const char *name)
{
    VECTOR_FOR_EACH(entry, &glossary->entries) {
        if (entry->kind == kind && strcmp(entry->name, name) == 0)
            return entry->meaning;
    }
    return NULL;
}
