/* Making, keeping and wording the reasons of reasons.def. */
#include "jit/optimizing/escape/reason.h"
#include "vm/loader.h"

enum {
    MAX_PRESERVED_LENGTH = 4
};

static const struct {
    enum escape_state state;
    const char *phrase, *link;
} descriptions[] = {
#define REASON(constant, state, phrase, link) {state, phrase, link},
#include "jit/optimizing/escape/reasons.def"
#undef REASON
};

const char *escape_state_name(enum escape_state state)
{
    static const char *const names[] = {"ESCAPE_NONE", "ESCAPE_METHOD", "ESCAPE_METHOD_RETURN",
                                        "ESCAPE_GLOBAL"};
    return names[state];
}

enum escape_state reason_state(enum reason_kind kind)
{
    return descriptions[kind].state;
}

struct reason reason_at(enum reason_kind kind, const struct node *node)
{
    return (struct reason){.kind = kind,
                           .position = node->position,
                           .field = node->operation == OP_STORE_FIELD ? node->field : NULL,
                           .method = node->operation == OP_CALL ? node->call->method : NULL};
}

struct reason reason_of_store(const struct node *node)
{
    bool is_call = node->operation == OP_CALL && node->call->method;
    return reason_at(is_call ? REASON_STORED_BY_CALLEE : REASON_STORED_IN_OBJECT, node);
}

static const struct reason *preserve(struct loader *loader, const struct reason *reason, int room)
{
    if (!reason)
        return NULL;
    while (room == 1 && reason->cause)
        reason = reason->cause;
    struct {
        struct reason reason;
        struct position position;
    } *copy = loader_allocate(loader, sizeof(*copy));
    copy->reason = *reason;
    if (reason->position) {
        copy->position = (struct position){reason->position->method, reason->position->bci, NULL};
        copy->reason.position = &copy->position;
    }
    copy->reason.cause = preserve(loader, reason->cause, room - 1);
    return &copy->reason;
}

const struct reason *reason_preserve(struct loader *loader, const struct reason *reason)
{
    return preserve(loader, reason, MAX_PRESERVED_LENGTH);
}

static void print_subject(FILE *output, const struct reason *reason)
{
    if (reason->field) {
        fprintf(output, " %s.%s", class_external_name(reason->field->holder),
                reason->field->name->text);
    } else if (reason->method) {
        fputc(' ', output);
        print_method_name(output, reason->method);
    } else if (reason_can_name_element(reason->kind)) {
        fputs(" an element", output);
    }
}

void reason_print(FILE *output, const struct reason *reason)
{
    SCRATCH_ARENA(text);
    fputs(reason ? "it" : "only its fields are used", output);
    for (; reason; reason = reason->cause) {
        fprintf(output, " %s", reason->phrase ?: descriptions[reason->kind].phrase);
        print_subject(output, reason);
        if (reason->position)
            fprintf(output, " at %s", position_text(&text, reason->position));
        if (reason->cause)
            fputs(descriptions[reason->kind].link, output);
    }
}
