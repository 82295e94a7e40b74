/* Translates verified bytecode to steps, in one pass and a fix-up of the branches. It loads and
 * resolves nothing. Threads that race each make a copy, and one is kept. */
#include "vm/interpreter/interpreted_frame.h"
#include "vm/loader.h"
#include "vm/well_known.h"
#include <stdlib.h>
#include <string.h>

/* A return takes the most: narrowing, unlocking and the return itself. */
enum {
    MAX_STEPS_PER_BYTE = 3
};

struct translation {
    struct method *method;
    bool uses_locks;
    uint32_t count, branch_count;
    step_word *steps;
    uint32_t *bcis;       /* For each step. */
    uint32_t *first_step; /* For each bci. */
    uint32_t *branches;   /* The steps whose value is still a bci. */
    uint32_t bci;         /* Of the instruction in hand. */
};

/* Bytecodes that are one step, with `index` or the branch target as its value. Any that has no
 * entry here and no case in translate_instruction names a pool entry, and gets STEP_RESOLVE. */
static const enum step_kind plain_steps[BYTECODE_COUNT] = {
#define STEP(name)
#define BYTECODE_STEP(name) [BYTECODE_##name] = STEP_##name,
#include "vm/interpreter/steps.def"
    [BYTECODE_ACONST_NULL] = STEP_CONSTANT, [BYTECODE_ILOAD] = STEP_LOAD,
    [BYTECODE_FLOAD] = STEP_LOAD,           [BYTECODE_ALOAD] = STEP_LOAD,
    [BYTECODE_LLOAD] = STEP_LOAD_WIDE,      [BYTECODE_DLOAD] = STEP_LOAD_WIDE,
    [BYTECODE_ISTORE] = STEP_STORE,         [BYTECODE_FSTORE] = STEP_STORE,
    [BYTECODE_ASTORE] = STEP_STORE,         [BYTECODE_LSTORE] = STEP_STORE_WIDE,
    [BYTECODE_DSTORE] = STEP_STORE_WIDE,    [BYTECODE_FALOAD] = STEP_IALOAD,
    [BYTECODE_DALOAD] = STEP_LALOAD,        [BYTECODE_FASTORE] = STEP_IASTORE,
    [BYTECODE_DASTORE] = STEP_LASTORE,      [BYTECODE_CASTORE] = STEP_SASTORE,
};

static const struct {
    enum step_kind narrowing, kind;
} returns[JAVA_TYPE_COUNT] = {
    [JAVA_VOID] = {.kind = STEP_RETURN},          [JAVA_BOOLEAN] = {.kind = STEP_RETURN_BOOLEAN},
    [JAVA_BYTE] = {STEP_I2B, STEP_RETURN_VALUE},  [JAVA_CHAR] = {STEP_I2C, STEP_RETURN_VALUE},
    [JAVA_SHORT] = {STEP_I2S, STEP_RETURN_VALUE}, [JAVA_INT] = {.kind = STEP_RETURN_VALUE},
    [JAVA_FLOAT] = {.kind = STEP_RETURN_VALUE},   [JAVA_REFERENCE] = {.kind = STEP_RETURN_VALUE},
    [JAVA_LONG] = {.kind = STEP_RETURN_WIDE},     [JAVA_DOUBLE] = {.kind = STEP_RETURN_WIDE},
};

/* By opcode, once seen. Half of all instructions have no operand, and so need no decoding. */
static _Atomic step_word one_byte_steps[BYTECODE_COUNT];

static void emit(struct translation *translation, step_word step)
{
    translation->bcis[translation->count] = translation->bci;
    translation->steps[translation->count++] = step;
}

static void emit_branch(struct translation *translation, enum step_kind kind, uint32_t target)
{
    translation->branches[translation->branch_count++] = translation->count;
    emit(translation, step_make(kind, 0, (int32_t)target));
}

static void emit_switch(struct translation *translation, const struct instruction *instruction)
{
    uint32_t count = instruction->case_count;
    bool is_table = instruction->opcode == BYTECODE_TABLESWITCH;
    emit(translation,
         is_table ? step_make(STEP_TABLE_SWITCH, count, instruction_case(instruction, 0).key)
                  : step_make(STEP_LOOKUP_SWITCH, count, 0));
    for (uint32_t i = 0; i < count; i++)
        emit_branch(translation, STEP_GOTO, instruction_case(instruction, i).target);
    emit_branch(translation, STEP_GOTO, instruction->target);
    for (uint32_t i = 0; i < count && !is_table; i++)
        emit(translation, step_make(STEP_CONSTANT, 0, instruction_case(instruction, i).key));
}

static void emit_return(struct translation *translation)
{
    const struct method *method = translation->method;
    enum java_type result = method->signature->result;
    if (returns[result].narrowing)
        emit(translation, returns[result].narrowing);
    if (translation->uses_locks)
        emit(translation, STEP_UNLOCK_METHOD);
    else if (method_is_object_constructor(method))
        emit(translation, STEP_REGISTER_FINALIZER);
    emit(translation, returns[result].kind);
}

static step_word pool_constant_step(const struct constant_pool *pool, uint32_t index)
{
    switch (pool->tags[index]) {
    case POOL_INTEGER:
    case POOL_FLOAT:
        return step_make(STEP_CONSTANT, 0, pool->values[index].int_value);
    case POOL_LONG:
    case POOL_DOUBLE:
        return step_make_pointer(STEP_WIDE_CONSTANT, 0, &pool->values[index]);
    default:
        return STEP_RESOLVE;
    }
}

static step_word single_step(const struct method *method, const struct instruction *instruction)
{
    static const int64_t longs[] = {0, 1};
    static const double doubles[] = {0, 1};
    int32_t value = instruction->value;
    switch (instruction->opcode) {
    case BYTECODE_SIPUSH:
        return step_make(STEP_CONSTANT, 0, value);
    case BYTECODE_FCONST_0:
        return step_make(STEP_CONSTANT, 0, (union value){.f = (float)value}.i);
    case BYTECODE_LCONST_0:
        return step_make_pointer(STEP_WIDE_CONSTANT, 0, &longs[value]);
    case BYTECODE_DCONST_0:
        return step_make_pointer(STEP_WIDE_CONSTANT, 0, &doubles[value]);
    case BYTECODE_LDC:
        return pool_constant_step(&method->holder->file->pool, instruction->index);
    case BYTECODE_IINC:
        return step_make(STEP_INCREMENT, instruction->index, value);
    case BYTECODE_NEWARRAY:
        return step_make_address(STEP_NEW_ARRAY, 0, primitive_array_classes[instruction->index]);
    default:
        return step_make(plain_steps[instruction->opcode], 0, (int32_t)instruction->index);
    }
}

static void emit_single(struct translation *translation, const struct instruction *instruction)
{
    step_word step = single_step(translation->method, instruction);
    if (instruction->next == instruction->bci + 1)
        one_byte_steps[translation->method->code->bytes[instruction->bci]] = step;
    emit(translation, step);
}

static void translate_instruction(struct translation *translation,
                                  const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    if (opcode == BYTECODE_TABLESWITCH || opcode == BYTECODE_LOOKUPSWITCH)
        emit_switch(translation, instruction);
    else if (opcode >= BYTECODE_IRETURN && opcode <= BYTECODE_RETURN)
        emit_return(translation);
    else if (bytecode_descriptions[opcode].flags & BYTECODE_BRANCHES)
        emit_branch(translation, plain_steps[opcode], instruction->target);
    else
        emit_single(translation, instruction);
}

static void translate_instructions(struct translation *translation)
{
    const struct bytecode *code = translation->method->code;
    if (translation->method->access & ACCESS_SYNCHRONIZED)
        emit(translation, STEP_LOCK_METHOD);
    while (translation->bci < code->length) {
        translation->first_step[translation->bci] = translation->count;
        step_word known = one_byte_steps[code->bytes[translation->bci]];
        if (known) {
            emit(translation, known);
            translation->bci++;
            continue;
        }
        struct instruction instruction = instruction_decode(code->bytes, translation->bci);
        translate_instruction(translation, &instruction);
        translation->bci = instruction.next;
    }
}

static void aim_branches(struct translation *translation)
{
    for (uint32_t i = 0; i < translation->branch_count; i++) {
        uint32_t from = translation->branches[i];
        step_word *branch = &translation->steps[from];
        uint32_t to = translation->first_step[STEP_VALUE(*branch)];
        *branch = step_make(STEP_KIND(*branch), 0, (int32_t)(to - from));
    }
}

step_word step_fuse(step_word first, step_word second)
{
    static const enum step_kind pairs[][STEP_KIND_COUNT] = {
#define STEP(name)
#define FUSED_STEP(one, two) [STEP_##one][STEP_##two] = STEP_##one##_THEN_##two,
#include "vm/interpreter/steps.def"
    };
    uint8_t kind = STEP_KIND(first);
    enum step_kind fused = kind < COUNT_OF(pairs) ? pairs[kind][STEP_KIND(second)] : 0;
    return fused ? first - kind + fused : first;
}

/* From the end, so that a load pairs with its use rather than with the load before it. */
static void fuse_pairs(struct translation *translation)
{
    step_word *steps = translation->steps;
    for (uint32_t i = translation->count - 1; i > 0; i--)
        steps[i - 1] = step_fuse(steps[i - 1], steps[i]);
}

static bool runs_once(const struct method *method)
{
    return method->name == SYMBOL("<clinit>");
}

static struct step_code *pack(const struct translation *translation)
{
    const struct method *method = translation->method;
    size_t count = translation->count;
    size_t size = sizeof(struct step_code) + count * (sizeof(step_word) + sizeof(uint16_t));
    struct step_code *code =
        runs_once(method) ? allocate_zeroed(size) : loader_allocate(method->holder->loader, size);
    code->local_count = method->code->max_locals;
    code->frame_slots =
        code->local_count + FRAME_HEADER_SLOTS + method->code->max_stack + FRAME_SPARE_SLOTS;
    code->step_count = translation->count;
    memcpy(code->steps, translation->steps, count * sizeof(step_word));
    code->bcis = (uint16_t *)(code->steps + count);
    for (size_t i = 0; i < count; i++)
        code->bcis[i] = (uint16_t)translation->bcis[i];
    return code;
}

bool method_is_object_constructor(const struct method *method)
{
    return method->holder == known_classes[KNOWN_object] && method->name == SYMBOL("<init>");
}

struct step_code *steps_translate(struct method *method)
{
    const struct bytecode *bytecode = method->code;
    size_t capacity = (size_t)bytecode->length * MAX_STEPS_PER_BYTE + 1;
    struct translation translation = {
        .method = method,
        /* An operand may look like monitorenter, which only costs a step at each return. */
        .uses_locks = method->access & ACCESS_SYNCHRONIZED ||
                      memchr(bytecode->bytes, BYTECODE_MONITORENTER, bytecode->length),
        .steps = reallocate(NULL, capacity * (sizeof(step_word) + 3 * sizeof(uint32_t))),
    };
    translation.bcis = (uint32_t *)(translation.steps + capacity);
    translation.first_step = translation.bcis + capacity;
    translation.branches = translation.first_step + capacity;
    translate_instructions(&translation);
    aim_branches(&translation);
    fuse_pairs(&translation);
    struct step_code *code = pack(&translation);
    free(translation.steps);

    void *winner = NULL;
    return atomic_compare_exchange_strong(&method->interpreter_data, &winner, code) ? code : winner;
}

void interpreter_forget_initializer(struct method *initializer)
{
    free(atomic_exchange(&initializer->interpreter_data, NULL));
}

step_word *step_at(struct method *method, uint32_t bci)
{
    struct step_code *code = steps_of(method);
    uint32_t low = STEP_KIND(code->steps[0]) == STEP_LOCK_METHOD, high = code->step_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (code->bcis[middle] < bci)
            low = middle + 1;
        else
            high = middle;
    }
    return &code->steps[low];
}
