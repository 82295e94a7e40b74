/* Small operations on C strings. */
#pragma once

#include "base/vector.h"

#include <string.h>

typedef VECTOR(const char *) word_list;

/* What follows `prefix` in `text`, or null if `text` starts differently. */
static inline const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* A terminated copy of the first `length` bytes. */
char *text_copy(struct arena *arena, const char *text, size_t length);

/* Changes `text` in place, and returns it. */
char *text_replace(char *text, char from, char to);

/* Adds the words of `text`, which white space separates except inside single or double quotes.
 * Returns false if a quote is not closed. */
bool text_split_words(struct arena *arena, const char *text, word_list *words);

/* The insertions, deletions and replacements that turn one into the other, whatever the case. */
size_t text_distance(const char *left, const char *right);

/* The file's text without a byte-order mark, or null with errno set. A NUL is an error. */
char *text_read_file(struct arena *arena, const char *path);
