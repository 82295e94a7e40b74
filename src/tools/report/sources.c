/* The page's source files, with each row beneath its line. */
#include "tools/report/html.h"

static const double SMALLEST_SHARE = 0.0005; /* Smaller rows would bury the code. */

struct note {
    const struct row *row;
    struct note *next;
};

struct line {
    const char *text;
    struct note *first, *last;
};

struct source {
    const char *name; /* With its package's folders. */
    unsigned number;
    VECTOR(struct line) lines; /* None if it was not found. */
    UT_hash_handle hh;
};

static word_list folders;
static struct source *sources;

/* A report cannot name a hidden file, nor one outside the source path. */
static const char *source_name(const struct frame *frame)
{
    if (!frame || !frame->file || !frame->line || strchr(frame->file, '/') || *frame->file == '.')
        return NULL;
    const char *dot = strrchr(frame->class, '.');
    char *package = text_copy(&tool_arena, frame->class, dot ? dot + 1 - frame->class : 0);
    return FORMAT("%s%s", text_replace(package, '.', '/'), frame->file);
}

static void read_lines(struct source *source, const struct frame *frame)
{
    char *text = NULL;
    VECTOR_FOR_EACH(folder, &folders) {
        if (!text)
            text = text_read_file(&tool_arena, FORMAT("%s/%s", *folder, source->name));
        if (!text && !frame->is_jdk)
            text = text_read_file(&tool_arena, FORMAT("%s/%s", *folder, frame->file));
    }
    while (text && *text) {
        char *line = strsep(&text, "\n");
        *strchrnul(line, '\r') = '\0';
        VECTOR_PUSH(&tool_arena, &source->lines, (struct line){.text = line});
    }
}

/* Null unless the source has the frame's line. */
static struct source *source_of(const struct frame *frame, bool may_read)
{
    const char *name = source_name(frame);
    if (!name)
        return NULL;
    struct source *source;
    HASH_FIND_STR(sources, name, source);
    if (!source && may_read) {
        source = ARENA_NEW(&tool_arena, struct source);
        *source = (struct source){.name = name, .number = HASH_COUNT(sources)};
        read_lines(source, frame);
        HASH_ADD_KEYPTR(hh, sources, name, strlen(name), source);
    }
    return source && frame->line <= source->lines.count ? source : NULL;
}

static void add_note(struct line *line, const struct row *row)
{
    struct note *note = ARENA_NEW(&tool_arena, struct note);
    note->row = row;
    *(line->last ? &line->last->next : &line->first) = note;
    line->last = note;
}

void sources_gather(const char *source_path, const struct table *table)
{
    for (char *rest = FORMAT("%s", source_path); rest;) {
        const char *folder = strsep(&rest, ":");
        VECTOR_PUSH(&tool_arena, &folders, *folder ? folder : ".");
    }
    bool has_found = false;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct row *row = table->rows.items[i];
        if (row->all.heap.bytes < SMALLEST_SHARE * table->total.heap.bytes &&
            sum_of(&row->all).bytes < SMALLEST_SHARE * sum_of(&table->total).bytes)
            continue;
        struct source *source = source_of(row->frame, true);
        if (source)
            add_note(&source->lines.items[row->frame->line - 1], row);
        has_found |= source != NULL;
        VECTOR_FOR_EACH(step, &row->main_site->chain)
            source_of(step->frame, true);
    }
    if (!has_found)
        fprintf(stderr, "winnow-report: found none of the source files in %s\n", source_path);
}

void sources_print_place(FILE *output, const struct frame *frame)
{
    const struct source *source = source_of(frame, false);
    if (source)
        fprintf(output, "<a href=\"#s%u-%ld\">", source->number, frame->line);
    html_text(output, frame->place);
    fputs(source ? "</a>" : "", output);
}

static void print_line(const struct source *source, const struct line *line)
{
    printf("<li id=\"s%u-%td\">", source->number, line - source->lines.items + 1);
    html_text(stdout, line->text);
    struct voice voice = html_voice();
    for (const struct note *note = line->first; note; note = note->next) {
        const struct amounts *all = &note->row->all;
        printf("<p class=\"%s\"><b>%s on the heap</b>, %s rewound, %s removed: ",
               all->heap.bytes > sum_of(all).bytes / 2 ? "heap" : "saved",
               size_text(all->heap.bytes), size_text(all->rewound.bytes),
               size_text(all->removed.bytes));
        say_row(&voice, note->row);
        fputs("</p>", stdout);
    }
    puts("</li>");
}

void sources_print(void)
{
    bool is_first = true;
    for (const struct source *source = sources; source; source = source->hh.next) {
        if (!source->lines.count)
            continue;
        fputs(is_first ? "<h2>Source</h2>\n<details open><summary>" : "<details><summary>", stdout);
        is_first = false;
        html_text(stdout, source->name);
        puts("</summary><ol>");
        VECTOR_FOR_EACH(line, &source->lines)
            print_line(source, line);
        puts("</ol></details>");
    }
}
