/* WhiteBox's native for testing passes: it runs those that are named, on the caller's thread, and
 * generates no code. */
#include "base/clock.h"
#include "base/text.h"
#include "jdk/white_box.h"
#include "jit/builder/builder.h"
#include "jit/ir_text.h"
#include "jit/optimizing/escape/escape.h"
#include "jit/optimizing/passes.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include <stdlib.h>

static const char *text_of(struct graph *graph, struct glossary *glossary)
{
    char *buffer;
    size_t size;
    FILE *stream = open_memstream(&buffer, &size);
    ir_print_noting(stream, graph, glossary);
    fclose(stream);
    const char *text = text_copy(graph->arena, buffer, size);
    free(buffer);
    return text;
}

static void reparse(struct graph *graph)
{
    struct glossary glossary = {.arena = graph->arena};
    *graph = *ir_parse(graph->compilation, text_of(graph, &glossary), &glossary);
}

static const struct named_pass {
    const char *name;
    void (*run)(struct graph *graph);
} passes[] = {
#define PASS(name) {#name, name},
#include "jit/optimizing/passes.def"
    PASS(analyze_escapes) PASS(elide_locks) PASS(place_allocations) PASS(optimize) PASS(reparse)
#undef PASS
};

static void run_named_pass(struct graph *graph, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        if (strcmp(name, passes[i].name) == 0) {
            run_pass(graph, passes[i].name, passes[i].run);
            return;
        }
    }
    bail_out(graph->compilation, BAILOUT_PERMANENT,
             arena_format(graph->arena, "no pass is called %s", name));
}

static const char *verified_text(struct graph *graph)
{
    const char *text = text_of(graph, NULL), *fault = ir_find_fault(graph);
    if (fault)
        bail_out(graph->compilation, BAILOUT_PERMANENT,
                 arena_format(graph->arena, "%s\n%s", fault, text));
    return text;
}

/* Null if it bails out. */
static const char *transform(struct compilation *compilation, const char *text, const char *names)
{
    if (setjmp(compilation->escape))
        return NULL;
    if (!compilation->method->code)
        bail_out(compilation, BAILOUT_PERMANENT, "the method has no bytecode");
    struct graph *graph = compilation->graph =
        text ? ir_parse(compilation, text, &(struct glossary){0}) : build_graph(compilation);
    const char *graphs = verified_text(graph);
    word_list words = {0};
    text_split_words(graph->arena, names, &words);
    VECTOR_FOR_EACH(name, &words) {
        run_named_pass(graph, *name);
        graphs = arena_format(graph->arena, "%s\n%s", graphs, verified_text(graph));
    }
    return graphs;
}

static union value run_passes(struct white_box_call *call)
{
    if (!class_link(call->thread, call->method->holder))
        return NO_RESULT;
    const struct directive *directive = directive_acquire(call->method, LEVEL_OPTIMIZED);
    struct compilation compilation = {.thread = call->thread,
                                      .method = call->method,
                                      .level = LEVEL_OPTIMIZED,
                                      .entry_bci = METHOD_ENTRY,
                                      .directive = directive,
                                      .start_time = clock_nanoseconds(CLOCK_MONOTONIC)};
    const char *text = call->arguments[1].reference ? white_box_text(call, 1) : NULL;
    text = transform(&compilation, text, white_box_text(call, 2));
    const char *outcome = arena_format(&call->arena, "%s", text ?: compilation.bailout_reason);
    compilation_discard(&compilation);
    directive_release(directive);
    if (text)
        return (union value){.reference = string_from_utf8(call->thread, outcome)};
    throw_new(call->thread, "java/lang/IllegalArgumentException", "%s", outcome);
    return NO_RESULT;
}

const struct white_box_native white_box_pass_natives[] = {
    {"runCompilerPasses", run_passes},
    {0},
};
