/* A method after instruction selection: the graph's blocks, holding instructions that say which
 * registers they need. Values are still in SSA form. Nothing here knows the processor.
 *
 * At each point a live value is in one register, or at home, or both. Its home is its slot in the
 * frame; a constant is always at home, and needs no slot. */
#pragma once

#include "jit/code_site.h"

enum {
    MAX_REGISTERS = 32,
    MAX_TEMPORARIES = 2,
    AT_HOME = -1, /* In place of a register's number. */
    ANY_REGISTER = -2,
    SHARES_ALL = 0xff,
    SLOT_SIZE = 8,
};

typedef uint32_t register_set;

static inline register_set register_bit(int reg)
{
    return (register_set)1 << (reg & (MAX_REGISTERS - 1));
}

#define FOR_EACH_REGISTER(reg, set)                                        \
    for (register_set reg##_rest = (set), reg;                             \
         reg##_rest && (reg = (register_set)__builtin_ctz(reg##_rest), 1); \
         reg##_rest &= reg##_rest - 1)

/* How far off a use is: see liveness.h. */
typedef uint64_t distance;

struct machine_value {
    struct node *node;
    /* Where its life starts. A constant has none, unless it is wanted in a register: it then has a
     * value of its own for that block, or for the loop that follows that block. */
    struct machine_block *block;
    enum java_type type;
    bool is_constant, is_phi;

    /* The allocator's results. */
    int8_t defined_in; /* A register, or AT_HOME. */
    bool has_slot;
    bool is_always_home; /* Stored where it is defined, rather than wherever it is evicted. */
    int32_t slot;        /* From the frame pointer. Selection sets it for a parameter in memory. */

    /* The allocator's notes. */
    int8_t reg, preferred;
    uint32_t stamp, reference_index;
    float weight, store_frequency;
    distance next_use;
    struct machine_value *partner; /* A phi whose register it would like to be in. */
    struct slot_group *group;
};

typedef VECTOR(struct machine_value *) value_list;

struct operand {
    struct machine_value *value;
    bool needs_register;
    int8_t hint; /* The register that the instruction will move it to, or ANY_REGISTER. */
    int8_t reg;  /* The allocator's choice, or AT_HOME. */
    distance next_use;
};

/* Of one value, unless the target is a phi. */
struct move {
    struct machine_value *source, *target;
    int8_t from, to;
    bool source_is_home; /* Though it is in a register too. */
    struct move *next;
};

/* Where the live values are while an instruction is at its site. */
struct snapshot {
    register_set occupied, also_home;
    struct machine_value **references; /* All the live ones, if the site collects. */
    uint32_t reference_count;
    struct machine_value *holds[]; /* For each occupied register in turn. */
};

struct assembler;
struct instruction;
typedef void emit_function(struct assembler *out, const struct instruction *self);

struct instruction {
    struct instruction *previous, *next;
    struct node *node;
    emit_function *emit;
    struct operand *inputs;
    uint32_t input_count;
    struct machine_value
        *result; /* May be null. Its `defined_in` starts as the demand on its register. */
    /* A bit for each input whose register the result may take. With SHARES_ALL it may also take one
     * that only a frame state needs, so it must not be written before the site. */
    uint8_t shared_inputs;
    uint8_t temporary_count; /* General registers that are apart from all the others. */
    uint8_t temporaries[MAX_TEMPORARIES];
    register_set clobbers;   /* No input is in one of these, unless that is its hint. */
    bool is_call;            /* It moves its inputs itself, and no register survives it. */
    bool has_site;           /* With the node's state, if it has one. */
    struct node *null_guard; /* The GUARD whose work its access does, or null. */

    /* For the target's use. */
    struct address {
        bool is_access;
        int8_t base, index; /* Indices of inputs, or negative. */
        uint8_t shift;
        int32_t displacement;
    } address;
    uint8_t opcode, size, condition;
    const struct node *folded; /* Another node whose work it does. */

    /* The allocator's. */
    distance position, result_next_use;
    value_list kept;    /* Values of its states that nothing later in the block keeps alive. */
    struct move *moves; /* To be done before it, one after the other. */
    struct snapshot *snapshot;
};

struct register_state {
    register_set occupied, also_home;
    struct machine_value *holds[MAX_REGISTERS];
};

struct live_value {
    struct machine_value *value;
    distance next_use;
};

struct live_list {
    struct live_value *items;
    uint32_t count;
};

struct machine_block {
    struct block *block;
    struct instruction *first, *last;
    value_list phis;

    /* Liveness. Both lists count from the block's start, and may include its phis. */
    struct live_list used, live_in;
    distance length;
    uint32_t call_count;

    /* The allocator's. Edge moves are done all at once, before the block's final jump. */
    struct register_state *entry, *exit; /* Only a block with several predecessors has an entry. */
    struct move *edge_moves;

    /* The layout's. */
    struct machine_block *sequel;      /* Where its final jump goes: its successor, or past that. */
    struct machine_block *destination; /* Itself, or for an empty block where it leads. */
    struct machine_block *next;        /* In the code. */
    bool is_aligned;
    uint32_t label;
};

struct machine_code {
    struct graph *graph;
    struct arena *arena;
    struct machine_block *blocks;  /* Parallel to graph->blocks. */
    struct machine_value **values; /* By node id; made on first use. */
    register_set allocatable[2];   /* General, then floating. */
    /* Bytes below the frame pointer. It starts at what is reserved, and grows by the slots. */
    uint32_t frame_size;
    uint32_t incoming_size; /* Bytes above the frame pointer that may hold parameters. */
    uint32_t stamp;         /* The last one given out, for marking values. */
};

#define FOR_EACH_MACHINE_BLOCK(each, code)            \
    for (struct machine_block *each = (code)->blocks; \
         each < (code)->blocks + (code)->graph->blocks.count; each++)

#define FOR_EACH_OPERAND(each, instruction)            \
    for (struct operand *each = (instruction)->inputs; \
         each < (instruction)->inputs + (instruction)->input_count; each++)

static inline struct machine_block *machine_block_of(const struct machine_code *code,
                                                     const struct block *block)
{
    return &code->blocks[block->index];
}

struct machine_value *value_create(struct machine_code *code, struct node *node);

static inline struct machine_value *value_of(struct machine_code *code, struct node *node)
{
    struct machine_value **known = &code->values[node->id];
    return *known ? *known : (*known = value_create(code, node));
}

static inline struct machine_value *phi_input(struct machine_code *code,
                                              const struct machine_value *phi, uint32_t index)
{
    return value_of(code, phi->node->inputs[index]);
}

static inline bool site_collects(const struct instruction *instruction)
{
    enum operation operation = instruction->node->operation;
    return instruction->has_site && operation != OP_GUARD && operation != OP_DEOPTIMIZE;
}

/* Whether a state's input is more state, rather than a value. */
static inline bool is_part_of_state(const struct node *node)
{
    return operations[node->operation].effects & FLOATS && !is_constant(node);
}

/* The phases, in their order. */

/* A seed other than 0 asks for few registers and needless spills. */
void allocate_registers(struct machine_code *code, uint64_t stress_seed);
/* Also drops the moves that turn out to do nothing. */
void assign_slots(struct machine_code *code);
/* Stops the VM if any use, state or stack map would see the wrong value. */
void check_allocation(struct machine_code *code);
/* Chains the blocks that need code, starting at the entry. */
void lay_out_blocks(struct machine_code *code);

/* After assign_slots. */

/* Whether the definition is to be followed by a store to the value's slot. */
static inline bool is_stored_when_defined(const struct machine_value *value)
{
    return value->is_always_home && value->defined_in != AT_HOME;
}

static inline struct location location_of(const struct machine_value *value, int reg)
{
    return reg == AT_HOME ? (struct location){IN_FRAME, value->slot}
                          : (struct location){IN_REGISTER, reg};
}

/* Fills in where the references and the state's values are. The description is good until
 * site_close, and until then no other may be opened. */
void site_open(struct machine_code *code, const struct instruction *instruction,
               struct site_description *site);
void site_close(const struct instruction *instruction);
