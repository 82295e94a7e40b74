/* Small operations on C strings. */
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define WHITE_SPACE " \t\n\v\f\r"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *text_copy(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_allocate(arena, length + 1), text, length);
}

char *text_replace(char *text, char from, char to)
{
    for (char *at = text; (at = strchr(at, from)); at++)
        *at = to;
    return text;
}

bool text_split_words(struct arena *arena, const char *text, word_list *words)
{
    char *output = arena_allocate(arena, strlen(text) + 1);
    char quote = 0;
    while (*(text += strspn(text, WHITE_SPACE))) {
        VECTOR_PUSH(arena, words, output);
        for (; *text && (quote || !strchr(WHITE_SPACE, *text)); text++) {
            if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else
                *output++ = *text;
        }
        output++;
    }
    return !quote;
}

size_t text_distance(const char *left, const char *right)
{
    SCRATCH_ARENA(arena);
    size_t length = strlen(right);
    size_t *row = ARENA_ARRAY(&arena, size_t, length + 1);
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *left; left++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            bool differs = tolower((unsigned char)*left) != tolower((unsigned char)right[i - 1]);
            size_t replacing = diagonal + differs;
            size_t inserting_or_deleting = smaller(row[i], row[i - 1]) + 1;
            diagonal = row[i];
            row[i] = smaller(replacing, inserting_or_deleting);
        }
    }
    return row[length];
}

char *text_read_file(struct arena *arena, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *contents = NULL;
    size_t capacity = 0;
    const char *text = getdelim(&contents, &capacity, '\0', file) > 0 ? contents : "";
    const char *unmarked = text_after(text, BYTE_ORDER_MARK);
    if (!ferror(file) && !feof(file)) /* It stopped at a NUL. */
        errno = EILSEQ;
    char *copy = !feof(file) ? NULL : arena_format(arena, "%s", unmarked ? unmarked : text);
    free(contents);
    fclose(file);
    return copy;
}
