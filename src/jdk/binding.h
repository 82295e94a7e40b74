/* Shared by the functions that the JDK calls: JVM_*, JNI and management.
 *
 * They are entered in the safe state. A jobject is a `handle`, or null for null; a jmethodID is a
 * struct method *, and a jfieldID a struct field *. */
#pragma once

#include "vm/class.h"
#include "vm/mm/roots.h"
#include "vm/safepoint.h"
#include <jni.h>

#define EXPORT __attribute__((visibility("default")))

static inline struct thread *enter_vm(struct thread *thread)
{
    thread_leave_native(thread);
    return thread;
}

static inline void leave_vm(struct thread **thread)
{
    thread_enter_native(*thread);
}

/* Declares `thread`, which is running until the function returns. Handles made meanwhile are local
 * references of the native caller, unless a HANDLE_SCOPE releases them. */
#define ENTER_VM(env) \
    struct thread *thread __attribute__((cleanup(leave_vm))) = enter_vm((struct thread *)(env))

static inline struct object *from_jni(jobject reference)
{
    return handle_get((handle)reference);
}

static inline struct class *class_from_jni(jclass reference)
{
    return class_of_mirror(from_jni(reference));
}

/* A new local reference, in the slot of a deleted one if the current local frame has any. */
static inline jobject to_jni(struct thread *thread, struct object *object)
{
    if (!object)
        return NULL;
    if (thread->handle_notes.count == thread->handle_note_floor ||
        VECTOR_LAST(&thread->handle_notes).starts_frame)
        return (jobject)handle_create(thread, object);
    handle slot = VECTOR_POP(&thread->handle_notes).slot;
    *slot = object;
    return (jobject)slot;
}

static inline jclass class_to_jni(struct thread *thread, const struct class *class)
{
    return class ? to_jni(thread, *class->mirror) : NULL;
}

extern const struct JNINativeInterface_ jni_functions;
extern JavaVM java_vm;
extern const char *java_home;

/* Reflection objects, for JNI and method handles. Those that take a thread may collect. */
struct object *reflect_method(struct thread *thread, struct method *method); /* Or a Constructor. */
struct object *reflect_field(struct thread *thread, struct field *field);
struct method *method_of_reflection(const struct object *executable);
struct field *field_of_reflection(const struct object *field);
/* Fills a MemberName as MethodHandleNatives.init would. */
void member_name_set_method(struct thread *thread, handle member_name, struct method *method);

/* Each registers its builtins, before any Java code runs. */
void object_register_builtins(void);
void class_register_builtins(void);
void thread_register_builtins(void);
void unsafe_register_builtins(void);
void method_handle_register_builtins(void);
void reflection_register_builtins(void);
void white_box_register_builtins(void);
void support_register_builtins(void); /* Perf, ScopedMemoryAccess and the like. */

/* Before the first thread starts: fault handlers, and the signals that the VM ignores. */
void signals_initialize(void);
/* After the class library's first phase: the thread that dispatches signals to Java. */
void signals_start_dispatcher(struct thread *thread);
