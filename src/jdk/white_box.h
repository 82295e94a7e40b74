/* The WhiteBox API: natives with which tests look into the VM and steer it. */
#pragma once

#include "jdk/binding.h"
#include "jit/method_record.h"

/* One call. If the first argument is a reference, it is not null. */
struct white_box_call {
    struct thread *thread;
    const char *name;       /* Of the native. */
    union value *arguments; /* Without the receiver. */
    struct method *method;  /* If the first argument is an Executable. */
    struct arena arena;
};

struct white_box_native {
    const char *name;
    union value (*function)(struct white_box_call *call);
};

/* Each ends with a null name. */
extern const struct white_box_native white_box_code_natives[], white_box_compiler_natives[],
    white_box_flag_natives[], white_box_pass_natives[];

/* What events give as their reason. */
#define WHITE_BOX_REASON "WhiteBox"

static inline struct policy_state *policy_of(const struct white_box_call *call)
{
    return &method_record_of(call->method)->policy;
}

/* A String argument; empty for null. */
const char *white_box_text(struct white_box_call *call, int index);
/* Counts optimizations and deoptimizations from now on. */
void white_box_count_events(void);

#define INT_RESULT(number) ((union value){.i = (int32_t)(number)})
#define NO_RESULT ((union value){0})
