/* What a compilation relies on, and giving up on it. */
#include "jit/compilation.h"
#include "base/clock.h"
#include "base/options.h"
#include "vm/loader.h"
#include "vm/mm/roots.h"

_Noreturn void bail_out(struct compilation *compilation, enum bailout kind, const char *reason)
{
    compilation->bailout = kind;
    compilation->bailout_reason = reason;
    longjmp(compilation->escape, 1);
}

void compilation_check_budget(struct compilation *compilation)
{
    if (compilation->arena.size + compilation->scratch.size > options.compilation_memory_limit)
        bail_out(compilation, BAILOUT_TOO_BIG, "over the CompilationMemoryLimit");
    int64_t elapsed = clock_nanoseconds(CLOCK_MONOTONIC) - compilation->start_time;
    if (elapsed / NANOSECONDS_PER_MILLISECOND > options.compilation_time_limit)
        bail_out(compilation, BAILOUT_TOO_BIG, "over the CompilationTimeLimit");
}

void compilation_assume(struct compilation *compilation, struct assumption assumption)
{
    VECTOR_FOR_EACH(known, &compilation->assumptions) {
        if (known->kind == assumption.kind && known->class == assumption.class &&
            known->method == assumption.method && known->call_site == assumption.call_site &&
            known->only_class == assumption.only_class && known->target == assumption.target &&
            known->target_count <= assumption.target_count)
            return;
    }
    if (assumption.class)
        compilation_use_loader(compilation, assumption.class->loader);
    VECTOR_PUSH(&compilation->arena, &compilation->assumptions, assumption);
}

void compilation_use_loader(struct compilation *compilation, struct loader *loader)
{
    if (loader->is_permanent)
        return;
    VECTOR_FOR_EACH(known, &compilation->loaders) {
        if (*known == loader)
            return;
    }
    VECTOR_PUSH(&compilation->arena, &compilation->loaders, loader);
}

void compilation_discard(struct compilation *compilation)
{
    VECTOR_FOR_EACH(each, &compilation->roots)
        root_release(*each);
    site_list_release(&compilation->allocation_sites);
    arena_release(&compilation->arena);
    arena_release(&compilation->scratch);
    *compilation = (struct compilation){0};
}
