/* Reads the StackMapTable attribute (section 4.7.4) into declared frames. */
#include "classfile/checker.h"

enum frame_kind {
    FRAME_SAME = 0,
    FRAME_ONE_ITEM = 64,
    FRAME_RESERVED = 128,
    FRAME_ONE_ITEM_EXTENDED = 247,
    FRAME_SAME_EXTENDED = 251, /* Those just below it drop locals, and those above add some. */
    FRAME_FULL = 255,
};

enum {
    ITEM_OBJECT = 7,
    ITEM_UNINITIALIZED,
};

struct map_reader {
    struct checker *checker;
    const uint8_t *next, *end;
    struct declared_frame frame; /* The latest. */
    const char *mismatch; /* With the code. It waits, because a malformed table counts first. */
};

#define FORMAT_PROBLEM "StackMapTable format error: %s"

static void require(struct map_reader *reader, bool condition, const char *problem)
{
    if (!condition)
        reject_with(reader->checker, CLASS_FORMAT_ERROR, FORMAT_PROBLEM, problem);
}

static void reject_any_mismatch(struct map_reader *reader)
{
    if (reader->mismatch)
        reject_with(reader->checker, mismatch_error(reader->checker), FORMAT_PROBLEM,
                    reader->mismatch);
}

static uint32_t take(struct map_reader *reader, int size)
{
    require(reader, reader->end - reader->next >= size, "access beyond the end of attribute");
    reader->next += size;
    return size == 1 ? reader->next[-1] : read_u2(reader->next - 2);
}

static slot_type take_type(struct map_reader *reader)
{
    static const slot_type simple_items[ITEM_OBJECT] = {
        TYPE_TOP, TYPE_INT, TYPE_FLOAT, TYPE_DOUBLE, TYPE_LONG, TYPE_NULL, TYPE_UNINITIALIZED_THIS,
    };
    const struct checker *checker = reader->checker;
    uint32_t item = take(reader, 1);
    if (item < ITEM_OBJECT)
        return simple_items[item];
    require(reader, item <= ITEM_UNINITIALIZED, "bad verification type");
    uint32_t operand = take(reader, 2);
    if (item == ITEM_OBJECT) {
        require(reader, pool_tag_at(&checker->file->pool, operand) == POOL_CLASS,
                "bad class index");
        return named_type(checker->file->pool.values[operand].symbol);
    }
    if (operand >= checker->code->length || !checker->positions[operand].starts_instruction ||
        checker->code->bytes[operand] != BYTECODE_NEW)
        reader->mismatch = "bad offset for Uninitialized";
    return uninitialized_type(operand);
}

static void append(struct map_reader *reader, const struct declared_slot **list, slot_type type)
{
    struct declared_slot *slot = ARENA_NEW(&reader->checker->method_arena, struct declared_slot);
    *slot = (struct declared_slot){*list, type, *list ? (*list)->count + 1 : 1};
    *list = slot;
    reader->frame.this_is_uninitialized |= type == TYPE_UNINITIALIZED_THIS;
    if (type_is_wide(type))
        append(reader, list, TYPE_SECOND_HALF);
}

static void take_types(struct map_reader *reader, const struct declared_slot **list, uint32_t count,
                       uint32_t limit)
{
    while (count-- > 0)
        append(reader, list, take_type(reader));
    if (*list && (*list)->count > limit) {
        reader->mismatch = "bad type array size";
        reject_any_mismatch(reader);
    }
}

static void drop_locals(struct map_reader *reader, uint32_t count)
{
    struct declared_frame *frame = &reader->frame;
    while (count > 0) {
        require(reader, frame->locals, "bad chop");
        count -= frame->locals->type != TYPE_SECOND_HALF;
        frame->locals = frame->locals->previous;
    }
    if (!frame->this_is_uninitialized)
        return;
    const struct declared_slot *slot = frame->locals;
    while (slot && slot->type != TYPE_UNINITIALIZED_THIS)
        slot = slot->previous;
    frame->this_is_uninitialized = slot;
}

/* Returns the frame's distance from the one before. */
static uint32_t take_frame(struct map_reader *reader)
{
    const struct bytecode *code = reader->checker->code;
    struct declared_frame *frame = &reader->frame;
    uint32_t kind = take(reader, 1);
    require(reader, kind < FRAME_RESERVED || kind >= FRAME_ONE_ITEM_EXTENDED,
            "reserved frame type");
    uint32_t distance = kind < FRAME_RESERVED ? kind % FRAME_ONE_ITEM : take(reader, 2);
    frame->stack = NULL;
    if (kind == FRAME_FULL) {
        *frame = (struct declared_frame){0};
        take_types(reader, &frame->locals, take(reader, 2), code->max_locals);
        take_types(reader, &frame->stack, take(reader, 2), code->max_stack);
    } else if (kind >= FRAME_SAME_EXTENDED) {
        take_types(reader, &frame->locals, kind - FRAME_SAME_EXTENDED, code->max_locals);
    } else if (kind > FRAME_ONE_ITEM_EXTENDED) {
        drop_locals(reader, FRAME_SAME_EXTENDED - kind);
    } else if (kind >= FRAME_ONE_ITEM) {
        take_types(reader, &frame->stack, 1, code->max_stack);
    }
    return distance;
}

static const struct declared_frame *keep_frame(struct map_reader *reader)
{
    return arena_copy(&reader->checker->method_arena, &reader->frame, sizeof(reader->frame));
}

static void declare_parameters(struct map_reader *reader)
{
    struct checker *checker = reader->checker;
    const struct member_info *method = checker->method;
    if (!(method->access & ACCESS_STATIC))
        append(reader, &reader->frame.locals,
               method->name == SYMBOL("<init>") && checker->file->super_name
                   ? TYPE_UNINITIALIZED_THIS
                   : named_type(checker->file->name));
    const struct descriptor_types *types = descriptor_types(checker, method->descriptor);
    for (uint32_t i = 0; i < types->parameter_count; i++)
        append(reader, &reader->frame.locals, types->parameters[i]);
}

const struct declared_frame *read_stack_map(struct checker *checker)
{
    struct attribute table =
        class_file_attribute(checker->file, checker->code->attributes, "StackMapTable");
    struct map_reader reader = {.checker = checker};
    declare_parameters(&reader);
    const struct declared_frame *entry = keep_frame(&reader);
    if (!table.length)
        return entry;
    reader.next = table.bytes;
    reader.end = table.bytes + table.length;
    for (uint32_t count = take(&reader, 2), bci = 0; count > 0; count--, bci++) {
        bci += take_frame(&reader);
        if (bci >= checker->code->length || !checker->positions[bci].starts_instruction) {
            reject_any_mismatch(&reader);
            REJECT(checker, "StackMapTable error: bad offset %u", bci);
        }
        checker->positions[bci].frame = keep_frame(&reader);
    }
    require(&reader, reader.next == reader.end, "wrong attribute size");
    reject_any_mismatch(&reader);
    return entry;
}
