/* Classes and their members. They never move, and live as long as their loader. */
#pragma once

#include "classfile/class_file.h"
#include "vm/thread.h"

struct field {
    struct class *holder;
    const struct symbol *name, *descriptor;
    const struct member_info *info; /* Null for a field that the VM injects. */
    uint32_t offset;                /* In an instance, or for a static in the holder's mirror. */
    uint16_t access, annotations;
    enum java_type type;
};

/* The frameless methods behind method handles. There is one for each kind and basic signature. */
enum __attribute__((packed)) linker {
    LINKER_NONE,
    LINKER_INVOKE_BASIC,
    LINKER_TO_STATIC,
    LINKER_TO_SPECIAL,
    LINKER_TO_VIRTUAL,
    LINKER_TO_INTERFACE,
};

/* A native that the VM implements. It runs in the running state within a handle scope, and the
 * collector updates `arguments`, so `&arguments[i].reference` is a handle. */
typedef union value builtin_function(struct thread *thread, union value *arguments);

enum {
    NO_VTABLE_INDEX = -1
};

struct method {
    /* Where compiled callers jump. It starts as compiler_hooks.interpreter_entry, and from then on
     * is the compiler's, like the next three fields. */
    const void *_Atomic entry;
    struct compiled_code *_Atomic compiled; /* If not null, the interpreter calls it. */
    struct method_record *_Atomic record;
    /* The interpreter subtracts 1 at each call or back edge, racily, and calls the compiler's hook
     * when the result is negative. They start at the values in compiler_hooks. */
    int32_t call_countdown, loop_countdown;

    struct class *holder;
    const struct symbol *name, *descriptor;
    const struct signature *signature;
    const struct member_info *info; /* Null for a linker. */
    const struct bytecode *code;    /* Without subroutines once the class is linked. */
    uint16_t access, annotations;
    enum linker linker;
    bool is_overridden; /* By a linked class, now or once. See hierarchy.h. */
    /* An interface's methods have none, nor do those that neither override nor can be overridden.
     */
    int32_t vtable_index;

    void *_Atomic interpreter_data; /* The interpreter's, made on first use. */
    builtin_function *builtin;      /* Natives: one of these two, once bound. */
    void *_Atomic jni_function;
    struct jni_call *_Atomic jni_call; /* Set once the method is known not to be a builtin. */
};

enum __attribute__((packed)) class_state {
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_FAILED,
    CLASS_INITIALIZING,
    CLASS_INITIALIZED,
};

/* How the collector sizes and scans an object. */
enum __attribute__((packed)) layout {
    LAYOUT_INSTANCE,
    LAYOUT_MIRROR, /* A Class: also its size, and the statics of the class that it stands for. */
    LAYOUT_LOADER, /* A ClassLoader: also keeps its struct loader alive. */
    LAYOUT_SOFT_REFERENCE, /* In these four, `references` leaves out the referent. */
    LAYOUT_WEAK_REFERENCE,
    LAYOUT_FINAL_REFERENCE,
    LAYOUT_PHANTOM_REFERENCE,
    LAYOUT_REFERENCE_ARRAY,
    LAYOUT_PRIMITIVE_ARRAY,
};

/* `count` adjacent reference fields. */
struct reference_run {
    uint32_t offset, count;
};

/* The room that is taken in an instance: everything below `end`, except the holes. */
struct field_space {
    uint32_t end;      /* A multiple of 8. */
    uint32_t holes[3]; /* Offsets of free slots of 1, 2 and 4 bytes, or 0. */
};

/* Finds the method that a class runs for an interface method. Open-addressed by
 * dispatch_hash(key) & mask, filled on demand, and never full. A key is written after its target.
 */
struct interface_table {
    uint64_t mask;
    struct interface_entry {
        const struct method *_Atomic key;
        struct method *target;
    } entries[];
};

#define DISPATCH_HASH_FACTOR UINT64_C(0x9e3779b97f4a7c15)
#define DISPATCH_HASH_SHIFT 40

static inline uint32_t dispatch_hash(const void *method_or_class)
{
    return (uint32_t)((uintptr_t)method_or_class * DISPATCH_HASH_FACTOR >> DISPATCH_HASH_SHIFT);
}

enum {
    PRIMARY_SUPER_COUNT = 8
};

/* Below 2 GB and aligned to CLASS_ALIGNMENT, so that its address fits an object's header. */
struct class
{
    /* Subtype checks. A class of `depth` below PRIMARY_SUPER_COUNT is primary: its subtypes hold
     * it at primary_supers[depth]. Interfaces, arrays of them and deeper classes are secondary,
     * with a depth of PRIMARY_SUPER_COUNT: their subtypes, themselves included, hold them in
     * secondary_supers, open-addressed by dispatch_hash & secondary_mask and never full. Both hold
     * addresses, or 0. */
    uint32_t primary_supers[PRIMARY_SUPER_COUNT];
    uint32_t *secondary_supers;
    uint32_t secondary_mask;
    uint8_t depth;
    enum layout layout;
    _Atomic enum class_state state; /* Arrays and primitives are born initialized. */
    enum java_type element_type;    /* Of an array; JAVA_VOID for any other class. */
    uint32_t instance_size;         /* Aligned, header included. */
    uint32_t reference_run_count;
    struct reference_run *references;       /* Inherited fields included. */
    struct interface_table *_Atomic itable; /* Never null. */
    struct class *element;                  /* Of an array: its component, maybe primitive. */
    root mirror;
    struct loader *loader;

    struct reference_run static_references; /* In the mirror. */
    const struct symbol *name;              /* With slashes: "java/lang/String", "[I", "int". */
    const struct class_file *file;          /* Null for arrays and primitives. */
    struct class *super;                    /* Object for arrays and interfaces. */
    struct class *_Atomic array_class;      /* Null until someone asks. */
    struct class **interfaces;
    struct field *fields;   /* Those declared, in the file's order, then those injected. */
    struct method *methods; /* In the file's order. */
    uint16_t interface_count, field_count, method_count, access;
    enum java_type primitive_type; /* Meaningful if is_primitive. */
    bool is_primitive, is_hidden, has_finalizer;
    void *_Atomic *resolved; /* See resolution_slot, and resolve.h. */
    struct package *package; /* Equal pointers mean the same run-time package. See module.h. */
    /* A class that the JDK generates for reflection: exempt from verification and access checks. */
    bool is_reflection_accessor;

    /* The rest is private to the files that load and link classes. */
    bool declares_defaults;    /* An interface with an instance method that has a body. */
    _Atomic int16_t modifiers; /* One more than class_modifiers, or 0 until someone asks. */
    uint32_t all_interface_count;
    struct class **all_interfaces; /* Direct or not, each once. */
    struct class *primary_parent;  /* `super`, except that a String[] has Object[]. */
    uint16_t
        *method_slots; /* 1 + an index into `methods`, open-addressed by name and descriptor. */
    uint32_t method_slot_mask, itable_count;
    struct field_space field_space;
    uint32_t concrete_count;  /* Linked concrete classes among this one and its subtypes. */
    uint32_t concrete_digest; /* Their addresses, combined by exclusive or. */
    struct subtype_link *subtypes, *supertype_links;
    struct class *_Atomic nest_host;
    const char *_Atomic external_name;
    struct thread *initializing_thread;
    root initialization_error;
    struct class *next_in_loader;

    uint32_t vtable_length;
    /* Holds the methods of classes only: a default method is always found through the itable. An
     * entry may be abstract; calling one throws what method_throw_unselectable does. */
    struct method *vtable[];
};

static inline bool class_is_interface(const struct class *class)
{
    return class->access & ACCESS_INTERFACE;
}

static inline bool class_is_array(const struct class *class)
{
    return class->element_type != JAVA_VOID;
}

static inline void *_Atomic *resolution_slot(const struct class *class, uint32_t pool_index)
{
    return &class->resolved[pool_rank(&class->file->pool, pool_index)];
}

bool class_has_secondary_super(const struct class *class, const struct class *super);

/* Whether an instance of `class` can be assigned to `super`. */
static inline bool class_is_subtype(const struct class *class, const struct class *super)
{
    if (super->depth < PRIMARY_SUPER_COUNT)
        return class->primary_supers[super->depth] == (uintptr_t)super;
    return class_has_secondary_super(class, super);
}

/* Verifies and prepares. False with an exception pending. May collect. */
bool class_link(struct thread *thread, struct class *class);

/* Links and initializes, as the specification's section 5.5 says. Also true while this thread is
 * initializing the class. False with an exception pending. May collect. */
bool class_run_initialization(struct thread *thread, struct class *class);

static inline bool class_initialize(struct thread *thread, struct class *class)
{
    return LIKELY(class->state == CLASS_INITIALIZED) || class_run_initialization(thread, class);
}

/* Null with an exception pending. May collect. */
struct class *class_array_of(struct thread *thread, struct class *element);
extern struct class *primitive_classes[JAVA_TYPE_COUNT]; /* Void included. */
extern struct class *primitive_array_classes[JAVA_TYPE_COUNT];

struct class *class_of_mirror(const struct object *mirror);
/* As Class.getSuperclass gives it. */
static inline struct object *class_super_mirror(const struct class *class)
{
    return class->super && !class_is_interface(class) ? *class->super->mirror : NULL;
}

/* The java.lang.Module. */
struct object *class_module(const struct class *class);
/* As Class.getName gives it. Lives as long as the class. */
const char *class_external_name(const struct class *class);

/* As Class.getModifiers gives them. */
int class_modifiers(struct class *class);
/* The innermost component of an array; any other class itself. */
const struct class *class_bottom_element(const struct class *class);

/* Look-ups without access checks; null if absent. The last two search the supertypes as
 * resolution does. */
struct method *class_declared_method(const struct class *class, const struct symbol *name,
                                     const struct symbol *descriptor);
struct field *class_declared_field(const struct class *class, const struct symbol *name,
                                   const struct symbol *descriptor);
struct method *class_find_method(const struct class *class, const struct symbol *name,
                                 const struct symbol *descriptor);
struct field *class_find_field(const struct class *class, const struct symbol *name,
                               const struct symbol *descriptor);

/* The method that an instance of the linked `receiver` runs for a virtual or interface call of
 * `method`, through the vtable or the itable, which it fills. Null if the receiver does not
 * implement the method's interface. The result may be abstract, or not public. Never collects, and
 * may be called in either state. */
struct method *method_select(struct class *receiver, struct method *method);
/* The same, but null with the specified error pending unless the result can be run. May collect,
 * though only when it throws. */
struct method *method_dispatch(struct thread *thread, struct class *receiver,
                               struct method *method);
/* Throws AbstractMethodError, or IncompatibleClassChangeError for conflicting defaults. */
void method_throw_unselectable(struct thread *thread, struct class *receiver,
                               struct method *method);

/* Whether stack traces leave the method's frames out. */
static inline bool method_is_hidden(const struct method *method)
{
    return method->annotations & ANNOTATION_HIDDEN || method->holder->is_hidden;
}

/* -1 if unknown, -2 if native. */
int method_line_number(const struct method *method, uint32_t bci);
