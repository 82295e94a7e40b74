/* Packs the back end's descriptions of sites into the format of site_table.h. */
#include "base/hash_table.h"
#include "jit/method_record.h"
#include "jit/runtime/site_table.h"
#include <stdlib.h>
#include <string.h>

/* Gives dense numbers to pointers, in the order in which they come. */
struct numbering {
    VECTOR(void *) members;
    struct hash_table table; /* Of struct numbered. An entry may be left from before a reset. */
};

struct numbered {
    const void *member;
    uint32_t number;
};

struct record {
    uint32_t start, size;
};

struct site_recorder {
    struct arena *arena;
    VECTOR(struct site) sites;
    VECTOR(uint8_t) bytes;
    struct hash_table records;
    uint32_t record_start; /* Of the one being written. */
    struct numbering methods;

    /* Of the site being written. */
    const struct site_description *description;
    struct numbering objects;
    bool has_elided_locks;
    VECTOR(uint32_t) locations;
};

static bool is_entry_for(const void *entry, const void *member)
{
    return ((const struct numbered *)entry)->member == member;
}

static uint32_t number_of(struct arena *arena, struct numbering *numbering, void *member)
{
    uint32_t hash = hash_word((uintptr_t)member);
    struct numbered *entry = hash_table_find(&numbering->table, hash, member, is_entry_for);
    if (!entry) {
        entry = arena_copy(arena, &(struct numbered){member, UINT32_MAX}, sizeof *entry);
        hash_table_add(&numbering->table, hash, entry);
    }
    if (entry->number >= numbering->members.count ||
        numbering->members.items[entry->number] != member) {
        entry->number = numbering->members.count;
        VECTOR_PUSH(arena, &numbering->members, member);
    }
    return entry->number;
}

static inline void write_number(struct site_recorder *recorder, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        VECTOR_PUSH(recorder->arena, &recorder->bytes, (uint8_t)(number | 0x80));
    VECTOR_PUSH(recorder->arena, &recorder->bytes, (uint8_t)number);
}

static bool equals_open_record(const void *item, const void *key)
{
    const struct record *record = item;
    const struct site_recorder *recorder = key;
    const uint8_t *bytes = recorder->bytes.items;
    return record->size == recorder->bytes.count - recorder->record_start &&
           memcmp(bytes + record->start, bytes + recorder->record_start, record->size) == 0;
}

/* Returns the offset of the record just written, or takes it back in favour of an equal one. */
static uint32_t close_record(struct site_recorder *recorder)
{
    struct record written = {recorder->record_start,
                             recorder->bytes.count - recorder->record_start};
    uint32_t hash = hash_bytes(recorder->bytes.items + written.start, written.size);
    struct record *equal = hash_table_find(&recorder->records, hash, recorder, equals_open_record);
    if (equal) {
        recorder->bytes.count = written.start;
        return equal->start;
    }
    hash_table_add(&recorder->records, hash, arena_copy(recorder->arena, &written, sizeof written));
    recorder->record_start = recorder->bytes.count;
    return written.start;
}

static uint32_t pack_location(struct location location)
{
    if (location.kind == IN_REGISTER)
        return location.index;
    ASSERT(location.index % sizeof(union value) == 0, "a frame slot is not aligned");
    return FIRST_FRAME_LOCATION + fold_sign(location.index / (int32_t)sizeof(union value));
}

static int compare_locations(const void *left, const void *right)
{
    return *(const int32_t *)left - *(const int32_t *)right;
}

/* Sorted, so that equal maps are shared and no slot is visited twice. */
static uint32_t write_stack_map(struct site_recorder *recorder)
{
    const struct site_description *description = recorder->description;
    if (!description->reference_count)
        return 0;
    recorder->locations.count = 0;
    for (uint32_t i = 0; i < description->reference_count; i++)
        VECTOR_PUSH(recorder->arena, &recorder->locations,
                    pack_location(description->references[i]));
    uint32_t *locations = recorder->locations.items, count = 1;
    qsort(locations, description->reference_count, sizeof *locations, compare_locations);
    for (uint32_t i = 1; i < description->reference_count; i++)
        if (locations[i] != locations[count - 1])
            locations[count++] = locations[i];
    write_number(recorder, count);
    for (uint32_t i = 0; i < count; i++)
        write_number(recorder, locations[i]);
    return close_record(recorder);
}

static void write_tag(struct site_recorder *recorder, enum value_tag tag, uint64_t payload)
{
    write_number(recorder, payload << VALUE_TAG_BITS | tag);
}

static void write_value(struct site_recorder *recorder, struct node *value)
{
    if (!value || (is_constant(value) && !value->integer)) {
        write_tag(recorder, VALUE_ZERO, 0);
    } else if (is_constant(value) && value->type == JAVA_REFERENCE) {
        write_tag(recorder, VALUE_ROOT, (uintptr_t)value->object);
    } else if (is_constant(value)) {
        write_tag(recorder, VALUE_CONSTANT, 0);
        write_number(recorder, fold_sign(value->integer));
    } else if (value->operation == OP_VIRTUAL_OBJECT) {
        write_tag(recorder, VALUE_OBJECT, number_of(recorder->arena, &recorder->objects, value));
    } else if (value->operation == OP_ELIDED_LOCK) {
        recorder->has_elided_locks = true;
        write_tag(recorder, VALUE_ELIDED, 0);
        write_value(recorder, value->inputs[0]);
    } else {
        const struct site_description *description = recorder->description;
        write_tag(recorder, value->type == JAVA_REFERENCE ? VALUE_REFERENCE : VALUE_PRIMITIVE,
                  pack_location(description->locate(value, description->context)));
    }
}

static void write_object(struct site_recorder *recorder, const struct node *object)
{
    const struct allocation *allocation = object->allocation;
    write_number(recorder, (uintptr_t)allocation->class);
    write_number(recorder, object->input_count);
    write_number(recorder, (uintptr_t)allocation->cache);
    if (allocation->cache)
        write_number(recorder, fold_sign(allocation->cache_low));
    for (uint32_t i = 0; i < object->input_count; i++) {
        if (!class_is_array(allocation->class)) {
            const struct field *field = allocation->fields[i];
            write_number(recorder, (uint64_t)field->offset << FIELD_TYPE_BITS | field->type);
        }
        write_value(recorder, object->inputs[i]);
    }
}

/* Writes the callers' records, and leaves this state's open. */
static void write_state(struct site_recorder *recorder, const struct node *state)
{
    uint32_t caller = 0;
    if (state->state) {
        write_state(recorder, state->state);
        caller = close_record(recorder);
    }
    write_number(recorder, caller);
    write_number(recorder, number_of(recorder->arena, &recorder->methods, state->position->method));
    write_number(recorder, state->position->bci);
    write_number(recorder, state->frame.local_count);
    write_number(recorder, state->frame.stack_depth);
    write_number(recorder, state->frame.lock_count);
    for (uint32_t i = 0; i < state->input_count; i++)
        write_value(recorder, state->inputs[i]);
}

static void add_state(struct site_recorder *recorder, struct site *site, const struct node *state)
{
    recorder->objects.members.count = 0;
    recorder->has_elided_locks = false;
    write_state(recorder, state);
    for (uint32_t i = 0; i < recorder->objects.members.count; i++) /* Which grows meanwhile. */
        write_object(recorder, recorder->objects.members.items[i]);
    write_number(recorder, 0);
    site->state = close_record(recorder);
    site->is_in_call = state->frame.is_in_call;
    site->has_elided_locks = recorder->has_elided_locks;
    site->trap_generation =
        trap_generation(state->position->method, state->position->bci, site->trap);
}

static struct site_recorder *recorder_create(struct arena *arena)
{
    struct site_recorder *recorder = ARENA_NEW(arena, struct site_recorder);
    recorder->arena = recorder->records.arena = arena;
    recorder->methods.table.arena = recorder->objects.table.arena = arena;
    write_number(recorder, 0); /* So that no record lies at offset 0. */
    recorder->record_start = recorder->bytes.count;
    return recorder;
}

void site_record(struct compilation *compilation, const struct site_description *description)
{
    if (!compilation->sites)
        compilation->sites = recorder_create(&compilation->arena);
    struct site_recorder *recorder = compilation->sites;
    const struct node *node = description->node;
    recorder->description = description;
    struct site site = {
        .offset = description->offset,
        .landing = description->landing,
        .stack_map = write_stack_map(recorder),
        .kind = description->kind,
        .unwinds = node->flags & NODE_UNWINDS,
        .trap = node->trap,
        .result = node->type,
    };
    if (node->state)
        add_state(recorder, &site, node->state);
    VECTOR_PUSH(recorder->arena, &recorder->sites, site);
}

static int compare_sites(const void *left, const void *right)
{
    return (int32_t)(((const struct site *)left)->offset - ((const struct site *)right)->offset);
}

struct site_table *site_table_create(const struct compilation *compilation)
{
    const struct site_recorder *recorder = compilation->sites;
    if (!recorder)
        return allocate_zeroed(sizeof(struct site_table));
    size_t sites_size = recorder->sites.count * sizeof(struct site);
    size_t methods_size = recorder->methods.members.count * sizeof(struct method *);
    struct site_table *table =
        reallocate(NULL, sizeof *table + sites_size + methods_size + recorder->bytes.count);
    table->site_count = recorder->sites.count;
    table->method_count = recorder->methods.members.count;
    table->methods = mempcpy(table->sites, recorder->sites.items, sites_size);
    for (uint32_t i = 0; i < table->method_count; i++)
        table->methods[i] = recorder->methods.members.items[i];
    table->bytes =
        memcpy(table->methods + table->method_count, recorder->bytes.items, recorder->bytes.count);
    qsort(table->sites, table->site_count, sizeof(struct site), compare_sites);
    return table;
}
