/* Profiles. One block of memory holds a method's counters, and a table sorted by bytecode index
 * finds those of an instruction. */
#include "jit/profile.h"
#include "classfile/bytecode.h"
#include "vm/loader.h"
#include <string.h>

enum {
    CLASS_PROFILE_WORDS = sizeof(struct class_profile) / sizeof(uint32_t)
};

struct profile {
    uint32_t entry_count;
    uint32_t site_count, word_count;
    uint32_t *words;
    struct profile_site {
        uint32_t bci;
        uint32_t first_word : 31;
        uint32_t has_classes : 1;
    } sites[];
};

static bool profiles_classes(enum opcode opcode)
{
    return opcode == BYTECODE_INVOKEVIRTUAL || opcode == BYTECODE_INVOKEINTERFACE ||
           opcode == BYTECODE_CHECKCAST || opcode == BYTECODE_INSTANCEOF ||
           opcode == BYTECODE_AASTORE;
}

static uint32_t words_for(const struct instruction *instruction)
{
    if (profiles_classes(instruction->opcode))
        return CLASS_PROFILE_WORDS;
    if (instruction->opcode == BYTECODE_TABLESWITCH || instruction->opcode == BYTECODE_LOOKUPSWITCH)
        return 1 + instruction->case_count;
    return bytecode_descriptions[instruction->opcode].flags == BYTECODE_BRANCHES ? 2 : 0;
}

/* Counts the sites and their words, and describes them if `sites` is not null. */
static struct profile lay_out(const struct bytecode *code, struct profile_site *sites)
{
    struct profile sizes = {0};
    for (uint32_t bci = 0; bci < code->length;) {
        struct instruction instruction = instruction_decode(code->bytes, bci);
        uint32_t words = words_for(&instruction);
        if (words && sites)
            sites[sizes.site_count] =
                (struct profile_site){bci, sizes.word_count, profiles_classes(instruction.opcode)};
        sizes.site_count += words != 0;
        sizes.word_count += words;
        bci = instruction.next;
    }
    return sizes;
}

static struct profile *profile_of(const struct method *method)
{
    struct method_record *record = method->record;
    return record ? record->profile : NULL;
}

void profile_create(struct method *method)
{
    if (profile_of(method))
        return;
    struct profile sizes = lay_out(method->code, NULL), *absent = NULL;
    struct profile *profile = loader_allocate(
        method->holder->loader, sizeof(sizes) + sizes.site_count * sizeof(struct profile_site) +
                                    sizes.word_count * sizeof(uint32_t));
    *profile = lay_out(method->code, profile->sites);
    profile->words = (uint32_t *)&profile->sites[profile->site_count];
    atomic_compare_exchange_strong(&method_record_of(method)->profile, &absent, profile);
}

static uint32_t *words_at(const struct method *method, uint32_t bci, bool has_classes)
{
    const struct profile *profile = profile_of(method);
    for (uint32_t low = 0, high = profile ? profile->site_count : 0; low < high;) {
        uint32_t middle = (low + high) / 2;
        struct profile_site site = profile->sites[middle];
        if (site.bci == bci)
            return site.has_classes == has_classes ? &profile->words[site.first_word] : NULL;
        if (site.bci < bci)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

uint32_t *profile_branch_counts(struct method *method, uint32_t bci)
{
    return words_at(method, bci, false);
}

struct class_profile *profile_classes(struct method *method, uint32_t bci)
{
    return (struct class_profile *)words_at(method, bci, true);
}

uint32_t *profile_entry_count(struct method *method)
{
    struct profile *profile = profile_of(method);
    return profile ? &profile->entry_count : NULL;
}

void profile_reset(struct method *method)
{
    struct profile *profile = profile_of(method);
    if (profile) {
        profile->entry_count = 0;
        memset(profile->words, 0, profile->word_count * sizeof(uint32_t));
    }
}

void profile_forget_dead_classes(struct profile *profile)
{
    for (uint32_t i = 0; i < profile->site_count; i++) {
        if (!profile->sites[i].has_classes)
            continue;
        struct class_profile *seen =
            (struct class_profile *)&profile->words[profile->sites[i].first_word];
        for (int k = 0; k < PROFILED_CLASSES; k++) {
            const struct class *class = (const struct class *)(uintptr_t)seen->classes[k];
            if (class && loader_is_dead(class->loader))
                seen->classes[k] = seen->counts[k] = 0;
        }
    }
}
