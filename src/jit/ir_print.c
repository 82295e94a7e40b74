/* The IR as text, one node a line: `v7:int = add v3 #1`. Constants stand where they are used. */
#include "jit/method_record.h"
#include <inttypes.h>
#include <string.h>

static const char *const flag_names[] = {"volatile",    "immutable", "no_card", "no_local_check",
                                         "null_passes", "exact",     "unwinds"};

void print_method_name(FILE *output, const struct method *method)
{
    fprintf(output, "%s::%s", class_external_name(method->holder), method->name->text);
}

const char *position_text(struct arena *arena, const struct position *position)
{
    const struct class *holder = position->method->holder;
    const struct symbol *file = holder->file->source_file;
    int line = method_line_number(position->method, position->bci);
    if (file && line >= 0)
        return arena_format(arena, "%s:%d", file->text, line);
    return arena_format(arena, "%s::%s@%u", class_external_name(holder),
                        position->method->name->text, position->bci);
}

static void print_constant(FILE *output, const struct node *node)
{
    union value value = {.j = node->integer};
    switch (node->type) {
    case JAVA_REFERENCE:
        if (node->object)
            fprintf(output, "#object(%s)", class_external_name(node->facts.class));
        else
            fputs("#null", output);
        break;
    case JAVA_FLOAT:
        fprintf(output, "#%gf", value.f);
        break;
    case JAVA_DOUBLE:
        fprintf(output, "#%gd", value.d);
        break;
    default:
        fprintf(output, "#%" PRId64 "%s", node->integer, node->type == JAVA_LONG ? "L" : "");
    }
}

static void print_inputs(FILE *output, const struct node *node, uint32_t stamp);

static void print_use(FILE *output, struct node *node, uint32_t stamp)
{
    fputc(' ', output);
    if (!node) {
        fputc('_', output);
    } else if (is_constant(node)) {
        print_constant(output, node);
    } else if (!(node_effects(node) & FLOATS) || node->last_visit == stamp) {
        fprintf(output, "v%u", node->id);
    } else {
        node->last_visit = stamp;
        fprintf(output, "v%u=%s(", node->id, operations[node->operation].name);
        print_inputs(output, node, stamp);
        fputs(" )", output);
    }
}

static void print_inputs(FILE *output, const struct node *node, uint32_t stamp)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        print_use(output, node->inputs[i], stamp);
}

static void print_condition(FILE *output, enum condition condition)
{
    static const char *const names[] = {"never", "<", "==", "<=", ">", "!=", ">=", "always"};
    fprintf(output, " %s%s%s", condition & IF_UNSIGNED ? "u" : "", names[condition & 7],
            condition & IF_UNORDERED ? "?" : "");
}

static void print_details(FILE *output, const struct node *node)
{
    switch (node->operation) {
    case OP_LOAD_FIELD:
    case OP_STORE_FIELD:
        fprintf(output, " %s.%s", class_external_name(node->field->holder),
                node->field->name->text);
        break;
    case OP_NEW_INSTANCE:
    case OP_NEW_ARRAY:
    case OP_BOX:
        fprintf(output, " %s", class_external_name(node->allocation->class));
        break;
    case OP_CALL:
        if (node->call->method) {
            fputc(' ', output);
            print_method_name(output, node->call->method);
        }
        break;
    case OP_CALL_RUNTIME:
        fprintf(output, " %s", node->function->name);
        break;
    case OP_PARAMETER:
    case OP_SCOPE_OPEN:
    case OP_SCOPE_REWIND:
        fprintf(output, " %" PRId64, node->integer);
        break;
    case OP_SELECT:
    case OP_BRANCH:
    case OP_GUARD:
        print_condition(output, node->condition);
        break;
    default:
        if (node->memory_type)
            fprintf(output, " %s", java_types[node->memory_type].name);
    }
}

void ir_print_node(FILE *output, const struct node *node)
{
    if (node->type != JAVA_VOID)
        fprintf(output, "v%u:%s = ", node->id, java_types[node->type].name);
    fputs(operations[node->operation].name, output);
    print_details(output, node);
    print_inputs(output, node, visit_begin());
    for (size_t i = 0; i < COUNT_OF(flag_names); i++) {
        if (node->flags >> i & 1)
            fprintf(output, " %s", flag_names[i]);
    }
    if (node->operation == OP_GUARD || node->operation == OP_DEOPTIMIZE)
        fprintf(output, " \"%s\"", trap_name(node->trap));
}

static void print_blocks(FILE *output, const char *label, const block_list *blocks)
{
    if (blocks->count)
        fputs(label, output);
    VECTOR_FOR_EACH(block, blocks)
        fprintf(output, " b%u", (*block)->id);
}

/* A state is written out where it first appears, and by its number from then on. */
static void print_state(FILE *output, struct node *state, uint32_t stamp)
{
    for (; state; state = state->state) {
        fprintf(output, "  [s%u", state->id);
        if (state->last_visit == stamp) {
            fputc(']', output);
            return;
        }
        state->last_visit = stamp;
        fprintf(output, " %s@%u", state->position->method->name->text, state->position->bci);
        print_inputs(output, state, visit_begin());
        fputc(']', output);
    }
}

void ir_print(FILE *output, struct graph *graph)
{
    uint32_t stamp = visit_begin();
    FOR_EACH_BLOCK(block, graph) {
        fprintf(output, "b%u:", block->id);
        print_blocks(output, " from", &block->predecessors);
        fprintf(output, "  ; frequency %.3g, loop depth %u\n", block->frequency,
                block->loop ? block->loop->depth : 0);
        FOR_EACH_NODE(node, block) {
            fputs("    ", output);
            ir_print_node(output, node);
            if (node == block->last)
                print_blocks(output, " to", &block->successors);
            print_state(output, node->state, stamp);
            fputc('\n', output);
        }
    }
}
