/* Recognizing classes and methods of the JDK by name, which counts only in the boot loader. */
#pragma once

#include "vm/class.h"
#include "vm/loader.h"

static inline bool is_boot_class(const struct class *class, const struct symbol *name)
{
    return class->name == name && class->loader == boot_loader;
}

/* Whether it is the named class or a subclass of it. */
bool extends_boot_class(const struct class *class, const struct symbol *name);
bool is_boot_method(const struct method *method, const struct symbol *class_name,
                    const struct symbol *name);

/* Whether the method only carries a call of reflection or of a method handle, so that its frame
 * does not count as a caller. */
bool method_is_call_carrier(const struct method *method);
