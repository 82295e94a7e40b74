/* Shared by the JVM_* functions for classes and modules. */
#pragma once

#include "jdk/binding.h"

/* A name that Java spells with dots, with slashes instead. */
const struct symbol *internal_name_of(struct symbol_holder *holder, const struct object *string);
/* A new array in a new handle. Null with an exception pending. May collect. */
handle create_array_of(struct thread *thread, struct class *element, int32_t length);
handle create_string_array(struct thread *thread, const char *const *texts, uint32_t count);
