/* java.lang.String. C text is modified UTF-8; standard UTF-8 is accepted too. Whatever takes a
 * thread may collect, and returns null with an exception pending. */
#pragma once

#include "base/symbol.h"
#include "vm/thread.h"

struct object *string_from_utf8(struct thread *thread, const char *text);
struct object *string_from_utf16(struct thread *thread, const uint16_t *characters, int32_t length);
struct object *string_intern(struct thread *thread, struct object *string);
struct object *string_intern_utf8(struct thread *thread, const char *text, size_t length);

static inline struct object *string_intern_symbol(struct thread *thread,
                                                  const struct symbol *symbol)
{
    return string_intern_utf8(thread, symbol->text, symbol->length);
}

int32_t string_length(const struct object *string);
void string_copy_utf16(const struct object *string, int32_t start, int32_t count,
                       uint16_t *characters);
/* Writes and terminates, unless `text` is null. Returns the length without the terminator. */
size_t string_copy_utf8(const struct object *string, int32_t start, int32_t count, char *text);
/* Release with free(). */
char *string_to_utf8(const struct object *string);
const struct symbol *string_to_symbol(struct symbol_holder *holder, const struct object *string);
/* What Class.getName gives: interned, and kept in the mirror. May collect. */
struct class;
struct object *class_name_string(struct thread *thread, const struct class *class);
