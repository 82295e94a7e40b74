/* Prints the IR in the form that ir_text.h shows. Constants stand where they are used. States and
 * virtual objects are written out where they first appear, and by their numbers from then on. */
#include "jit/facts.h"
#include "jit/ir_text.h"
#include "jit/method_record.h"
#include <inttypes.h>

struct printer {
    FILE *output;
    uint32_t stamp;
    const struct method *method; /* The graph's, which states need not name. */
    struct glossary *glossary;
};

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

static void print_class(struct printer *printer, const char *prefix, const struct class *class)
{
    glossary_add(printer->glossary, TERM_CLASS, class_external_name(class), class);
    fprintf(printer->output, "%s%s", prefix, class_external_name(class));
}

/* With its descriptor if it is overloaded. */
static void print_method(struct printer *printer, const struct method *method)
{
    uint32_t namesakes = 0;
    for (uint32_t i = 0; i < method->holder->method_count; i++)
        namesakes += method->holder->methods[i].name == method->name;
    print_class(printer, " ", method->holder);
    fprintf(printer->output, "::%s%s", method->name->text,
            namesakes > 1 ? method->descriptor->text : "");
}

static void print_object(struct printer *printer, const struct node *node)
{
    SCRATCH_ARENA(arena);
    const char *name =
        arena_format(&arena, "object%u(%s)", node->id, class_external_name(node->facts.class));
    glossary_add(printer->glossary, TERM_OBJECT, name, node);
    fprintf(printer->output, "#%s", name);
}

static void print_constant(struct printer *printer, const struct node *node)
{
    union value value = {.j = node->integer};
    if (is_null_constant(node))
        fputs("#null", printer->output);
    else if (node->type == JAVA_REFERENCE)
        print_object(printer, node);
    else if (node->type == JAVA_FLOAT)
        fprintf(printer->output, "#%.9gf", value.f);
    else if (node->type == JAVA_DOUBLE)
        fprintf(printer->output, "#%.17gd", value.d);
    else
        fprintf(printer->output, "#%" PRId64 "%s", value.j, node->type == JAVA_LONG ? "L" : "");
}

static void print_allocation(struct printer *printer, const struct allocation *allocation)
{
    if (allocation->cache)
        glossary_add(printer->glossary, TERM_BOX, class_external_name(allocation->class),
                     allocation);
    print_class(printer, allocation->cache ? " cached:" : " ", allocation->class);
}

/* A computed target has its basic types in place of a name, as in (LI)V. */
static void print_callee(struct printer *printer, const struct call *call)
{
    if (call->method) {
        print_method(printer, call->method);
        return;
    }
    fputs(" (", printer->output);
    for (uint32_t i = 0; i < call->signature->parameter_count; i++)
        fputc(java_types[call->signature->parameters[i]].letter, printer->output);
    fprintf(printer->output, ")%c", java_types[call->signature->result].letter);
}

static void print_detail(struct printer *printer, const struct node *node)
{
    switch (operation_details[node->operation]) {
    case DETAIL_NONE:
        break;
    case DETAIL_FIELD:
        print_class(printer, " ", node->field->holder);
        fprintf(printer->output, ".%s", node->field->name->text);
        return;
    case DETAIL_METHOD:
        print_method(printer, node->method);
        break;
    case DETAIL_ALLOCATION:
        print_allocation(printer, node->allocation);
        break;
    case DETAIL_CALL:
        print_callee(printer, node->call);
        break;
    case DETAIL_FUNCTION:
        glossary_add(printer->glossary, TERM_FUNCTION, node->function->name, node->function);
        fprintf(printer->output, " %s", node->function->name);
        break;
    case DETAIL_NUMBER:
        fprintf(printer->output, " %" PRId64, node->integer);
        break;
    case DETAIL_CONDITION:
        fputc(' ', printer->output);
        print_condition(printer->output, node->condition);
        break;
    }
    if (node->memory_type)
        fprintf(printer->output, " %s", java_types[node->memory_type].name);
}

static void print_use(struct printer *printer, struct node *node)
{
    fputc(' ', printer->output);
    if (!node) {
        fputc('_', printer->output);
    } else if (is_constant(node)) {
        print_constant(printer, node);
    } else if (!(node_effects(node) & FLOATS) || node->last_visit == printer->stamp) {
        fprintf(printer->output, "v%u", node->id);
    } else {
        node->last_visit = printer->stamp;
        fprintf(printer->output, "( v%u = %s", node->id, operations[node->operation].name);
        print_detail(printer, node);
        for (uint32_t i = 0; i < node->input_count; i++)
            print_use(printer, node->inputs[i]);
        fputs(" )", printer->output);
    }
}

static void print_node(struct printer *printer, const struct node *node)
{
    if (node->type != JAVA_VOID)
        fprintf(printer->output, "v%u:%s = ", node->id, java_types[node->type].name);
    fputs(operations[node->operation].name, printer->output);
    print_detail(printer, node);
    for (uint32_t i = 0; i < node->input_count; i++)
        print_use(printer, node->inputs[i]);
    for (size_t i = 0; i < FLAG_NAME_COUNT; i++) {
        if (node->flags >> i & 1)
            fprintf(printer->output, " %s", flag_names[i]);
    }
}

void ir_print_node(FILE *output, const struct node *node)
{
    print_node(&(struct printer){output, .stamp = visit_begin()}, node);
}

static void print_facts(struct printer *printer, enum java_type type, struct facts facts)
{
    struct facts all = facts_unknown(type);
    if (is_integer_type(type) && (facts.low != all.low || facts.high != all.high))
        fprintf(printer->output, " range=%" PRId64 "..%" PRId64, facts.low, facts.high);
    if (type == JAVA_REFERENCE && facts.class)
        print_class(printer, facts.is_exact ? " exact_class=" : " class=", facts.class);
    if (type == JAVA_REFERENCE && facts.is_non_null)
        fputs(" non_null", printer->output);
}

static void print_attributes(struct printer *printer, const struct node *node)
{
    print_facts(printer, node->type, node->facts);
    if (node->operation == OP_GUARD || node->operation == OP_DEOPTIMIZE ||
        node_effects(node) & THROWS)
        fprintf(printer->output, " trap=\"%s\"", trap_name(node->trap));
    if (node->operation == OP_CALL && node->call->receiver_class)
        print_class(printer, " receiver=", node->call->receiver_class);
    if (operation_details[node->operation] == DETAIL_ALLOCATION && node->unzeroed_words)
        fprintf(printer->output, " unzeroed=%#x", node->unzeroed_words);
    for (uint32_t i = 0; node->operation == OP_SWITCH && i < node->cases->count; i++)
        fprintf(printer->output, " case=%d:%u", node->cases->entries[i].key,
                node->cases->entries[i].successor);
}

static void print_blocks(FILE *output, const char *label, const block_list *blocks)
{
    if (blocks->count)
        fputs(label, output);
    VECTOR_FOR_EACH(block, blocks)
        fprintf(output, " b%u", (*block)->id);
}

static void print_slots(struct printer *printer, const struct node *state)
{
    const uint32_t counts[] = {state->frame.local_count, state->frame.stack_depth,
                               state->frame.lock_count};
    for (uint32_t part = 0, slot = 0; part < COUNT_OF(counts); part++) {
        fputs(part ? " |" : "", printer->output);
        for (uint32_t i = 0; i < counts[part]; i++)
            print_use(printer, state->inputs[slot++]);
    }
}

static void print_state(struct printer *printer, struct node *state)
{
    for (; state; state = state->state) {
        fprintf(printer->output, "  [s%u", state->id);
        if (state->last_visit == printer->stamp) {
            fputs(" ]", printer->output);
            return;
        }
        state->last_visit = printer->stamp;
        if (state->position->method != printer->method)
            print_method(printer, state->position->method);
        fprintf(printer->output, " @%u%s", state->position->bci,
                state->frame.is_in_call ? " in_call" : "");
        print_slots(printer, state);
        fputs(" ]", printer->output);
    }
}

void ir_print_noting(FILE *output, struct graph *graph, struct glossary *glossary)
{
    struct printer printer = {output, visit_begin(), graph->method, glossary};
    FOR_EACH_BLOCK(block, graph) {
        fprintf(output, "b%u:", block->id);
        print_blocks(output, " from", &block->predecessors);
        if (block->predecessors.count && block->predecessors.items[0]->successors.count > 1)
            fprintf(output, " probability=%g", block->probability);
        fprintf(output, "  ; frequency %.3g, loop depth %u\n", block->frequency,
                block->loop ? block->loop->depth : 0);
        FOR_EACH_NODE(node, block) {
            fputs("    ", output);
            print_node(&printer, node);
            print_attributes(&printer, node);
            if (node == block->last)
                print_blocks(output, " to", &block->successors);
            print_state(&printer, node->state);
            fputc('\n', output);
        }
    }
}

void ir_print(FILE *output, struct graph *graph)
{
    ir_print_noting(output, graph, NULL);
}
