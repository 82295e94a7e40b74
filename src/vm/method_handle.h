/* The VM's side of java.lang.invoke: linking through Java, and the frameless linkers. Whatever
 * takes a thread fails with an exception pending, and may collect. */
#pragma once

#include "vm/resolve.h"

/* Whether `name` in `class` is signature-polymorphic. */
bool is_signature_polymorphic(const struct class *class, const struct symbol *name);

/* The linker called `name` for the basic types of `descriptor`, or null if the name is not a
 * linker's. Permanent. invokeBasic is an instance method of MethodHandle; the others are static,
 * with a trailing MemberName. Never collects. */
struct method *linker_method(const struct symbol *name, const struct symbol *descriptor);

/* These call into Java each time. resolve.c remembers the results, and makes racing threads agree.
 * The first two return the adapter, and store the appendix or null. */
struct method *link_polymorphic_call(struct thread *thread, struct class *caller,
                                     struct class *named_class, const struct symbol *name,
                                     const struct symbol *descriptor, handle appendix);
struct method *link_dynamic_call(struct thread *thread, struct class *caller, uint32_t index,
                                 handle appendix);
/* A MethodType, MethodHandle or dynamic constant. The last may be null, so test the exception. */
struct object *link_constant(struct thread *thread, struct class *holder, uint32_t index);

/* The method behind a resolved MemberName, and the one that invokeBasic runs for a handle. */
struct method *member_name_method(const struct object *member_name);
struct method *method_handle_entry(const struct object *method_handle);

/* The method that a call of `linker` continues in, given its first argument (if a reference) and,
 * except for invokeBasic, its trailing MemberName. Collects only when it throws. */
struct method *linker_target(struct thread *thread, enum linker linker, struct object *first,
                             struct object *member_name);
