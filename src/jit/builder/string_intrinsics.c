/* Intrinsics for String's most common methods, made of nodes. library/ has those that call C. */
#include "jit/builder/library/array_function.h"
#include "vm/well_known.h"
#include <string.h>

enum {
    MAX_INLINE_COMPARISON = 32 /* Bytes. */
};

/* The lengths are equal. Objects fill whole words, so reading the last one is safe; its spare bytes
 * may differ. */
static int32_t bytes_equal(const struct object *left, const struct object *right)
{
    size_t size = array_length(left), at = 0;
    if (size > 4 * sizeof(uint64_t))
        return memcmp(ARRAY_DATA(char, left), ARRAY_DATA(char, right), size) == 0;
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), at++) {
        if (ARRAY_DATA(uint64_t, left)[at] != ARRAY_DATA(uint64_t, right)[at])
            return false;
    }
    return !size ||
           !((ARRAY_DATA(uint64_t, left)[at] ^ ARRAY_DATA(uint64_t, right)[at]) << (64 - 8 * size));
}

/* The callers have checked the index. */
INTRINSIC(access_char)
{
    struct emitter *emitter = parser->emitter;
    struct node *index = emit_with_constant(
        emitter, OP_SHIFT_LEFT, EMIT(emitter, OP_CONVERT, JAVA_LONG, call->arguments[1]), 1);
    struct node *inputs[] = {call->arguments[0],
                             emit_with_constant(emitter, OP_ADD, index, ARRAY_DATA_OFFSET),
                             call->arguments[call->argument_count - 1]};
    bool stores = call->argument_count == 3;
    check_non_null(parser, inputs[0]);
    call->result =
        place(emitter, node_from(parser->graph, stores ? OP_STORE_RAW : OP_LOAD_RAW,
                                 stores ? JAVA_VOID : JAVA_INT, inputs, call->argument_count));
    call->result->memory_type = JAVA_CHAR;
    call->result->facts = facts_unknown(JAVA_CHAR);
    return true;
}

/* String's own profile is shared by the whole program, so one UTF-16 string would spoil it for all.
 * This guess is made, and fails, at each call by itself. Null if it is not made. */
static struct node *guess_latin1_bytes(struct parser *parser, struct node *string)
{
    struct class *class = known_classes[KNOWN_string];
    if (!parser->builder->optimizes || !may_guess(parser, TRAP_INTRINSIC))
        return NULL;
    struct node *coder =
        load_field(parser, string, class_declared_field(class, SYMBOL("coder"), SYMBOL("B")), 0);
    if (is_constant(coder) && coder->integer)
        return NULL;
    guard(parser, comparison_negate(is_true(parser->graph, coder)), TRAP_INTRINSIC);
    return load_field(parser, string, class_declared_field(class, SYMBOL("value"), SYMBOL("[B")),
                      0);
}

INTRINSIC(latin1_length)
{
    struct node *bytes = guess_latin1_bytes(parser, call->arguments[0]);
    call->result = bytes ? array_length_of(parser, bytes) : NULL;
    return bytes;
}

INTRINSIC(latin1_char)
{
    struct node *bytes = guess_latin1_bytes(parser, call->arguments[0]),
                *index = call->arguments[1];
    if (!bytes)
        return false;
    guard(parser, (struct comparison){index, IF_BELOW, array_length_of(parser, bytes)},
          TRAP_INTRINSIC);
    call->result = emit_with_constant(
        parser->emitter, OP_AND, load_array_element(parser, JAVA_BYTE, bytes, index), UINT8_MAX);
    return true;
}

/* Zero if the bytes are equal. The spare bytes of the last word are shifted out. */
static struct node *difference_from_constant(struct parser *parser, struct node *bytes,
                                             const struct object *known)
{
    struct emitter *emitter = parser->emitter;
    struct node *difference = long_constant(parser->graph, 0);
    for (int32_t at = 0, left; (left = array_length(known) - at) > 0; at += sizeof(int64_t)) {
        struct node *word = emit_raw_load(emitter, JAVA_LONG, bytes, ARRAY_DATA_OFFSET + at, 0);
        word = emit_with_constant(emitter, OP_XOR, word,
                                  FIELD(int64_t, known, ARRAY_DATA_OFFSET + at));
        word = emit_with_constant(emitter, OP_SHIFT_LEFT, word, left < 8 ? 64 - 8 * left : 0);
        difference = EMIT(emitter, OP_OR, JAVA_LONG, difference, word);
    }
    return difference;
}

static bool is_short_constant(const struct node *bytes)
{
    return is_constant(bytes) && bytes->facts.stable_dimensions &&
           array_length(*bytes->object) <= MAX_INLINE_COMPARISON;
}

/* Most strings that differ have different lengths, and many are compared with a literal. */
INTRINSIC(equal_strings)
{
    struct builder *builder = parser->builder;
    int constant = is_short_constant(call->arguments[1]);
    struct node *one = call->arguments[constant], *other = call->arguments[!constant];
    struct join results = {0};
    struct fork fork = fork_on(
        builder,
        (struct comparison){array_length_of(parser, one), IF_EQUAL, array_length_of(parser, other)},
        0.5F);
    enter_arm(builder, fork.no);
    join_value(builder, &results, int_constant(parser->graph, 0));
    enter_arm(builder, fork.yes);
    if (is_short_constant(one))
        call->result =
            emit_truth(parser->emitter,
                       comparison_negate(is_true(
                           parser->graph, difference_from_constant(parser, other, *one->object))));
    else
        call->result = CALL_RUNTIME(parser, self->function, NULL, JAVA_INT, one, other);
    facts_learn(parser->emitter, call->result, facts_range(0, 1));
    join_value(builder, &results, call->result);
    call->result = join_finish_value(builder, &results);
    return true;
}

const struct intrinsic string_intrinsics[] = {
    {"java/lang/String", "length", .build = latin1_length},
    {"java/lang/String", "charAt", .build = latin1_char},
    {"java/lang/StringLatin1", "equals", .build = equal_strings,
     ARRAY_FUNCTION(bytes_equal, READS)},
    {"java/lang/StringUTF16", "getChar", .build = access_char},
    {"java/lang/StringUTF16", "putChar", .build = access_char},
    {0},
};
