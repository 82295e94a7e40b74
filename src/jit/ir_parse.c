/* Parses the IR text that ir_text.h shows, a line at a time. White space separates all words.
 *
 * A value that is used before its definition is a placeholder, which the definition replaces. What
 * is well formed but breaks an invariant is let through, for the verifier to find. */
#include "base/text.h"
#include "jit/emitter/emitter.h"
#include "jit/ir_text.h"
#include "jit/method_record.h"
#include "vm/loader.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

/* A value, state or block. */
struct named {
    const char *name;
    uint32_t line; /* Of its definition, or until then of its first use. */
    bool is_defined;
    struct node *node;
    struct block *block;
    block_list stated_predecessors;
    bool has_probability;
};

struct reader {
    struct graph *graph;
    struct arena *arena;
    const struct glossary *glossary;
    struct hash_table by_name;
    VECTOR(struct named *) names;
    struct block *block;
    uint32_t line;
    word_list words;
    uint32_t next;
};

#define FAIL(reader, format, ...)                             \
    bail_out((reader)->graph->compilation, BAILOUT_PERMANENT, \
             arena_format((reader)->arena, "line %u: " format, (reader)->line, ##__VA_ARGS__))

/* Words. */

/* Empty at the end of the line, or at a comment. */
static const char *peek(const struct reader *reader)
{
    const char *word = reader->next < reader->words.count ? reader->words.items[reader->next] : "";
    return *word == ';' ? "" : word;
}

static const char *take(struct reader *reader, const char *expected)
{
    if (!*peek(reader))
        FAIL(reader, "expected %s before the end of the line", expected);
    return reader->words.items[reader->next++];
}

/* Takes the next word if it starts so, and returns the rest of it. */
static const char *take_prefixed(struct reader *reader, const char *prefix)
{
    const char *rest = text_after(peek(reader), prefix);
    reader->next += rest != NULL;
    return rest;
}

static bool take_if(struct reader *reader, const char *word)
{
    return strcmp(peek(reader), word) == 0 && take_prefixed(reader, word);
}

static void expect(struct reader *reader, const char *word)
{
    if (!take_if(reader, word))
        FAIL(reader, "expected %s but found %s", word, take(reader, word));
}

/* Returns what precedes the last `separator`, and leaves `word` at what follows it. */
static const char *split(struct reader *reader, const char **word, const char *separator)
{
    const char *start = *word, *last = NULL;
    for (const char *found = start; (found = strstr(found, separator)); found++)
        last = found;
    if (!last)
        FAIL(reader, "expected %s in %s", separator, start);
    *word = last + strlen(separator);
    return text_copy(reader->arena, start, (size_t)(last - start));
}

static int64_t number_in(struct reader *reader, const char *word, int64_t low, int64_t high)
{
    char *end;
    errno = 0;
    int64_t number = strtoll(word, &end, 0);
    if (end == word || *end || errno || number < low || number > high)
        FAIL(reader, "%s is not a number from %ld to %ld", word, low, high);
    return number;
}

static int64_t number_of_type(struct reader *reader, const char *word, enum java_type type)
{
    return number_in(reader, word, facts_unknown(type).low, facts_unknown(type).high);
}

static double real_number(struct reader *reader, const char *word)
{
    char *end;
    double number = strtod(word, &end);
    if (end == word || *end)
        FAIL(reader, "%s is not a number", word);
    return number;
}

/* JAVA_VOID if there is none. */
static enum java_type type_named(const char *word)
{
    enum java_type type = JAVA_TYPE_COUNT - 1;
    while (type && (!java_types[type].name || strcmp(word, java_types[type].name) != 0))
        type--;
    return type;
}

/* Classes and their members. */

static const void *look_up(struct reader *reader, enum term kind, const char *name)
{
    const void *meaning = glossary_find(reader->glossary, kind, name);
    if (!meaning)
        FAIL(reader, "only a graph that was just printed can mention %s", name);
    return meaning;
}

static struct class *class_named(struct reader *reader, const char *name)
{
    struct class *class = (struct class *)glossary_find(reader->glossary, TERM_CLASS, name);
    if (class)
        return class;
    struct thread *thread = reader->graph->compilation->thread;
    char *internal = text_replace(arena_format(reader->arena, "%s", name), '.', '/');
    class = class_load(thread, reader->graph->method->holder->loader, symbol_of(internal));
    if (!class || !class_link(thread, class)) {
        thread->exception = NULL;
        FAIL(reader, "cannot load the class %s", name);
    }
    return class;
}

static struct field *field_named(struct reader *reader, const char *name)
{
    struct class *class = class_named(reader, split(reader, &name, "."));
    for (uint32_t i = 0; i < class->field_count; i++) {
        if (strcmp(class->fields[i].name->text, name) == 0)
            return &class->fields[i];
    }
    FAIL(reader, "%s declares no field %s", class_external_name(class), name);
}

static struct method *method_named(struct reader *reader, const char *name)
{
    struct class *class = class_named(reader, split(reader, &name, "::"));
    for (struct method *each = class->methods; each < class->methods + class->method_count;
         each++) {
        const char *rest = text_after(name, each->name->text);
        if (rest && (!*rest || strcmp(rest, each->descriptor->text) == 0))
            return each;
    }
    FAIL(reader, "%s declares no method %s", class_external_name(class), name);
}

static const struct position *position_at(struct reader *reader, struct method *method,
                                          uint32_t bci, const struct position *caller)
{
    struct position position = {method, bci, caller};
    return arena_copy(reader->arena, &position, sizeof(position));
}

static struct allocation *allocation_named(struct reader *reader, const char *word)
{
    const char *box = text_after(word, "cached:");
    if (box)
        return (struct allocation *)look_up(reader, TERM_BOX, box);
    struct allocation *allocation = ARENA_NEW(reader->arena, struct allocation);
    allocation->class = class_named(reader, word);
    allocation->position = position_at(reader, reader->graph->method, 0, NULL);
    allocation_list_fields(reader->graph, allocation);
    return allocation;
}

static enum java_type type_lettered(struct reader *reader, char letter)
{
    for (unsigned type = 0; type < JAVA_TYPE_COUNT; type++) {
        if (letter && java_types[type].letter == letter)
            return type;
    }
    FAIL(reader, "a signature is like (LI)V");
}

static struct call *call_named(struct reader *reader, const char *word)
{
    struct call *call = ARENA_NEW(reader->arena, struct call);
    if (*word != '(') {
        call->method = method_named(reader, word);
        call->signature = call->method->signature;
        return call;
    }
    struct signature *signature = arena_allocate(reader->arena, sizeof(*signature) + strlen(word));
    for (word++; *word != ')'; word++) {
        enum java_type type = type_lettered(reader, *word);
        signature->parameters[signature->parameter_count++] = type;
        signature->slot_count += java_types[type].slots;
    }
    signature->result = type_lettered(reader, word[1]);
    call->signature = signature;
    return call;
}

/* Names and values. */

static bool is_name(const char *word, char initial)
{
    return word[0] == initial && isdigit((unsigned char)word[1]);
}

static bool has_name(const void *item, const void *name)
{
    return strcmp(((const struct named *)item)->name, name) == 0;
}

static struct named *mention(struct reader *reader, const char *name, char initial)
{
    if (!is_name(name, initial))
        FAIL(reader, "expected a name like %c1 but found %s", initial, name);
    uint32_t hash = symbol_of(name)->hash;
    struct named *named = hash_table_find(&reader->by_name, hash, name, has_name);
    if (named)
        return named;
    named = arena_copy(reader->arena, &(struct named){name, .line = reader->line}, sizeof(*named));
    if (initial == 'b')
        named->block = reader->block ? block_create(reader->graph) : reader->graph->entry;
    else
        named->node = node_create(reader->graph, OP_PHI, JAVA_VOID, 0);
    hash_table_add(&reader->by_name, hash, named);
    VECTOR_PUSH(reader->arena, &reader->names, named);
    return named;
}

static struct named *define(struct reader *reader, const char *name, char initial,
                            struct node *node)
{
    struct named *named = mention(reader, name, initial);
    if (named->is_defined)
        FAIL(reader, "%s is already defined on line %u", name, named->line);
    named->is_defined = true;
    named->line = reader->line;
    if (node)
        named->node = named->node->replacement = node;
    return named;
}

static struct node *constant_named(struct reader *reader, const char *word)
{
    struct graph *graph = reader->graph;
    const char *class = text_after(word, "class(");
    if (class)
        return class_constant(graph, class_named(reader, split(reader, &class, ")")));
    if (strcmp(word, "null") == 0)
        return root_constant(graph, NULL);
    if (text_after(word, "object")) {
        const struct node *printed = look_up(reader, TERM_OBJECT, word);
        struct node *constant = root_constant(graph, printed->object);
        constant->facts = printed->facts;
        return constant;
    }
    size_t length = strlen(word) - (*word != '\0');
    const char *digits = text_copy(reader->arena, word, length);
    switch (word[length]) {
    case 'L':
        return long_constant(graph, number_of_type(reader, digits, JAVA_LONG));
    case 'f':
        return constant_of(graph, JAVA_FLOAT,
                           (union value){.f = (float)real_number(reader, digits)}.i);
    case 'd':
        return constant_of(graph, JAVA_DOUBLE, (union value){.d = real_number(reader, digits)}.j);
    default:
        return constant_of(graph, JAVA_INT, number_of_type(reader, word, JAVA_INT));
    }
}

/* Nodes. */

static void read_detail(struct reader *reader, struct node *node)
{
    enum detail detail = operation_details[node->operation];
    const char *word = detail ? take(reader, "the operation's detail") : NULL;
    switch (detail) {
    case DETAIL_NONE:
        break;
    case DETAIL_FIELD:
        node->field = field_named(reader, word);
        node->memory_type = node->field->type;
        return;
    case DETAIL_METHOD:
        node->method = method_named(reader, word);
        break;
    case DETAIL_ALLOCATION:
        node->allocation = allocation_named(reader, word);
        break;
    case DETAIL_CALL:
        node->call = call_named(reader, word);
        break;
    case DETAIL_FUNCTION:
        node->function = look_up(reader, TERM_FUNCTION, word);
        break;
    case DETAIL_NUMBER:
        node->integer = number_of_type(reader, word, JAVA_LONG);
        break;
    case DETAIL_CONDITION:
        if (!parse_condition(word, &node->condition))
            FAIL(reader, "%s is not a condition", word);
        break;
    }
    node->memory_type = type_named(peek(reader));
    reader->next += node->memory_type != JAVA_VOID;
}

static struct node *read_operation(struct reader *reader, const char *name, enum java_type type);

/* Returns how many there were. */
static uint16_t read_inputs(struct reader *reader, struct node *node)
{
    for (uint16_t count = 0;; count++) {
        struct node *input = NULL;
        const char *constant = take_prefixed(reader, "#");
        if (constant) {
            input = constant_named(reader, constant);
        } else if (is_name(peek(reader), 'v')) {
            input = mention(reader, take(reader, "a value"), 'v')->node;
        } else if (take_if(reader, "(")) {
            input = read_operation(reader, take(reader, "a value"), JAVA_REFERENCE);
            expect(reader, ")");
        } else if (!take_if(reader, "_")) {
            return count;
        }
        node_add_input(reader->graph, node, input);
    }
}

/* From the equals sign, or if `name` is null from the operation, to the last input. */
static struct node *read_operation(struct reader *reader, const char *name, enum java_type type)
{
    if (name)
        expect(reader, "=");
    const char *word = take(reader, "an operation");
    enum operation operation = OP_VIRTUAL_OBJECT; /* Constants and states have their own forms. */
    while (strcmp(word, operations[operation].name) != 0) {
        if (++operation == OPERATION_COUNT)
            FAIL(reader, "%s is not an operation", word);
    }
    struct node *node = node_create(reader->graph, operation, type, 0);
    if (name)
        define(reader, name, 'v', node);
    read_detail(reader, node);
    read_inputs(reader, node);
    return node;
}

static enum trap trap_named(struct reader *reader, const char *name)
{
    for (unsigned trap = 0; trap < TRAP_COUNT; trap++) {
        if (strcmp(name, trap_name(trap)) == 0)
            return trap;
    }
    FAIL(reader, "%s is not a trap", name);
}

static bool read_flag(struct reader *reader, struct node *node)
{
    for (size_t i = 0; i < FLAG_NAME_COUNT; i++) {
        if (take_if(reader, flag_names[i])) {
            node->flags |= 1 << i;
            return true;
        }
    }
    return false;
}

static bool read_fact(struct reader *reader, struct node *node)
{
    const char *rest = is_integer_type(node->type) ? take_prefixed(reader, "range=") : NULL;
    if (rest) {
        node->facts.low = number_of_type(reader, split(reader, &rest, ".."), node->type);
        node->facts.high = number_of_type(reader, rest, node->type);
        return true;
    }
    if (node->type != JAVA_REFERENCE)
        return false;
    if (take_if(reader, "non_null"))
        return node->facts.is_non_null = true;
    const char *exact = take_prefixed(reader, "exact_class=");
    rest = exact ?: take_prefixed(reader, "class=");
    if (rest) {
        node->facts.class = class_named(reader, rest);
        node->facts.is_exact = exact;
    }
    return rest;
}

static bool read_attribute(struct reader *reader, struct node *node)
{
    const char *rest;
    if ((rest = take_prefixed(reader, "trap=")))
        node->trap = trap_named(reader, rest);
    else if ((rest = take_prefixed(reader, "unzeroed=")))
        node->unzeroed_words = (uint32_t)number_in(reader, rest, 0, UINT32_MAX);
    else if (node->operation == OP_CALL && (rest = take_prefixed(reader, "receiver=")))
        ((struct call *)node->call)->receiver_class = class_named(reader, rest);
    return rest || read_flag(reader, node) || read_fact(reader, node);
}

static const struct switch_cases *read_cases(struct reader *reader)
{
    struct switch_cases *cases = arena_allocate(
        reader->arena, sizeof(*cases) + reader->words.count * sizeof(struct switch_entry));
    for (const char *rest; (rest = take_prefixed(reader, "case="));) {
        struct switch_entry *entry = &cases->entries[cases->count++];
        entry->key = (int32_t)number_of_type(reader, split(reader, &rest, ":"), JAVA_INT);
        entry->successor = (uint32_t)number_in(reader, rest, 0, INT32_MAX);
    }
    return cases;
}

/* A state and those of its callers, or null. */
static struct node *read_state(struct reader *reader)
{
    const char *name = take_prefixed(reader, "[");
    if (!name)
        return NULL;
    if (take_if(reader, "]")) {
        const struct named *named = mention(reader, name, 's');
        if (!named->is_defined)
            FAIL(reader, "%s is not defined above", name);
        return named->node;
    }
    struct node *state = node_create(reader->graph, OP_FRAME_STATE, JAVA_VOID, 0);
    struct method *method = *peek(reader) == '@' ? reader->graph->method
                                                 : method_named(reader, take(reader, "a method"));
    const char *bci = take_prefixed(reader, "@");
    if (!bci || !method->code)
        FAIL(reader, "a state needs a method with bytecode, and an index like @0");
    uint32_t index = (uint32_t)number_in(reader, bci, 0, method->code->length - 1);
    state->frame.is_in_call = take_if(reader, "in_call");
    state->frame.local_count = read_inputs(reader, state);
    state->frame.stack_depth = take_if(reader, "|") ? read_inputs(reader, state) : 0;
    state->frame.lock_count = take_if(reader, "|") ? read_inputs(reader, state) : 0;
    expect(reader, "]");
    state->state = read_state(reader);
    state->position =
        position_at(reader, method, index, state->state ? state->state->position : NULL);
    return define(reader, name, 's', state)->node;
}

static block_list read_blocks(struct reader *reader, const char *label)
{
    block_list blocks = {0};
    for (bool is_listed = take_if(reader, label); is_listed && is_name(peek(reader), 'b');)
        VECTOR_PUSH(reader->arena, &blocks, mention(reader, take(reader, "a block"), 'b')->block);
    return blocks;
}

static void read_node(struct reader *reader)
{
    const char *name = NULL;
    enum java_type type = JAVA_VOID;
    if (!reader->block)
        FAIL(reader, "expected a label like b0: but found %s", peek(reader));
    if (is_name(peek(reader), 'v')) {
        const char *word = take(reader, "a value");
        name = split(reader, &word, ":");
        type = type_named(word);
        if (!type || type != java_types[type].on_stack)
            FAIL(reader, "%s is not the type of a value", word);
    }
    struct node *node = read_operation(reader, name, type);
    while (read_attribute(reader, node))
        continue;
    if (node->operation == OP_SWITCH)
        node->cases = read_cases(reader);
    block_list successors = read_blocks(reader, "to");
    VECTOR_FOR_EACH(successor, &successors) {
        if (*successor == reader->graph->entry)
            FAIL(reader, "nothing may jump to the first block");
        block_link(reader->graph, reader->block, *successor);
    }
    node->state = read_state(reader);
    node->position =
        node->state ? node->state->position : position_at(reader, reader->graph->method, 0, NULL);
    node_append(reader->block, node);
}

/* Blocks. */

static void read_label(struct reader *reader)
{
    const char *word = take(reader, "a label");
    struct named *named = define(reader, split(reader, &word, ":"), 'b', NULL);
    if (*word)
        FAIL(reader, "unexpected %s", word);
    reader->block = named->block;
    named->stated_predecessors = read_blocks(reader, "from");
    const char *probability = take_prefixed(reader, "probability=");
    named->has_probability = probability;
    if (probability)
        named->block->probability = (float)real_number(reader, probability);
}

static uint32_t occurrences(const block_list *blocks, const struct block *block)
{
    uint32_t count = 0;
    VECTOR_FOR_EACH(each, blocks)
        count += *each == block;
    return count;
}

/* Without `from`, the predecessors are in the order of their jumps. */
static void finish_block(struct reader *reader, const struct named *named)
{
    struct block *block = named->block;
    const block_list *stated = &named->stated_predecessors, *actual = &block->predecessors;
    VECTOR_FOR_EACH(each, stated) {
        if (stated->count != actual->count ||
            occurrences(stated, *each) != occurrences(actual, *each))
            FAIL(reader, "these are not the blocks that jump to %s", named->name);
    }
    if (!actual->count && block != reader->graph->entry)
        FAIL(reader, "nothing jumps to %s", named->name);
    if (stated->count)
        block->predecessors = *stated;
    if (!named->has_probability && actual->count)
        block->probability = 1 / (float)actual->items[0]->successors.count;
}

static void read_line(struct reader *reader, const char *line)
{
    reader->line++;
    reader->words.count = reader->next = 0;
    if (line[strspn(line, " \t")] == ';')
        return;
    if (!text_split_words(reader->arena, line, &reader->words))
        FAIL(reader, "a quote is not closed");
    if (is_name(peek(reader), 'b'))
        read_label(reader);
    else if (*peek(reader))
        read_node(reader);
    if (*peek(reader))
        FAIL(reader, "unexpected %s", peek(reader));
}

struct graph *ir_parse(struct compilation *compilation, const char *text,
                       const struct glossary *glossary)
{
    struct graph *graph = graph_create(compilation, compilation->method);
    struct reader reader = {graph, graph->arena, glossary, .by_name.arena = graph->arena};
    text = text_after(text, "\xef\xbb\xbf") ?: text;
    for (char *rest = text_copy(graph->arena, text, strlen(text)); rest;)
        read_line(&reader, strsep(&rest, "\n"));
    if (!reader.block)
        FAIL(&reader, "there is no block");
    VECTOR_FOR_EACH(each, &reader.names) {
        reader.line = (*each)->line;
        if (!(*each)->is_defined)
            FAIL(&reader, "%s is never defined", (*each)->name);
        if ((*each)->block)
            finish_block(&reader, *each);
    }
    graph_order(graph);
    graph_apply_replacements(graph);
    return graph;
}
