/* Allocation: bump a buffer's top, then write the header and zero the rest of the dirty memory. */
#include "base/options.h"
#include "jit/x86_64/emission.h"
#include "vm/mm/allocation_site.h"

enum {
    WORD_SIZE = 4, /* As unzeroed_words counts. */
    VECTOR_SIZE = 16,
    ZEROING_STRIDE = 64,
    LARGEST_UNROLLED = 256, /* Larger objects are zeroed by a loop... */
    LARGEST_INLINE = 4096,  /* ...and arrays larger than this by the slow path's memset. */
    REGION_INPUT = 0,
    LENGTH_INPUT = 1,
};

static bool is_array(const struct node *node)
{
    return node->operation == OP_NEW_ARRAY;
}

static int element_shift(const struct node *node)
{
    return __builtin_ctz(java_types[node->allocation->class->element_type].size);
}

/* 0 if it is only known at run time, or is too large for the fast path. */
static int32_t fixed_size(const struct node *node)
{
    if (!is_array(node))
        return (int32_t)node->allocation->class->instance_size;
    const struct node *length = node->inputs[LENGTH_INPUT];
    if (!is_constant(length) || length->integer < 0 ||
        length->integer << element_shift(node) > LARGEST_INLINE)
        return 0;
    return (int32_t)align_up(ARRAY_DATA_OFFSET + (length->integer << element_shift(node)),
                             OBJECT_ALIGNMENT);
}

static bool zeroes_by_loop(const struct node *node)
{
    return !fixed_size(node) || fixed_size(node) > LARGEST_UNROLLED;
}

static int64_t header_of(const struct node *node)
{
    return (int64_t)((uintptr_t)node->allocation->class << 32 | node->allocation->site << 1);
}

static bool needs_zeroing(const struct node *node, int32_t offset)
{
    int word = offset / WORD_SIZE;
    return word >= 32 || !(node->unzeroed_words >> word & 1);
}

/* Reading a wide register leaves the upper halves clean, so this needs no vzeroupper. */
static int widest_store(const struct assembler *out)
{
    return out->has_avx ? 2 * VECTOR_SIZE : VECTOR_SIZE;
}

static void emit_zeros(struct assembler *out, int size, struct place target)
{
    if (size < VECTOR_SIZE)
        emit_move(out, size, target, immediate(0));
    else
        emit(out, size == VECTOR_SIZE ? X_MOVUPS_TO : X_VMOVUPS_TO, size, FLOAT_SCRATCH_REGISTER,
             target);
}

/* From the end downwards, with the fewest stores. They may cover more of the object than needs it,
 * even the header, which is written afterwards. */
static void emit_unrolled_zeroing(struct assembler *out, const struct instruction *self)
{
    const struct node *node = self->node;
    int32_t start = is_array(node) ? ARRAY_DATA_OFFSET : sizeof(struct object);
    while (!needs_zeroing(node, start))
        start += WORD_SIZE;
    bool has_zeros = false;
    for (int32_t end = fixed_size(node), size; end > start; end -= size) {
        size = WORD_SIZE;
        if (!needs_zeroing(node, end - WORD_SIZE))
            continue;
        while (size < end - start && size < widest_store(out) && 2 * size <= end)
            size *= 2;
        if (size >= VECTOR_SIZE && !has_zeros) {
            emit_clear(out, FLOAT_SCRATCH_REGISTER);
            has_zeros = true;
        }
        emit_zeros(out, size, memory_at(result_register(self), end - size));
    }
}

/* Up to the end in r11 and past it, so that all short arrays take the same branches. */
static void emit_zeroing_loop(struct assembler *out, const struct instruction *self)
{
    int next = self->temporaries[0];
    emit_clear(out, FLOAT_SCRATCH_REGISTER);
    emit(out, X_LEA, 8, next,
         memory_at(result_register(self),
                   is_array(self->node) ? ARRAY_DATA_OFFSET : sizeof(struct object)));
    label again = label_here(out);
    for (int offset = 0; offset < ZEROING_STRIDE; offset += widest_store(out))
        emit_zeros(out, widest_store(out), memory_at(next, offset));
    emit_binary(out, X_ADD, 8, in_register(next), immediate(ZEROING_STRIDE));
    emit_binary(out, X_CMP, 8, in_register(next), SCRATCH);
    emit_jump_if(out, CC_BELOW, again);
}

/* Leaves the object's end in r11. */
static void emit_end_of_object(struct assembler *out, const struct instruction *self, label slow)
{
    const struct node *node = self->node;
    int object = result_register(self);
    if (fixed_size(node)) {
        emit(out, X_LEA, 8, SCRATCH_REGISTER, memory_at(object, fixed_size(node)));
        return;
    }
    int length = input_register(self, LENGTH_INPUT), shift = element_shift(node);
    int slack = 1 << shift < OBJECT_ALIGNMENT ? OBJECT_ALIGNMENT - 1 : 0;
    if (node->inputs[LENGTH_INPUT]->facts.high > LARGEST_INLINE >> shift) {
        emit_binary(out, X_CMP, 4, in_register(length), immediate(LARGEST_INLINE >> shift));
        emit_jump_if(out, CC_ABOVE, slow);
    }
    emit(out, X_LEA, 8, SCRATCH_REGISTER,
         indexed(object, length, shift, ARRAY_DATA_OFFSET + slack));
    if (slack)
        emit_binary(out, X_AND, 8, SCRATCH, immediate(-OBJECT_ALIGNMENT));
}

static void emit_slow_allocation(struct assembler *out, const struct instruction *self)
{
    emit_load_integer(out, SCRATCH_REGISTER, header_of(self->node));
    emit_stub_argument(out, 0, SCRATCH);
    emit_stub_argument(out, 1,
                       is_array(self->node) ? input_place(out, self, LENGTH_INPUT) : immediate(0));
    emit_stub_argument(out, 2, input_place(out, self, REGION_INPUT));
    emit_runtime_path(out, self, compiled_allocate);
    emit_move(out, 8, result_place(self), SCRATCH);
}

/* Leaves the object's end in r11. */
static void emit_bump(struct assembler *out, const struct instruction *self, enum region region,
                      label slow)
{
    struct place top = THREAD_FIELD(buffers[region].top);
    int reach = zeroes_by_loop(self->node) ? self->temporaries[0] : SCRATCH_REGISTER;
    emit_move(out, 8, result_place(self), top);
    emit_end_of_object(out, self, slow);
    if (reach != SCRATCH_REGISTER)
        emit(out, X_LEA, 8, reach, memory_at(SCRATCH_REGISTER, ZEROING_STRIDE));
    emit(out, X_CMP, 8, reach, THREAD_FIELD(buffers[region].end));
    emit_jump_if(out, CC_ABOVE, slow);
    emit_move(out, 8, top, SCRATCH);
}

/* A branch is predicted, where an indexed buffer would make each allocation wait. */
static void emit_bump_by_trust(struct assembler *out, const struct instruction *self,
                               struct place context, label slow)
{
    struct dial *trust = &allocation_site_at(self->node->allocation->site)->trust;
    label heap = label_create(out), done = label_create(out);
    if (context.kind == PLACE_IMMEDIATE) {
        emit_move(out, 4, SCRATCH, context);
        context = SCRATCH;
    }
    emit_binary(out, X_TEST, 1, context, immediate(trust->value));
    connect_dial(out, trust, 1);
    emit_jump_if(out, CC_EQUAL, heap);
    emit_bump(out, self, REGION_LOCAL, slow);
    /* In a loop a taken branch costs most, and elsewhere a distant line of code. */
    bool is_apart = self->node->block->loop;
    if (is_apart)
        enter_section(out, SECTION_SLOW);
    else
        emit_jump(out, done);
    label_bind(out, heap);
    emit_bump(out, self, REGION_HEAP, slow);
    if (is_apart)
        end_slow_path(out, done);
    label_bind(out, done);
}

static void emit_allocation(struct assembler *out, const struct instruction *self)
{
    int object = result_register(self);
    struct place region = input_place(out, self, REGION_INPUT);
    label slow = label_create(out), done = label_create(out);
    enter_section(out, SECTION_SLOW);
    label_bind(out, slow);
    emit_slow_allocation(out, self);
    end_slow_path(out, done);
    if (options.escape_oracle) /* It must see every object. */
        emit_jump(out, slow);
    else if (region.kind == PLACE_IMMEDIATE && region.number >= 0)
        emit_bump(out, self, region.number == REQUEST_HEAP ? REGION_HEAP : REGION_LOCAL, slow);
    else
        emit_bump_by_trust(out, self, region, slow);
    if (zeroes_by_loop(self->node))
        emit_zeroing_loop(out, self);
    else
        emit_unrolled_zeroing(out, self);
    emit_load_integer(out, SCRATCH_REGISTER, header_of(self->node));
    emit_move(out, 8, memory_at(object, 0), SCRATCH);
    /* All 8 bytes, so that the padding is zero. */
    if (is_array(self->node))
        emit_move(out, 8, memory_at(object, ARRAY_LENGTH_OFFSET),
                  input_place(out, self, LENGTH_INPUT));
    label_bind(out, done);
}

void select_allocation(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_allocation, 0)->temporary_count = zeroes_by_loop(node);
    use_anywhere(selection, node->inputs[REGION_INPUT]);
    if (is_array(node) && fixed_size(node))
        use_anywhere(selection, node->inputs[LENGTH_INPUT]);
    else if (is_array(node))
        use_register(selection, node->inputs[LENGTH_INPUT]);
}
