/* Which texts are legal names and descriptors (the specification's sections 4.2 to 4.4.7).
 * Before version 49, names had to be Java identifiers. */
#pragma once

#include "classfile/class_file.h"

enum {
    MAX_ARRAY_DIMENSIONS = 255
};

bool is_modified_utf8(const uint8_t *bytes, size_t length, unsigned version);
/* Also accepts an array's descriptor. */
bool is_class_name(const struct symbol *name, unsigned version);
bool is_field_name(const struct symbol *name, unsigned version);
bool is_method_name(const struct symbol *name, unsigned version);
bool is_field_descriptor(const struct symbol *descriptor, unsigned version);
bool is_method_descriptor(const struct symbol *descriptor, unsigned version);
