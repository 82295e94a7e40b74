/* Switches: a search that splits the keys where their frequencies balance, down to a jump table
 * where they are dense, or to a few comparisons, the likeliest first. */
#include "jit/x86_64/emission.h"

enum {
    FEW_RUNS = 4,
    TABLE_ENTRIES_PER_RUN = 8, /* Beyond this, a table is too sparse. */
};

/* Adjacent keys that lead to one place. */
struct run {
    int32_t low, high;
    label target;
    float weight;
};

struct search {
    struct assembler *out;
    int key, temporary;
    label otherwise;
};

/* Sets the flags "above" if the key is out of range. Returns a register with the key less `low`. */
static int emit_range_test(const struct search *search, int32_t low, int32_t high)
{
    int index = low ? SCRATCH_REGISTER : search->key;
    if (low)
        emit(search->out, X_LEA, 4, index, memory_at(search->key, -low));
    emit_binary(search->out, X_CMP, 4, in_register(index), immediate(high - low));
    return index;
}

static void emit_run_test(const struct search *search, const struct run *run)
{
    if (run->low == run->high)
        emit_binary(search->out, X_CMP, 4, in_register(search->key), immediate(run->low));
    else
        emit_range_test(search, run->low, run->high);
    emit_jump_if(search->out, run->low == run->high ? CC_EQUAL : CC_NOT_ABOVE, run->target);
}

static void emit_table(const struct search *search, const struct run *runs, uint32_t count)
{
    struct assembler *out = search->out;
    label table = label_create(out);
    int index = emit_range_test(search, runs[0].low, runs[count - 1].high);
    emit_jump_if(out, CC_ABOVE, search->otherwise);
    emit(out, X_LEA, 8, search->temporary, at_label(table));
    emit(out, X_MOVSXD, 8, SCRATCH_REGISTER, indexed(search->temporary, index, 2, 0));
    emit(out, X_ADD, 8, SCRATCH_REGISTER, in_register(search->temporary));
    emit_unary(out, X_JMP, 4, SCRATCH);
    enter_section(out, SECTION_DATA);
    emit_alignment(out, 4);
    label_bind(out, table);
    int64_t key = runs[0].low;
    for (const struct run *run = runs; run < runs + count; run++) {
        for (; key <= run->high; key++)
            emit_label_difference(out, key < run->low ? search->otherwise : run->target, table);
    }
    enter_section(out, SECTION_MAIN);
}

static struct run *heaviest(struct run *runs, uint32_t count)
{
    struct run *best = runs;
    for (struct run *run = runs; run < runs + count; run++)
        best = run->weight > best->weight ? run : best;
    return best;
}

/* Returns whether it runs off its end when no case matches. */
static bool emit_search(const struct search *search, struct run *runs, uint32_t count)
{
    if (count <= FEW_RUNS) {
        for (uint32_t i = 0; i < count; i++) {
            struct run *likeliest = heaviest(runs, count);
            emit_run_test(search, likeliest);
            likeliest->weight = -1;
        }
        return true;
    }
    float total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += runs[i].weight;
    if ((int64_t)runs[count - 1].high - runs[0].low < (int64_t)count * TABLE_ENTRIES_PER_RUN) {
        if (heaviest(runs, count)->weight > total / 2)
            emit_run_test(search, heaviest(runs, count));
        emit_table(search, runs, count);
        return false;
    }
    uint32_t split = 1;
    for (float below = runs[0].weight;
         split < count - 1 && below + runs[split].weight / 2 < total / 2;)
        below += runs[split++].weight;
    label upper = label_create(search->out);
    emit_binary(search->out, X_CMP, 4, in_register(search->key), immediate(runs[split].low));
    emit_jump_if(search->out, CC_NOT_LESS, upper);
    if (emit_search(search, runs, split))
        emit_jump(search->out, search->otherwise);
    label_bind(search->out, upper);
    return emit_search(search, runs + split, count - split);
}

static void emit_switch(struct assembler *out, const struct instruction *self)
{
    const struct switch_cases *cases = self->node->cases;
    const block_list *successors = &self->node->block->successors;
    struct search search = {out, input_register(self, 0), self->temporaries[0],
                            block_label(out, successors->items[0])};
    uint32_t *key_counts = ARENA_ARRAY(out->arena, uint32_t, successors->count);
    for (uint32_t i = 0; i < cases->count; i++)
        key_counts[cases->entries[i].successor]++;
    struct run *runs = ARENA_ARRAY(out->arena, struct run, cases->count);
    uint32_t count = 0;
    for (const struct switch_entry *entry = cases->entries; entry < cases->entries + cases->count;
         entry++) {
        const struct block *successor = successors->items[entry->successor];
        label target = block_label(out, successor);
        if (target == search.otherwise)
            continue;
        if (!count || runs[count - 1].target != target || runs[count - 1].high + 1 != entry->key)
            runs[count++] = (struct run){entry->key, .target = target};
        runs[count - 1].high = entry->key;
        /* Even keys that were never seen have some weight, which keeps the search shallow. */
        runs[count - 1].weight += successor->probability / (float)key_counts[entry->successor] +
                                  0.05f / (float)cases->count;
    }
    if (emit_search(&search, runs, count))
        emit_jump_to_block(out, successors->items[0]);
}

void select_switch(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_switch, 0)->temporary_count = 1;
    use_register(selection, node->inputs[0]);
}
