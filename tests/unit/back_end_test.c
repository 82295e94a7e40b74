/* Random graphs, compiled with the checker on, run, and compared with their evaluation in C. */
#include "base/options.h"
#include "random_graph.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#ifndef GRAPH_COUNT
#define GRAPH_COUNT 400
#endif

enum {
    CODE_SIZE = 1 << 20,
    FIRST_FLOAT = 176, /* In an array: floats start here, and doubles follow them. */
    FIRST_DOUBLE = 208,
};

/* Calls `code` as compiled code would, with the arguments of random_parameters. */
int64_t call_compiled(const void *code, const int64_t *arguments, struct thread *thread);
__asm__(".intel_syntax noprefix\n"
        ".text\n"
        "call_compiled:\n"
        "push rbx; push r12; push r13; push r14; push r15\n"
        "mov r11, rdi; mov rax, rsi; mov r15, rdx\n"
        "mov rdi, [rax]; mov rsi, [rax + 8]; mov rdx, [rax + 16]; mov rcx, [rax + 24]\n"
        "movq xmm0, [rax + 32]; movq xmm1, [rax + 40]; mov r8, [rax + 48]; mov r9, [rax + 56]\n"
        "push [rax + 72]; push [rax + 64]\n"
        "call r11\n"
        "add rsp, 16\n"
        "pop r15; pop r14; pop r13; pop r12; pop rbx\n"
        "ret\n"
        ".att_syntax\n");

struct outcome {
    int64_t result;
    char arrays[2][RANDOM_ARRAY_SIZE];
};

static void prepare(struct outcome *outcome, int64_t *arguments, uint64_t seed)
{
    for (size_t i = 0; i < sizeof(outcome->arrays); i++)
        outcome->arrays[i % 2][i / 2] = (char)random_next(&seed);
    for (int i = 0; i < RANDOM_PARAMETER_COUNT; i++)
        arguments[i] =
            i < 2 ? (intptr_t)outcome->arrays[i] : random_bits(&seed, random_parameters[i]);
}

/* Java leaves the bits of a computed NaN open. */
static void unify_nans(struct outcome *outcome)
{
    for (int i = 0; i < 2; i++) {
        for (int offset = FIRST_FLOAT; offset < FIRST_DOUBLE; offset += sizeof(float)) {
            if (isnan(FIELD(float, outcome->arrays[i], offset)))
                FIELD(float, outcome->arrays[i], offset) = NAN;
        }
        for (int offset = FIRST_DOUBLE; offset < RANDOM_ARRAY_SIZE; offset += sizeof(double)) {
            if (isnan(FIELD(double, outcome->arrays[i], offset)))
                FIELD(double, outcome->arrays[i], offset) = NAN;
        }
    }
}

static void check_graph(void *memory, uint64_t seed)
{
    static struct thread thread;
    static struct method method;
    struct compilation compilation = {
        .method = &method, .level = LEVEL_OPTIMIZED, .id = (uint32_t)seed};
    build_random_graph(&compilation, seed);
    generate_code(&compilation);
    cr_assert_leq(compilation.code_size, CODE_SIZE);
    memcpy(memory, compilation.code, compilation.code_size);
    for (uint64_t run = 0; run < 3; run++) {
        struct outcome expected, actual;
        int64_t arguments[RANDOM_PARAMETER_COUNT];
        prepare(&expected, arguments, 3 * seed + run);
        expected.result = evaluate_graph(compilation.graph, arguments);
        prepare(&actual, arguments, 3 * seed + run);
        actual.result = call_compiled(memory, arguments, &thread);
        unify_nans(&expected);
        unify_nans(&actual);
        if (memcmp(&expected, &actual, sizeof(actual)) != 0) {
            ir_print(stderr, compilation.graph);
            print_machine_code(stderr, &compilation, memory);
            cr_assert_fail("seed %d", (int)seed);
        }
    }
    arena_release(&compilation.arena);
}

static void check_graphs(int avx_level, bool stresses)
{
    void *memory = mmap(NULL, CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(memory, MAP_FAILED);
    options.verify_ir = true;
    options.use_avx = avx_level;
    options.stress_register_allocation = stresses;
    uint64_t first = (uint64_t)(2 * avx_level + stresses) * GRAPH_COUNT;
    for (uint64_t seed = first; seed < first + GRAPH_COUNT; seed++)
        check_graph(memory, seed);
    munmap(memory, CODE_SIZE);
}

Test(back_end, baseline_instructions)
{
    check_graphs(0, false);
}

Test(back_end, baseline_instructions_with_few_registers)
{
    check_graphs(0, true);
}

Test(back_end, all_instructions)
{
    check_graphs(2, false);
}

Test(back_end, all_instructions_with_few_registers)
{
    check_graphs(2, true);
}
