/* See diagnostic_command.h. */
#include "vm/diagnostic_command.h"
#include "base/vector.h"
#include "vm/mm/roots.h"
#include <ctype.h>
#include <string.h>

static pthread_mutex_t commands_mutex = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(const struct diagnostic_command *) commands;

void diagnostic_commands_register(const struct diagnostic_command *table, size_t count)
{
    pthread_mutex_lock(&commands_mutex);
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(NULL, &commands, &table[i]);
    pthread_mutex_unlock(&commands_mutex);
}

static const struct diagnostic_command *find_command(const char *name)
{
    const struct diagnostic_command *found = NULL;
    pthread_mutex_lock(&commands_mutex);
    VECTOR_FOR_EACH(command, &commands)
        if (strcmp((*command)->name, name) == 0)
            found = *command;
    pthread_mutex_unlock(&commands_mutex);
    return found;
}

static void print_help(const char *name, FILE *output)
{
    const struct diagnostic_command *wanted = find_command(name);
    if (!wanted)
        fputs("The following commands are available:\n", output);
    pthread_mutex_lock(&commands_mutex);
    VECTOR_FOR_EACH(command, &commands)
        if (!wanted || *command == wanted)
            fprintf(output, "%-28s %s\n", (*command)->name, (*command)->help);
    pthread_mutex_unlock(&commands_mutex);
}

static char *trim(char *text)
{
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text + strspn(text, " \t");
}

void diagnostic_command_run(struct thread *thread, const char *line, FILE *output)
{
    HANDLE_SCOPE(thread);
    SCRATCH_ARENA(arena);
    char *rest = trim(arena_format(&arena, "%s", line));
    const char *name = strsep(&rest, " \t"), *argument = rest ? trim(rest) : "";
    const struct diagnostic_command *command = find_command(name);
    if (command)
        command->run(thread, argument, output);
    else if (!*name || strcmp(name, "help") == 0)
        print_help(argument, output);
    else
        fprintf(output, "Unknown diagnostic command %s; \"help\" lists those that Winnow has\n",
                name);
}
