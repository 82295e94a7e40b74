/* The code of a vector loop. Its temporary is the counter, as a long. */
#include "jit/x86_64/emission.h"
#include "jit/x86_64/vector_plan.h"

#include <string.h>

enum {
    HALF_SIZE = AVX2_SIZE / 2,
    MOST_INT_LANES = AVX512_SIZE / sizeof(int32_t),
    SPARE = FLOAT_SCRATCH_REGISTER,
    CLEAR_UPPER_HALVES = 0x77f8c5, /* The three bytes of vzeroupper. */
    COMPARES_EQUAL = 0,
    COMPARES_AT_LEAST = 13,
    FLOAT_BITS_OF_INT_LIMIT = 0x4f000000, /* 2 to the 31st. */
    SWAP_LONGS = 0x4e,
    SWAP_INTS = 0xb1,
};

/* A vector of ints that start at `first` and go up by `addend`. */
static struct place series_place(struct assembler *out, uint32_t first, uint32_t addend)
{
    uint32_t lanes[MOST_INT_LANES];
    for (uint32_t i = 0; i < MOST_INT_LANES; i++)
        lanes[i] = first + i * addend;
    return data_place(out, lanes, sizeof(lanes));
}

static void emit_lanes(struct assembler *out, enum opcode opcode, int size, int target, int left,
                       struct place right)
{
    encode(out, opcode, size, target, left, right, 0);
}

static void emit_broadcast(struct assembler *out, const struct instruction *self, int input,
                           int target, int lane_size)
{
    const struct vector_plan *plan = self->node->address;
    const struct operand *scalar = &self->inputs[input];
    struct place source = input_place(out, self, (uint32_t)input);
    if (source.kind == PLACE_IMMEDIATE) {
        source = data_place(out, &scalar->value->node->integer, sizeof(int64_t));
    } else if (source.kind == PLACE_REGISTER && source.base < XMM0) {
        emit_move(out, 8, in_register(target), source);
        source = in_register(target);
    }
    emit(out, X_VPBROADCASTB + __builtin_ctz(lane_size), plan->width, target, source);
}

/* What the counter of a vector's first lane differs by from that of its first iteration. */
static int first_lane_offset(const struct vector_plan *plan)
{
    return plan->direction > 0 ? 0 : 1 - plan->lanes;
}

static struct place element_place(struct assembler *out, const struct instruction *self,
                                  const struct vector_step *step)
{
    int size = java_types[step->node->memory_type].size, index = self->temporaries[0];
    int32_t constant = step->offset.constant + first_lane_offset(self->node->address),
            displacement = constant * size;
    if (step->offset.variable) {
        emit(out, X_LEA, 4, SCRATCH_REGISTER,
             indexed(index, input_register(self, step->offset_input), 0, constant));
        index = SCRATCH_REGISTER;
        displacement = 0;
    }
    return indexed(input_register(self, step->input), index, __builtin_ctz(size),
                   ARRAY_DATA_OFFSET + displacement);
}

static bool fills_its_lanes(const struct vector_plan *plan, const struct vector_step *access)
{
    return java_types[access->node->memory_type].size * plan->lanes == access->size;
}

/* Gathers the low bits of the ints in each half, then joins the halves. */
static void emit_narrowing_store(struct assembler *out, const struct vector_step *step, int value,
                                 struct place target)
{
    int size = java_types[step->node->memory_type].size;
    uint8_t picks[AVX2_SIZE];
    for (int i = 0; i < AVX2_SIZE; i++)
        picks[i] = (uint8_t)((i / size * 4 + i % size) % HALF_SIZE);
    emit_lanes(out, X_VPSHUFB, step->size, step->reg, value, data_place(out, picks, sizeof(picks)));
    encode(out, X_VEXTRACTI128, step->size, step->reg, ABSENT, in_register(SPARE), 1);
    emit_lanes(out, size == 1 ? X_VPUNPCKLDQ : X_VPUNPCKLQDQ, HALF_SIZE, SPARE, step->reg,
               in_register(SPARE));
    emit(out, size == 1 ? X_MOVS_TO : X_VMOVUPS_TO, size * AVX2_SIZE / 4, SPARE, target);
}

/* The hardware gives the least int for NaN and for all that is too large. */
static void emit_truncation(struct assembler *out, const struct vector_step *step, int value)
{
    encode(out, X_VCMPPS, step->size, SPARE, value, in_register(value), COMPARES_EQUAL);
    emit_lanes(out, X_VPAND, step->size, step->reg, value, in_register(SPARE));
    encode(out, X_VCMPPS, step->size, SPARE, step->reg,
           series_place(out, FLOAT_BITS_OF_INT_LIMIT, 0), COMPARES_AT_LEAST);
    emit(out, X_VCVTTPS2DQ, step->size, step->reg, in_register(step->reg));
    emit_lanes(out, X_VPXOR, step->size, step->reg, step->reg, in_register(SPARE));
}

static struct place step_place(struct assembler *out, const struct vector_plan *plan, int index)
{
    const struct vector_step *step = &plan->steps[index];
    if (step->kind != STEP_CONSTANT)
        return in_register(step->reg);
    uint8_t lanes[AVX512_SIZE];
    int lane_size = step->size / plan->lanes;
    for (int offset = 0; offset < plan->width; offset += lane_size)
        memcpy(lanes + offset, &step->node->integer, lane_size);
    return data_place(out, lanes, plan->width);
}

/* A constant is loaded into `spare`. */
static int left_register(struct assembler *out, const struct vector_plan *plan,
                         const struct vector_step *step, int spare)
{
    struct place left = step_place(out, plan, step->left);
    if (!is_memory(left))
        return left.base;
    emit(out, X_VMOVUPS, plan->width, spare, left);
    return spare;
}

static void emit_operation(struct assembler *out, const struct vector_plan *plan,
                           const struct vector_step *step, int left)
{
    int32_t number =
        step->mask == NO_STEP ? step->number : (plan->steps[step->mask].reg - XMM0) << 4;
    if (step->right != NO_STEP)
        encode(out, step->opcode, step->size, step->reg, left, step_place(out, plan, step->right),
               number);
    else /* The target of a shift is its third operand. */
        encode(out, step->opcode, step->size, step->reg, step->reg, in_register(left), number);
}

static void emit_sum_in_order(struct assembler *out, const struct vector_plan *plan,
                              const struct vector_step *step, int terms)
{
    int size = step->size / plan->lanes;
    for (int offset = 0; offset < step->size; offset += size) {
        int word = offset % HALF_SIZE / (int)sizeof(int32_t);
        if (offset == HALF_SIZE) {
            encode(out, X_VEXTRACTI128, step->size, terms, ABSENT, in_register(step->reg), 1);
            terms = step->reg;
        }
        if (word)
            encode(out, X_VPSHUFD, HALF_SIZE, SPARE, ABSENT, in_register(terms),
                   word | (word + 1) % 4 << 2);
        emit_lanes(out, X_ADDS, size, plan->accumulator, plan->accumulator,
                   in_register(word ? SPARE : terms));
    }
}

static void emit_exit(struct assembler *out, const struct vector_step *step, int mask, label leave)
{
    emit(out, X_VPMOVMSKB, step->size, SCRATCH_REGISTER, in_register(mask));
    emit_binary(out, X_CMP, 4, SCRATCH, immediate(step->number));
    emit_jump_if(out, CC_NOT_EQUAL, leave);
}

static void emit_step(struct assembler *out, const struct instruction *self,
                      const struct vector_step *step, label leave)
{
    static const enum opcode extensions[JAVA_TYPE_COUNT] = {
        [JAVA_BOOLEAN] = X_VPMOVZXBD,
        [JAVA_BYTE] = X_VPMOVSXBD,
        [JAVA_CHAR] = X_VPMOVZXWD,
        [JAVA_SHORT] = X_VPMOVSXWD,
    };
    const struct vector_plan *plan = self->node->address;
    int left = step->left == NO_STEP ? ABSENT : left_register(out, plan, step, step->reg);
    if (step->kind == STEP_LOAD && step->mask != NO_STEP)
        emit_lanes(out, X_VMASKMOVPS, step->size, step->reg, plan->steps[step->mask].reg,
                   element_place(out, self, step));
    else if (step->kind == STEP_LOAD)
        emit(out, fills_its_lanes(plan, step) ? X_VMOVUPS : extensions[step->node->memory_type],
             step->size, step->reg, element_place(out, self, step));
    else if (step->kind == STEP_STORE && step->mask != NO_STEP)
        emit_lanes(out, X_VMASKMOVPS_TO, step->size, left, plan->steps[step->mask].reg,
                   element_place(out, self, step));
    else if (step->kind == STEP_STORE && fills_its_lanes(plan, step))
        emit(out, X_VMOVUPS_TO, step->size, left, element_place(out, self, step));
    else if (step->kind == STEP_STORE)
        emit_narrowing_store(out, step, left, element_place(out, self, step));
    else if (step->kind == STEP_OPERATE || step->kind == STEP_COMPARE || step->kind == STEP_BLEND)
        emit_operation(out, plan, step, left);
    else if (step->kind == STEP_LEAVE)
        emit_exit(out, step, left, leave);
    else if (step->kind == STEP_TRUNCATE)
        emit_truncation(out, step, left);
    else if (step->kind == STEP_ACCUMULATE && plan->combination == X_ADDS)
        emit_sum_in_order(out, plan, step, left);
    else if (step->kind == STEP_ACCUMULATE)
        emit_lanes(out, plan->combination, step->size, plan->accumulator, plan->accumulator,
                   in_register(left));
}

static uint32_t power_of(uint32_t factor, int exponent)
{
    uint32_t power = 1;
    while (exponent--)
        power *= factor;
    return power;
}

/* The initial value goes in the last lane; or in all of them, where repeating it does no harm. */
static void start_reduction(struct assembler *out, const struct instruction *self)
{
    const struct vector_plan *plan = self->node->address;

    emit_broadcast(out, self, VECTOR_INITIAL, plan->accumulator, self->size);
    if (plan->combination != X_VPADDD && plan->combination != X_VPADDQ &&
        plan->combination != X_VPXOR)
        return;
    uint8_t mask[AVX512_SIZE] = {0};
    memset(mask + (ptrdiff_t)(plan->lanes - 1) * self->size, UINT8_MAX, self->size);
    emit_lanes(out, X_VPAND, plan->width, plan->accumulator, plan->accumulator,
               data_place(out, mask, plan->width));
}

static void finish_reduction(struct assembler *out, const struct instruction *self)
{
    const struct vector_plan *plan = self->node->address;
    int sum = plan->accumulator, size = plan->lanes * self->size;
    if (plan->factor != 1) {
        uint32_t weights[MOST_INT_LANES] = {0};
        for (int i = 0; i < plan->lanes; i++)
            weights[i] = power_of((uint32_t)plan->factor, plan->lanes - 1 - i);
        emit_lanes(out, X_VPMULLD, size, sum, sum, data_place(out, weights, plan->width));
    }
    for (; size > self->size && plan->combination != X_ADDS; size /= 2) {
        if (size > HALF_SIZE)
            encode(out, size == AVX512_SIZE ? X_VEXTRACTI32X8 : X_VEXTRACTI128, size, sum, ABSENT,
                   in_register(SPARE), 1);
        else
            encode(out, X_VPSHUFD, HALF_SIZE, SPARE, ABSENT, in_register(sum),
                   size == HALF_SIZE ? SWAP_LONGS : SWAP_INTS);
        emit_lanes(out, plan->combination, size == AVX512_SIZE ? AVX2_SIZE : HALF_SIZE, sum, sum,
                   in_register(SPARE));
    }
    emit_move(out, self->size, result_place(self), in_register(sum));
}

static void emit_setup(struct assembler *out, const struct instruction *self)
{
    const struct vector_plan *plan = self->node->address;
    for (const struct vector_step *step = plan->steps; step < plan->steps + plan->step_count;
         step++) {
        if (step->kind != STEP_BROADCAST && step->kind != STEP_COUNTER)
            continue;
        emit_broadcast(out, self, step->kind == STEP_COUNTER ? VECTOR_START : step->input,
                       step->reg, step->size / plan->lanes);
        if (step->kind == STEP_COUNTER)
            emit_lanes(out, X_VPADDD, step->size, step->reg, step->reg,
                       series_place(out, (uint32_t)first_lane_offset(plan), 1));
    }
    if (plan->reduction)
        start_reduction(out, self);
}

static void emit_iteration(struct assembler *out, const struct instruction *self, label leave)
{
    const struct vector_plan *plan = self->node->address;
    const struct vector_step *end = plan->steps + plan->step_count;
    if (plan->reduction && plan->factor != 1)
        emit_lanes(out, X_VPMULLD, plan->lanes * self->size, plan->accumulator, plan->accumulator,
                   series_place(out, power_of((uint32_t)plan->factor, plan->lanes), 0));
    for (const struct vector_step *step = plan->steps; step < end; step++)
        emit_step(out, self, step, leave);
    for (const struct vector_step *step = plan->steps; step < end; step++) {
        if (step->kind == STEP_COUNTER)
            emit_lanes(out, X_VPADDD, step->size, step->reg, step->reg,
                       series_place(out, (uint32_t)(plan->direction * plan->lanes), 0));
    }
}

static void emit_vector_loop(struct assembler *out, const struct instruction *self)
{
    const struct vector_plan *plan = self->node->address;
    struct place counter = in_register(self->temporaries[0]);
    struct place start = input_place(out, self, VECTOR_START);
    struct place end = input_place(out, self, VECTOR_END);
    label done = label_create(out), leave = label_create(out);
    if (plan->reduction)
        emit_move(out, self->size, result_place(self), input_place(out, self, VECTOR_INITIAL));
    if (start.kind == PLACE_IMMEDIATE)
        emit_move(out, 8, counter, start);
    else
        emit(out, X_MOVSXD, 8, counter.base, start);
    emit_binary(out, X_CMP, 8, counter, end);
    emit_jump_if(out, CC_EQUAL, done);
    emit_setup(out, self);
    emit_alignment(out, LOOP_ALIGNMENT);
    label again = label_here(out);
    emit_iteration(out, self, leave);
    emit_binary(out, X_ADD, 8, counter, immediate(plan->direction * plan->lanes));
    emit_binary(out, X_CMP, 8, counter, end);
    emit_jump_if(out, CC_NOT_EQUAL, again);
    label_bind(out, leave);
    if (plan->reduction)
        finish_reduction(out, self);
    emit_bytes(out, CLEAR_UPPER_HALVES, 3);
    label_bind(out, done);
    if (plan->may_leave)
        emit(out, X_MOV, 4, result_register(self), counter);
}

void select_vector_loop(struct selection *selection, struct node *node)
{
    const struct vector_plan *plan = node->address;
    struct instruction *self = add_instruction(selection, emit_vector_loop, 0);
    self->temporary_count = 1;
    self->clobbers = plan->registers;
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (i == VECTOR_END || plan->address_inputs >> i & 1)
            use_register(selection, node->inputs[i]);
        else
            use_anywhere(selection, node->inputs[i]);
    }
}
