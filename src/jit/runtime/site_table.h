/* The sites of one piece of code, packed. site_writer.c writes this format.
 *
 * A site names records in `bytes` by their offsets, and 0 names none. Equal records are stored
 * once, so sites share their stack maps and the states of their callers. Records are made of
 * numbers, in groups of 7 bits:
 *
 *   stack map   count, location...
 *   state       caller's state, method, bci, locals, stack, locks, value...
 *               and, in a site's own state: object..., 0
 *   object      class, count, box cache, [its lowest value], {[field] value}...
 *   field       offset << FIELD_TYPE_BITS | type; left out for an array
 *   value       payload << VALUE_TAG_BITS | tag
 *
 * Objects are numbered in the order of their definitions. */
#pragma once

#include "jit/code_site.h"
#include "jit/x86_64/conventions.h"

enum value_tag {
    VALUE_ZERO,      /* Also a dead slot. */
    VALUE_PRIMITIVE, /* The payload is a location, for this and the next. */
    VALUE_REFERENCE,
    VALUE_CONSTANT, /* A signed number follows. */
    VALUE_ROOT,     /* The payload is its address. */
    VALUE_OBJECT,   /* The payload numbers a virtual object. */
    VALUE_ELIDED,   /* The object of a lock that was never taken follows. */
};

enum {
    VALUE_TAG_BITS = 3,
    FIELD_TYPE_BITS = 4,
    /* A location is a register's number, or this plus a signed count of slots from rbp. */
    FIRST_FRAME_LOCATION = REGISTER_COUNT,
};

struct site {
    uint32_t offset, landing; /* As in its description. */
    uint32_t stack_map, state;
    uint32_t trap_count; /* Racy. */
    enum site_kind kind : 2;
    bool unwinds : 1, is_in_call : 1, has_elided_locks : 1;
    enum trap trap;
    uint8_t trap_generation; /* The speculation log's, when the code was compiled. */
    enum java_type result;
};

/* One block of C memory. */
struct site_table {
    uint32_t site_count, method_count;
    struct method **methods; /* Those of the states. */
    const uint8_t *bytes;
    struct site sites[]; /* By ascending offset. */
};

/* Release with free(). */
struct site_table *site_table_create(const struct compilation *compilation);

/* Null if there is none. */
static inline struct site *site_find(struct site_table *table, size_t offset)
{
    struct site *site = table->sites;
    for (uint32_t count = table->site_count; count > 1; count -= count / 2)
        site += site[count / 2].offset <= offset ? count / 2 : 0;
    return table->site_count && site->offset == offset ? site : NULL;
}

static inline uint64_t read_number(const uint8_t **cursor)
{
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*cursor)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (LIKELY(byte < 0x80))
            return number;
    }
}

/* Signed numbers keep their sign in the lowest bit, so that small ones stay short. */
static inline uint64_t fold_sign(int64_t number)
{
    return (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
}

static inline int64_t unfold_sign(uint64_t number)
{
    return (int64_t)(number >> 1 ^ -(number & 1));
}

/* The start of a state. */
struct packed_position {
    uint32_t caller;
    struct method *method;
    uint32_t bci;
    const uint8_t *rest;
};

static inline struct packed_position read_position(const struct site_table *table, uint32_t state)
{
    struct packed_position position = {.rest = table->bytes + state};
    position.caller = read_number(&position.rest);
    position.method = table->methods[read_number(&position.rest)];
    position.bci = read_number(&position.rest);
    return position;
}
