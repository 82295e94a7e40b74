/* Resolution of the constant pool, with access checks and loader constraints. Results and
 * linkage errors are remembered. Nothing is initialized.
 *
 * Each resolve_ function fails with an exception pending, and may collect. Each peek_ function is
 * for the compiler: it gives the same result if that needs no loading, no Java code and no
 * exception, even for an entry that has never run, and otherwise fails silently. It needs a running
 * thread, which may lack a java.lang.Thread, and may collect. */
#pragma once

#include "classfile/bytecode.h"
#include "vm/class.h"

struct class *resolve_class(struct thread *thread, struct class *holder, uint32_t index);
struct class *peek_class(struct thread *thread, struct class *holder, uint32_t index);

/* Checks what `opcode` needs: static or not, and no store to another's final field. */
struct field *resolve_field(struct thread *thread, struct method *user, enum opcode opcode,
                            uint32_t index);
struct field *peek_field(struct thread *thread, struct method *user, enum opcode opcode,
                         uint32_t index);

/* A String, Class, MethodType, MethodHandle or dynamic constant; a primitive one is boxed. The root
 * lives as long as the holder. Peeking interns a String. */
root resolve_constant(struct thread *thread, struct class *holder, uint32_t index);
root peek_constant(struct thread *thread, struct class *holder, uint32_t index);

enum dispatch {
    DISPATCH_STATIC,    /* No receiver. The method's holder must be initialized. */
    DISPATCH_DIRECT,    /* Null-check the receiver, and call the method itself. */
    DISPATCH_VIRTUAL,   /* Through the vtable. */
    DISPATCH_INTERFACE, /* Through the itable. */
};

/* How to perform one invoke instruction. For invokedynamic and a signature-polymorphic call,
 * `method` is a linker or the static adapter that Java chose. Such an adapter takes the stacked
 * arguments, then the appendix if there is one; a stacked receiver is null-checked first. */
struct call_link {
    enum dispatch dispatch;
    struct method *method;
    struct class *named_class; /* The class in the reference. Null for invokedynamic. */
    /* If not null, a receiver that is not an instance of it gets IncompatibleClassChangeError:
     * for invokeinterface, and (as IllegalAccessError) for invokespecial within an interface. */
    struct class *required_class;
    root appendix; /* Or null. */
};

bool resolve_call(struct thread *thread, struct method *caller, const struct instruction *call,
                  struct call_link *link);
bool peek_call(struct thread *thread, struct method *caller, const struct instruction *call,
               struct call_link *link);

/* The checks of resolution, for reflection and method handles. A null `accessor` skips those of
 * access. `is_interface` is the kind of reference, and `opcode` its use. */
struct method *resolve_method_in(struct thread *thread, struct class *accessor,
                                 struct class *named_class, const struct symbol *name,
                                 const struct symbol *descriptor, bool is_interface);
bool link_call(struct thread *thread, struct class *accessor, struct class *named_class,
               struct method *method, enum opcode opcode, struct call_link *link);
struct field *resolve_field_in(struct thread *thread, struct class *accessor,
                               struct class *named_class, const struct symbol *name,
                               const struct symbol *descriptor);
/* The signature-polymorphic method of that name that `class` has or inherits, or null. */
struct method *find_polymorphic_method(const struct class *class, const struct symbol *name);
