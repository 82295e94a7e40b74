/* The tables behind subtype checks, which struct class describes. A class that adds nothing to its
 * parent's interfaces or secondary supertypes shares the parent's tables. */
#include "vm/class_construction.h"
#include <string.h>

/* The slot that holds `super`, or the empty one where it belongs. */
static uint32_t *find_slot(uint32_t *table, uint32_t mask, const struct class *super)
{
    uint32_t slot = dispatch_hash(super) & mask;
    while (table[slot] && table[slot] != (uintptr_t)super)
        slot = (slot + 1) & mask;
    return &table[slot];
}

bool class_has_secondary_super(const struct class *class, const struct class *super)
{
    return *find_slot(class->secondary_supers, class->secondary_mask, super);
}

/* False if it was there already. */
static bool add_to_table(uint32_t *table, uint32_t mask, const struct class *super)
{
    uint32_t *slot = find_slot(table, mask, super);
    bool is_new = !*slot;
    *slot = (uint32_t)(uintptr_t)super;
    return is_new;
}

/* At most half of the table is used, so most probes end at once. */
static uint32_t mask_for(uint32_t count)
{
    uint32_t capacity = 2;
    while (capacity < 2 * count)
        capacity *= 2;
    return capacity - 1;
}

void class_collect_interfaces(struct class *class)
{
    const struct class *super = class->super;
    if (!super)
        return;
    if (!class->interface_count) {
        class->all_interfaces = super->all_interfaces;
        class->all_interface_count = super->all_interface_count;
        return;
    }
    uint32_t most = 0, count = 0;
    for (uint32_t i = 0; i < class->interface_count; i++)
        most += 1 + class->interfaces[i]->all_interface_count;
    uint32_t mask = mask_for(most);
    SCRATCH_ARENA(scratch);
    uint32_t small[64] = {0};
    uint32_t *seen = mask < COUNT_OF(small) ? small : ARENA_ARRAY(&scratch, uint32_t, mask + 1);
    struct class **all =
        loader_allocate(class->loader, (most + super->all_interface_count) * sizeof(void *));
    for (uint32_t i = 0; i < class->interface_count; i++) {
        struct class *direct = class->interfaces[i];
        for (uint32_t j = 0; j <= direct->all_interface_count; j++) {
            struct class *each = j ? direct->all_interfaces[j - 1] : direct;
            if (!class_has_secondary_super(super, each) && add_to_table(seen, mask, each))
                all[count++] = each;
        }
    }
    for (uint32_t i = 0; i < super->all_interface_count; i++)
        all[count++] = super->all_interfaces[i];
    class->all_interfaces = all;
    class->all_interface_count = count;
}

static void extend_secondaries(struct class *class, struct class *const *secondaries,
                               uint32_t count)
{
    const uint32_t *inherited = class->secondary_supers;
    uint32_t inherited_mask = class->secondary_mask;
    bool is_secondary = class->depth == PRIMARY_SUPER_COUNT;
    uint32_t total = count + is_secondary;
    for (uint32_t i = 0; i <= inherited_mask; i++)
        total += inherited[i] != 0;
    uint32_t mask = mask_for(total);
    uint32_t *table = loader_allocate(class->loader, (mask + 1) * sizeof *table);
    if (is_secondary)
        add_to_table(table, mask, class);
    for (uint32_t i = 0; i < count; i++)
        add_to_table(table, mask, secondaries[i]);
    for (uint32_t i = 0; i <= inherited_mask; i++)
        if (inherited[i])
            add_to_table(table, mask, (struct class *)(uintptr_t)inherited[i]);
    class->secondary_supers = table;
    class->secondary_mask = mask;
}

void class_set_supertypes(struct class *class, struct class *parent, bool is_secondary,
                          struct class *const *secondaries, uint32_t count)
{
    static uint32_t no_secondaries[1];
    class->primary_parent = parent;
    class->secondary_supers = no_secondaries;
    if (parent) {
        memcpy(class->primary_supers, parent->primary_supers, sizeof class->primary_supers);
        class->secondary_supers = parent->secondary_supers;
        class->secondary_mask = parent->secondary_mask;
        is_secondary |= parent->depth + 1 >= PRIMARY_SUPER_COUNT;
        class->depth = is_secondary ? PRIMARY_SUPER_COUNT : parent->depth + 1;
    }
    if (!is_secondary)
        class->primary_supers[class->depth] = (uint32_t)(uintptr_t) class;
    if (is_secondary || count)
        extend_secondaries(class, secondaries, count);
}
