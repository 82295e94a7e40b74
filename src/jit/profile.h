/* Profiles: what code at level 3 has seen, by instruction. Counts are racy and may wrap, so they
 * guide guesses and prove nothing. */
#pragma once

#include "jit/method_record.h"

enum {
    PROFILED_CLASSES = 4
};

/* OP_PROFILE_CLASS counts null, or the class's entry, claiming an empty one, or else `others`. */
struct class_profile {
    uint32_t classes[PROFILED_CLASSES]; /* Addresses, or 0. */
    uint32_t counts[PROFILED_CLASSES];
    uint32_t others, nulls;
};

static inline struct class *profiled_class(const struct class_profile *profile, int index)
{
    return (struct class *)(uintptr_t)profile->classes[index];
}

/* For code that is to profile. Makes the method's profile on first use. Thread-safe. */
void profile_create(struct method *method);

/* These return null if the method has no profile. */
/* Of a conditional branch: taken, then not taken. Of a switch: the default, then each case. */
uint32_t *profile_branch_counts(struct method *method, uint32_t bci);
/* `value` is one of these, or the position of an argument in a call's descriptor. Only the first
 * few arguments that can have several classes are profiled. */
enum {
    PROFILED_OPERAND = -1, /* A receiver, what a cast or instanceof tests, or aastore's array. */
    PROFILED_RESULT = -2,
};
struct instruction;
struct class_profile *profile_classes(struct method *method, const struct instruction *instruction,
                                      int value);
/* How often a call has returned an object that it allocated. Null too if it cannot. */
uint32_t *profile_fresh_results(struct method *method, const struct instruction *call);
/* Of the exceptions tested against an entry of the exception table. */
struct class_profile *profile_exceptions(struct method *method, uint32_t handler);
/* How often the method's profiling code was entered. */
uint32_t *profile_entry_count(struct method *method);

/* Starts the counts again. */
void profile_reset(struct method *method);
/* With the world stopped: forgets the classes that are being unloaded. */
void profile_forget_dead_classes(struct profile *profile);
