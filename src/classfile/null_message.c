/* Finds the instruction that pushed the null, and rebuilds its expression from the instructions
 * that pushed that one's operands.
 *
 * Programs compare these messages, so the analysis is as approximate as HotSpot's: it goes through
 * the code in order, and stops as soon as it comes to the failed instruction. */
#include "classfile/null_message.h"

#include "classfile/flow.h"
#include "classfile/stack_effect.h"

#include <string.h>

#define NO_SOURCE UINT32_MAX

enum {
    MAX_DETAIL = 5,   /* Of a chain of fields and arrays. */
    MAX_NESTING = 64, /* Of indices within indices; it bounds the recursion. */
    TRACKED_LOCALS = 64,
};

struct sources {
    uint32_t *stack; /* The bci that pushed each slot. Null while a block is unreached. */
    uint32_t depth;
    uint64_t written_locals;
};

/* What an instruction found when it ran. */
struct operands {
    uint32_t first, second; /* The sources of the lowest two slots that it takes. */
    uint64_t written_locals;
};

struct explanation {
    struct arena *arena;
    const struct flow *flow;
    const struct member_info *method;
    struct sources *block_sources;
    struct operands *operands; /* By bci. */
    bool reached_new_block;
};

static void run_instruction(struct explanation *explanation, const struct instruction *instruction,
                            struct sources *sources)
{
    if (opcode_is_shuffle(instruction->opcode)) {
        sources->depth =
            stack_shuffle(instruction->opcode, sources->stack, sources->depth, sizeof(uint32_t));
        return;
    }
    if (instruction->opcode == BYTECODE_CHECKCAST)
        return;
    struct stack_effect effect =
        instruction_stack_effect(&explanation->flow->file->pool, instruction);
    sources->depth -= effect.taken_slots;
    const uint32_t *taken = &sources->stack[sources->depth];
    explanation->operands[instruction->bci] =
        (struct operands){taken[0], taken[1], sources->written_locals};
    if (instruction_stores_local(instruction) && instruction->index < TRACKED_LOCALS)
        sources->written_locals |= (effect.taken_slots == 2 ? UINT64_C(3) : 1)
                                   << instruction->index;
    for (uint32_t i = 0; i < java_types[effect.result].slots; i++)
        sources->stack[sources->depth++] = instruction->bci;
}

static void merge_into(struct explanation *explanation, uint32_t block, struct sources from)
{
    struct sources *known = &explanation->block_sources[block];
    if (!known->stack) {
        *known = from;
        known->stack = ARENA_ARRAY(explanation->arena, uint32_t, from.depth + 1);
        memcpy(known->stack, from.stack, from.depth * sizeof(uint32_t));
        explanation->reached_new_block = true;
    }
    known->written_locals |= from.written_locals;
    for (uint32_t i = 0; i < from.depth; i++)
        if (known->stack[i] != from.stack[i])
            known->stack[i] = NO_SOURCE;
}

/* `stack` is room to work in. Returns whether it came to `goal`. */
static bool run_reached_blocks(struct explanation *explanation, uint32_t *stack, uint32_t goal)
{
    const struct flow *flow = explanation->flow;
    for (uint32_t index = 0; index < flow->block_count; index++) {
        const struct flow_block *block = &flow->blocks[index];
        struct sources sources = explanation->block_sources[index];
        if (!sources.stack)
            continue;
        sources.stack = memcpy(stack, sources.stack, sources.depth * sizeof(uint32_t));
        for (uint32_t bci = block->start; bci < block->end;) {
            struct instruction instruction = instruction_decode(flow->code->bytes, bci);
            run_instruction(explanation, &instruction, &sources);
            if (bci == goal)
                return true;
            bci = instruction.next;
        }
        for (uint32_t i = 0; i < block->successor_count; i++)
            merge_into(explanation, block->successors[i], sources);
    }
    return false;
}

static bool find_operands(struct explanation *explanation, uint32_t goal)
{
    const struct flow *flow = explanation->flow;
    struct arena *arena = explanation->arena;
    uint32_t *stack = ARENA_ARRAY(arena, uint32_t, flow->code->max_stack + 2);
    explanation->block_sources = ARENA_ARRAY(arena, struct sources, flow->block_count);
    explanation->operands = ARENA_ARRAY(arena, struct operands, flow->code->length);
    stack[0] = NO_SOURCE;
    merge_into(explanation, 0, (struct sources){stack, 0, 0});
    for (uint32_t i = 0; i < flow->code->handler_count; i++) {
        uint32_t block = flow->block_at[flow->code->handlers[i].handler];
        if (flow->blocks[block].is_reachable)
            merge_into(explanation, block, (struct sources){stack, 1, 0});
    }
    while (explanation->reached_new_block) {
        explanation->reached_new_block = false;
        if (run_reached_blocks(explanation, stack, goal))
            return true;
    }
    return false;
}

/* HotSpot shortens exactly Object and String as a holder, but as a parameter all that begin so. */
static const char *shorten(const char *name, bool by_prefix)
{
    static const char *const short_names[] = {"java.lang.Object", "java.lang.String"};
    for (size_t i = 0; i < COUNT_OF(short_names); i++)
        if (strncmp(name, short_names[i], strlen(short_names[i]) + !by_prefix) == 0)
            return name + strlen("java.lang.");
    return name;
}

static const char *describe_member(const struct explanation *explanation, uint32_t index)
{
    struct arena *arena = explanation->arena;
    const struct constant_pool *pool = &explanation->flow->file->pool;
    struct member_reference member = pool_member(pool, index);
    const struct symbol *holder = pool->values[member.class_index].symbol;
    const char *text = arena_format(
        arena, "%s.%s", shorten(describe_name(arena, holder->text, holder->length), false),
        member.name->text);
    if (pool->tags[index] == POOL_FIELD)
        return text;
    const char *parameters = "";
    for (const char *next = member.descriptor->text + 1; *next != ')'; next = descriptor_skip(next))
        parameters = arena_format(arena, "%s%s%s", parameters, *parameters ? ", " : "",
                                  shorten(describe_type(arena, next), true));
    return arena_format(arena, "%s(%s)", text, parameters);
}

static const char *describe_local(const struct explanation *explanation,
                                  const struct instruction *load, uint64_t written_locals)
{
    const struct flow *flow = explanation->flow;
    uint32_t slot = load->index;
    uint32_t bci = flow->code->original_bci ? flow->code->original_bci[load->bci] : load->bci;
    struct variable_search search = variable_search(flow->file, flow->code, false);
    for (struct local_variable variable; variable_search_next(&search, &variable);)
        if (variable.slot == slot && bci >= variable.start && bci <= variable.end)
            return flow->file->pool.values[variable.name_index].symbol->text;

    if (slot == 0 && !(explanation->method->access & ACCESS_STATIC) && !(written_locals & 1))
        return "this";
    if (slot < TRACKED_LOCALS && !(written_locals >> slot & 1)) {
        const struct signature *signature = signature_of(explanation->method->descriptor, false);
        uint32_t end = !(explanation->method->access & ACCESS_STATIC);
        for (uint32_t i = 0; i < signature->parameter_count; i++) {
            end += java_types[signature->parameters[i]].slots;
            if (slot < end)
                return arena_format(explanation->arena, "<parameter%u>", i + 1);
        }
    }
    return arena_format(explanation->arena, "<local%u>", slot);
}

static const char *field_name(const struct explanation *explanation, uint32_t index)
{
    return pool_member(&explanation->flow->file->pool, index).name->text;
}

/* The expression that `source` completes, as an operand of `user`. Null if it has no short form. */
static const char *describe_source(const struct explanation *explanation, uint32_t user,
                                   uint32_t source, unsigned detail, unsigned nesting)
{
    if (source == NO_SOURCE || detail == 0 || nesting > MAX_NESTING)
        return NULL;
    struct arena *arena = explanation->arena;
    struct instruction instruction = instruction_decode(explanation->flow->code->bytes, source);
    struct operands operands = explanation->operands[source];
    switch (instruction.opcode) {
    case BYTECODE_ILOAD:
    case BYTECODE_ALOAD:
        return describe_local(explanation, &instruction,
                              explanation->operands[user].written_locals);
    case BYTECODE_ACONST_NULL:
        return "null";
    case BYTECODE_SIPUSH:
        return arena_format(arena, "%d", instruction.value);
    case BYTECODE_IALOAD:
    case BYTECODE_AALOAD: {
        const char *array =
            describe_source(explanation, source, operands.first, detail - 1, nesting);
        const char *index =
            describe_source(explanation, source, operands.second, detail, nesting + 1);
        return arena_format(arena, "%s[%s]", array ? array : "<array>", index ? index : "...");
    }
    case BYTECODE_GETFIELD: {
        const char *holder =
            describe_source(explanation, source, operands.first, detail - 1, nesting);
        const char *name = field_name(explanation, instruction.index);
        return holder ? arena_format(arena, "%s.%s", holder, name) : name;
    }
    case BYTECODE_GETSTATIC:
    case BYTECODE_INVOKEVIRTUAL ... BYTECODE_INVOKEINTERFACE:
        return describe_member(explanation, instruction.index);
    default:
        return NULL;
    }
}

static const char *describe_action(const struct explanation *explanation,
                                   const struct instruction *instruction)
{
    static const char *const elements[] = {"int",    "long",         "float", "double",
                                           "object", "byte/boolean", "char",  "short"};
    struct arena *arena = explanation->arena;
    enum opcode opcode = instruction->opcode;
    switch (opcode) {
    case BYTECODE_IALOAD ... BYTECODE_SALOAD:
        return arena_format(arena, "load from %s array", elements[opcode - BYTECODE_IALOAD]);
    case BYTECODE_IASTORE ... BYTECODE_SASTORE:
        return arena_format(arena, "store to %s array", elements[opcode - BYTECODE_IASTORE]);
    case BYTECODE_ARRAYLENGTH:
        return "read the array length";
    case BYTECODE_ATHROW:
        return "throw exception";
    case BYTECODE_MONITORENTER:
        return "enter synchronized block";
    case BYTECODE_MONITOREXIT:
        return "exit synchronized block";
    case BYTECODE_GETFIELD:
    case BYTECODE_PUTFIELD:
        return arena_format(arena, "%s field \"%s\"",
                            opcode == BYTECODE_GETFIELD ? "read" : "assign",
                            field_name(explanation, instruction->index));
    case BYTECODE_INVOKEVIRTUAL:
    case BYTECODE_INVOKESPECIAL:
    case BYTECODE_INVOKEINTERFACE:
        if (pool_member(&explanation->flow->file->pool, instruction->index).name ==
            SYMBOL("<init>"))
            return NULL;
        return arena_format(arena, "invoke \"%s\"",
                            describe_member(explanation, instruction->index));
    default:
        return NULL;
    }
}

const char *null_pointer_message(struct arena *arena, const struct class_file *file,
                                 const struct member_info *method, const struct bytecode *code,
                                 uint32_t bci)
{
    struct explanation explanation = {
        .arena = arena, .flow = flow_analyze(arena, file, code, NULL), .method = method};
    struct instruction failed = instruction_decode(code->bytes, bci);
    const char *action = describe_action(&explanation, &failed);
    if (!action || !find_operands(&explanation, bci))
        return NULL;
    uint32_t source = explanation.operands[bci].first;
    const char *cause = describe_source(&explanation, bci, source, MAX_DETAIL, 0);
    if (!cause)
        return arena_format(arena, "Cannot %s", action);
    bool is_call = code->bytes[source] >= BYTECODE_INVOKEVIRTUAL;
    return arena_format(arena, "Cannot %s because %s\"%s\" is null", action,
                        is_call ? "the return value of " : "", cause);
}
