/* Profiles. One block of memory holds a method's counters, and a table sorted by bytecode index
 * finds those of an instruction. The class profiles of the exception handlers come first. */
#include "jit/profile.h"
#include "classfile/bytecode.h"
#include "vm/loader.h"
#include <string.h>

enum {
    CLASS_PROFILE_WORDS = sizeof(struct class_profile) / sizeof(uint32_t),
    PROFILED_ARGUMENTS = 2,
};

struct profile_site {
    uint32_t bci;
    uint32_t first_word : 28;
    uint32_t class_count : 4; /* 0 for a branch. */
};

struct profile {
    uint32_t entry_count;
    uint32_t site_count, word_count, handler_count;
    struct profile_site *sites;
    uint32_t *words;
};

static bool may_vary(const char *descriptor)
{
    static const char string[] = "Ljava/lang/String;";
    return *descriptor == 'L' && strncmp(descriptor, string, sizeof(string) - 1) != 0;
}

static bool is_profiled_call(enum opcode opcode)
{
    return opcode >= BYTECODE_INVOKEVIRTUAL && opcode <= BYTECODE_INVOKEINTERFACE;
}

static bool profiles_operand(enum opcode opcode)
{
    return opcode == BYTECODE_INVOKEVIRTUAL || opcode == BYTECODE_INVOKEINTERFACE ||
           opcode == BYTECODE_CHECKCAST || opcode == BYTECODE_INSTANCEOF ||
           opcode == BYTECODE_AASTORE;
}

/* How many class profiles an instruction has. `place` becomes that of the one for `wanted`. */
static uint32_t count_classes(const struct method *method, const struct instruction *instruction,
                              int wanted, int *place)
{
    int count = 0, arguments = 0;
    if (profiles_operand(instruction->opcode) && count++ == 0 && wanted == PROFILED_OPERAND)
        *place = 0;
    if (!is_profiled_call(instruction->opcode))
        return count;
    const char *descriptor =
        pool_member(&method->holder->file->pool, instruction->index).descriptor->text + 1;
    for (int i = 0; *descriptor != ')'; i++, descriptor = descriptor_skip(descriptor)) {
        if (may_vary(descriptor) && arguments++ < PROFILED_ARGUMENTS) {
            *place = i == wanted ? count : *place;
            count++;
        }
    }
    if (!may_vary(descriptor + 1))
        return count;
    *place = wanted == PROFILED_RESULT ? count : *place;
    return count + 1;
}

static uint32_t count_branches(const struct instruction *instruction)
{
    if (instruction_is_switch(instruction))
        return 1 + instruction->case_count;
    return bytecode_descriptions[instruction->opcode].flags == BYTECODE_BRANCHES ? 2 : 0;
}

/* A call that returns an object has one counter, after its class profiles. */
static bool counts_fresh_results(const struct method *method, const struct instruction *instruction)
{
    if (!is_profiled_call(instruction->opcode))
        return false;
    const struct symbol *descriptor =
        pool_member(&method->holder->file->pool, instruction->index).descriptor;
    char result = strrchr(descriptor->text, ')')[1];
    return result == 'L' || result == '[';
}

/* Counts the sites and their words, and describes them if `sites` is not null. */
static struct profile lay_out(const struct method *method, struct profile_site *sites)
{
    const struct bytecode *code = method->code;
    struct profile profile = {.word_count = code->handler_count * CLASS_PROFILE_WORDS,
                              .handler_count = code->handler_count,
                              .sites = sites};
    for (uint32_t bci = 0; bci < code->length;) {
        struct instruction instruction = instruction_decode(code->bytes, bci);
        uint32_t class_count = count_classes(method, &instruction, PROFILED_OPERAND, &(int){0});
        uint32_t words = class_count * CLASS_PROFILE_WORDS + count_branches(&instruction) +
                         counts_fresh_results(method, &instruction);
        if (words && sites)
            sites[profile.site_count] = (struct profile_site){bci, profile.word_count, class_count};
        profile.site_count += words != 0;
        profile.word_count += words;
        bci = instruction.next;
    }
    return profile;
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
    struct profile sizes = lay_out(method, NULL), *absent = NULL;
    struct profile *profile = loader_allocate(
        method->holder->loader, sizeof(sizes) + sizes.site_count * sizeof(struct profile_site) +
                                    sizes.word_count * sizeof(uint32_t));
    *profile = lay_out(method, (struct profile_site *)(profile + 1));
    profile->words = (uint32_t *)&profile->sites[profile->site_count];
    atomic_compare_exchange_strong(&method_record_of(method)->profile, &absent, profile);
}

static uint32_t *words_at(const struct method *method, uint32_t bci)
{
    const struct profile *profile = profile_of(method);
    for (uint32_t low = 0, high = profile ? profile->site_count : 0; low < high;) {
        uint32_t middle = (low + high) / 2;
        struct profile_site site = profile->sites[middle];
        if (site.bci == bci)
            return &profile->words[site.first_word];
        if (site.bci < bci)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

uint32_t *profile_branch_counts(struct method *method, uint32_t bci)
{
    return words_at(method, bci);
}

struct class_profile *profile_classes(struct method *method, const struct instruction *instruction,
                                      int value)
{
    int place = -1;
    count_classes(method, instruction, value, &place);
    uint32_t *words = place < 0 ? NULL : words_at(method, instruction->bci);
    return words ? (struct class_profile *)words + place : NULL;
}

uint32_t *profile_fresh_results(struct method *method, const struct instruction *call)
{
    uint32_t *words = counts_fresh_results(method, call) ? words_at(method, call->bci) : NULL;
    return words ? words + (size_t)count_classes(method, call, PROFILED_OPERAND, &(int){0}) *
                               CLASS_PROFILE_WORDS
                 : NULL;
}

struct class_profile *profile_exceptions(struct method *method, uint32_t handler)
{
    struct profile *profile = profile_of(method);
    return profile ? (struct class_profile *)profile->words + handler : NULL;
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

static void forget_classes(uint32_t *words, uint32_t count)
{
    for (struct class_profile *seen = (struct class_profile *)words; count--; seen++) {
        for (int k = 0; k < PROFILED_CLASSES; k++) {
            const struct class *class = (const struct class *)(uintptr_t)seen->classes[k];
            if (class && loader_is_dead(class->loader))
                seen->classes[k] = seen->counts[k] = 0;
        }
    }
}

void profile_forget_dead_classes(struct profile *profile)
{
    forget_classes(profile->words, profile->handler_count);
    for (uint32_t i = 0; i < profile->site_count; i++)
        forget_classes(&profile->words[profile->sites[i].first_word],
                       profile->sites[i].class_count);
}
