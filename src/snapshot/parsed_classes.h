/* The snapshot's parsed class files and their symbols. Call these before any symbol is interned. */
#pragma once

#include "snapshot/cache_file.h"

/* Offers them to the symbol table and the boot loader. `file` must last. */
bool parsed_classes_map(struct cache_file *file);
void parsed_classes_write(struct cache_file *file);
