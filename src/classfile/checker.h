/* What the parts of the verifier share. Nothing outside this folder includes it.
 *
 * Each method is checked in one pass, against the frames that its stack map declares. A rejection
 * leaves by longjmp: the checker holds only arena memory, and no call of the oracle is under way.
 */
#pragma once

#include "base/hash_table.h"
#include "classfile/bytecode.h"
#include "classfile/verifier.h"

#include <setjmp.h>

/* The type of one slot. An even value other than TYPE_TOP is the symbol that names a class or an
 * array; so equal types have equal values. */
typedef uintptr_t slot_type;

enum {
    TYPE_TOP = 0,
    TYPE_INT = 1,
    TYPE_FLOAT = 3,
    TYPE_LONG = 5,
    TYPE_DOUBLE = 7,
    TYPE_SECOND_HALF = 9, /* Of a long or a double. */
    TYPE_NULL = 11,
    TYPE_UNINITIALIZED_THIS = 13,
    TYPE_FIRST_UNINITIALIZED = 15, /* Plus twice the bci of the `new`. */
};

static inline slot_type named_type(const struct symbol *name)
{
    return (slot_type)name;
}

#define NAMED_TYPE(literal) named_type(SYMBOL(literal))

/* Null unless it is a class or an array. */
static inline const struct symbol *type_name(slot_type type)
{
    return type & 1 ? NULL : (const struct symbol *)type; /* NOLINT(performance-no-int-to-ptr) */
}

static inline slot_type uninitialized_type(uint32_t bci)
{
    return TYPE_FIRST_UNINITIALIZED + 2 * (slot_type)bci;
}

static inline uint32_t allocation_bci(slot_type type)
{
    return (uint32_t)(type - TYPE_FIRST_UNINITIALIZED) / 2;
}

static inline bool type_is_uninitialized(slot_type type)
{
    return type & 1 && type >= TYPE_UNINITIALIZED_THIS;
}

static inline bool type_is_wide(slot_type type)
{
    return type == TYPE_LONG || type == TYPE_DOUBLE;
}

static inline bool type_is_array(slot_type type)
{
    return type_name(type) && type_name(type)->text[0] == '[';
}

/* A list from the last slot to the first, so that frames share their locals. */
struct declared_slot {
    const struct declared_slot *previous;
    slot_type type;
    uint32_t count; /* Of the slots up to and including this one. */
};

struct declared_frame {
    const struct declared_slot *locals, *stack;
    bool this_is_uninitialized;
};

/* What is known of one bci. */
struct code_position {
    const struct declared_frame *frame;
    bool starts_instruction, starts_try_range;
};

/* A descriptor's types. A field has only a result, and void is TYPE_TOP. */
struct descriptor_types {
    const struct symbol *descriptor;
    slot_type result;
    uint32_t parameter_count, slot_count;
    slot_type parameters[];
};

struct checker {
    struct class *class;
    const struct class_file *file;
    struct class_oracle *oracle;
    struct arena class_arena, method_arena;
    struct symbol_holder symbols; /* The names that it takes out of descriptors. */
    struct hash_table descriptors, loaded_classes;
    struct class_error *error;
    jmp_buf rejection;

    const struct member_info *method;
    const struct bytecode *code;
    struct code_position *positions; /* By bci, up to and including the code's length. */
    slot_type result;

    /* The frame before the instruction at `bci`. From local_count on, locals are TYPE_TOP. */
    uint32_t bci; /* The code's length while its tables are checked. */
    slot_type *locals, *stack;
    uint32_t local_count, depth;
    bool this_is_uninitialized;
    bool locals_changed; /* Since they were last checked against the handlers. */
};

/* verifier.c: adds the place to the message. */
_Noreturn void reject_with(struct checker *checker, const char *error_class, const char *format,
                           ...) PRINTF_LIKE(3);
#define REJECT(checker, ...) reject_with(checker, VERIFY_ERROR, __VA_ARGS__)
#define EXPECT(checker, condition, ...) (LIKELY(condition) ? (void)0 : REJECT(checker, __VA_ARGS__))

/* The error for a table that is well formed but does not fit the code. As on HotSpot, version 50
 * gets the one that earns it a second chance: old compilers of other languages wrote such tables.
 */
static inline const char *mismatch_error(const struct checker *checker)
{
    return checker->file->major_version == VERSION_JAVA_6 ? VERIFY_ERROR : CLASS_FORMAT_ERROR;
}

/* check_types.c */
const char *describe_slot_type(struct checker *checker, slot_type type);
/* From the start of a descriptor. */
slot_type descriptor_type(struct checker *checker, const char *descriptor);
const struct descriptor_types *descriptor_types(struct checker *checker,
                                                const struct symbol *descriptor);
/* The type that a Class entry names. */
slot_type class_entry_type(struct checker *checker, uint32_t index);
bool is_assignable_to_other(struct checker *checker, slot_type from, slot_type to);
/* Rejects the use, on `receiver`, of a protected member of a superclass in another package. */
void check_protected_access(struct checker *checker, struct member_reference member,
                            slot_type receiver);

static inline bool is_assignable(struct checker *checker, slot_type from, slot_type to)
{
    return from == to || to == TYPE_TOP || is_assignable_to_other(checker, from, to);
}

/* check_stack_map.c: declares the frames in `positions`, and returns the one on entry. */
const struct declared_frame *read_stack_map(struct checker *checker);

/* check_frame.c */
void push_type(struct checker *checker, slot_type type);
/* Both return what was there. The second also takes an object that is not initialized. */
slot_type pop_type(struct checker *checker, slot_type expected);
slot_type pop_reference(struct checker *checker);
void shuffle_types(struct checker *checker, enum opcode opcode);
/* TYPE_TOP as `expected` stands for any reference. */
slot_type load_local(struct checker *checker, uint32_t index, slot_type expected);
void store_local(struct checker *checker, uint32_t index, slot_type type);
void replace_type(struct checker *checker, slot_type old, slot_type new);
void adopt_frame(struct checker *checker, const struct declared_frame *frame);
/* That the current frame suits the one declared at `target`. */
void check_arrival(struct checker *checker, uint32_t target);
void check_jump(struct checker *checker, uint32_t target);
void check_handlers(struct checker *checker);

/* check_instructions.c and check_members.c: each changes the frame as the instruction does. */
void check_instruction(struct checker *checker, const struct instruction *instruction);
void check_field_instruction(struct checker *checker, const struct instruction *instruction);
void check_call(struct checker *checker, const struct instruction *call);
