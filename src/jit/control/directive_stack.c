/* The directive stack. The directives of one text share its memory, which lasts while any of them
 * is on the stack or held. */
#include "jit/control/directive_stack.h"
#include "base/text.h"
#include "jit/compilation.h"
#include "vm/diagnostic_command.h"
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

struct directive_source {
    struct arena arena;
    _Atomic uint32_t users;
};

struct entry {
    const struct parsed_directive *directive;
    struct directive_source *source;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(struct entry) stack;

static void release(struct directive_source *source)
{
    if (--source->users == 0) {
        arena_release(&source->arena);
        free(source);
    }
}

static bool push_all(directive_list directives, struct directive_source *source)
{
    pthread_mutex_lock(&mutex);
    /* HotSpot's limit counts a default directive. */
    bool fits = stack.count + directives.count < options.directives_limit;
    while (fits && directives.count) {
        source->users++;
        VECTOR_PUSH(NULL, &stack, (struct entry){VECTOR_POP(&directives), source});
    }
    pthread_mutex_unlock(&mutex);
    return fits;
}

uint32_t directives_push(const char *text, const char *name, FILE *output)
{
    struct directive_source *source = allocate_zeroed(sizeof(*source));
    source->users = 1;
    directive_list directives = directives_parse(&source->arena, text, name, output);
    if (directives.count && !push_all(directives, source)) {
        fprintf(output, "%s: too many directives for -XX:CompilerDirectivesLimit=%" PRId64 "\n",
                name, options.directives_limit);
        directives.count = 0;
    }
    if (directives.count && options.display_vm_output)
        fprintf(output, "%" PRIu32 " compiler directives added\n", directives.count);
    release(source);
    fflush(output);
    return directives.count;
}

void directives_pop(uint32_t count)
{
    pthread_mutex_lock(&mutex);
    for (; count && stack.count; count--)
        release(VECTOR_POP(&stack).source);
    pthread_mutex_unlock(&mutex);
}

static const struct directive_block *block_for(const struct parsed_directive *directive,
                                               const struct method *method, int level)
{
    const struct directive_block *block =
        &directive->blocks[level == LEVEL_OPTIMIZED ? BLOCK_C2 : BLOCK_C1];
    struct setting_value enable = block->values[SETTING_ENABLE];
    if (!(enable.is_set ? enable.boolean : block->is_used))
        return NULL;
    VECTOR_FOR_EACH(pattern, &directive->matches)
        if (method_pattern_matches(pattern, method))
            return block;
    return NULL;
}

struct directive_hold directives_hold(const struct method *method, int level)
{
    struct directive_hold hold = {0};
    pthread_mutex_lock(&mutex);
    for (uint32_t i = stack.count; i-- > 0 && !hold.block;) {
        hold.block = block_for(stack.items[i].directive, method, level);
        if (hold.block) {
            hold.source = stack.items[i].source;
            hold.source->users++;
        }
    }
    pthread_mutex_unlock(&mutex);
    return hold;
}

void directives_let_go(struct directive_hold hold)
{
    if (hold.source)
        release(hold.source);
}

static uint32_t push_file(const char *path, FILE *output)
{
    SCRATCH_ARENA(arena);
    const char *text = text_read_file(&arena, path);
    if (text)
        return directives_push(text, path, output);
    fprintf(output, "cannot read the directives in \"%s\": %s\n", path, strerror(errno));
    return 0;
}

static void run_add(UNUSED struct thread *thread, const char *argument, FILE *output)
{
    push_file(argument, output);
}

static void run_remove(UNUSED struct thread *thread, UNUSED const char *argument,
                       UNUSED FILE *output)
{
    directives_pop(1);
}

static void run_clear(UNUSED struct thread *thread, UNUSED const char *argument,
                      UNUSED FILE *output)
{
    directives_pop(UINT32_MAX);
}

static void run_print(UNUSED struct thread *thread, UNUSED const char *argument, FILE *output)
{
    pthread_mutex_lock(&mutex);
    fputs("[\n", output);
    for (uint32_t i = stack.count; i-- > 0;)
        directive_print(output, stack.items[i].directive);
    fputs("]\n", output);
    pthread_mutex_unlock(&mutex);
    fflush(output);
}

static const struct diagnostic_command commands[] = {
    {"Compiler.directives_add", "Push the compiler directives in a file", run_add},
    {"Compiler.directives_remove", "Pop the top compiler directive", run_remove},
    {"Compiler.directives_clear", "Pop all compiler directives", run_clear},
    {"Compiler.directives_print", "Print the compiler directives, the top one first", run_print},
};

void directives_initialize(void)
{
    diagnostic_commands_register(commands, COUNT_OF(commands));
    if (options.directives_file && !push_file(options.directives_file, stdout)) {
        fflush(stdout);
        exit_with_error("cannot use the CompilerDirectivesFile %s", options.directives_file);
    }
    if (options.print_directives)
        run_print(NULL, "", stdout);
}
