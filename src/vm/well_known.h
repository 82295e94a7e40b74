/* What the VM knows of the JDK's classes by name. A class's entries are filled when the boot loader
 * defines it, so an offset is valid wherever an instance exists. A missing member stops the VM with
 * a message that names it and the JDK's build. */
#pragma once

#include "vm/class.h"

#define KNOWN_CLASS(class, name) KNOWN_##class,
#define KNOWN_FIELD(class, field, name, descriptor)
#define INJECTED_FIELD(class, field, descriptor)
#define KNOWN_METHOD(class, method, name, descriptor)
enum known_class {
#include "vm/well_known.def"
    KNOWN_CLASS_COUNT
};
#undef KNOWN_CLASS
#undef KNOWN_METHOD

#define KNOWN_CLASS(class, name)
#define KNOWN_METHOD(class, method, name, descriptor) METHOD_##class##_##method,
enum known_method {
#include "vm/well_known.def"
    KNOWN_METHOD_COUNT
};
#undef KNOWN_FIELD
#undef INJECTED_FIELD
#undef KNOWN_METHOD

#define KNOWN_FIELD(class, field, name, descriptor) uint32_t class##_##field;
#define INJECTED_FIELD(class, field, descriptor) uint32_t class##_##field;
#define KNOWN_METHOD(class, method, name, descriptor)
struct known_offsets {
#include "vm/well_known.def"
};
#undef KNOWN_CLASS
#undef KNOWN_FIELD
#undef INJECTED_FIELD
#undef KNOWN_METHOD

/* As in load_reference(string, offsets.string_value). */
extern struct known_offsets offsets;

/* Null until loaded. Object, Object[], String and Class always are. */
extern struct class *known_classes[KNOWN_CLASS_COUNT];

/* For the boot loader. KNOWN_CLASS_COUNT stands for any class that is not in the table. */
struct injected_field {
    const struct symbol *name, *descriptor;
};

enum {
    MAX_INJECTED_FIELDS = 8
};

void well_known_initialize(void);
enum known_class well_known_identify(const struct symbol *name);
/* Returns how many it stored. */
int well_known_injected_fields(enum known_class which, struct injected_field *fields);
void well_known_record_offsets(enum known_class which, struct class *class);

/* These load the class, but do not initialize it. Null with an exception pending. May collect. */
struct class *known_class(struct thread *thread, enum known_class which);
struct method *known_method(struct thread *thread, enum known_method which);

/* Looks up everything now, except in modules that the program lacks. May throw, and collect. */
void well_known_check_all(struct thread *thread);

extern const char *jdk_description; /* Its build and its folder. */
_Noreturn void exit_with_jdk_mismatch(const char *format, ...) PRINTF_LIKE(1);
