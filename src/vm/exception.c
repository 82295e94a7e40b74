/* Makes the exceptions that the VM throws, with HotSpot's messages. */
#include "vm/exception.h"
#include "base/options.h"
#include "vm/call.h"
#include "vm/class_description.h"
#include "vm/java_objects.h"
#include "vm/java_string.h"
#include "vm/loader.h"
#include "vm/mm/heap.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Thrown when there is no memory for a new one. It has no stack trace. */
static root spare_memory_error;

/* `message` may be null. Leaves the new exception pending, or whatever making it threw. */
static void construct_and_throw(struct thread *thread, struct class *class, const char *message,
                                handle cause)
{
    if (!class || !class_initialize(thread, class))
        return;
    HANDLE_SCOPE(thread);
    handle exception = handle_create(thread, allocate_instance(thread, class));
    if (!*exception)
        return;
    handle text = message ? handle_create(thread, string_from_utf8(thread, message)) : NULL;
    if (thread->exception)
        return;
    const struct symbol *descriptor = message ? SYMBOL("(Ljava/lang/String;)V") : SYMBOL("()V");
    struct method *constructor = class_declared_method(class, SYMBOL("<init>"), descriptor);
    ASSERT(constructor, "%s has no constructor %s", class->name->text, descriptor->text);
    call_java(thread, constructor, exception, text);
    if (thread->exception)
        return;
    if (handle_get(cause))
        store_reference(thread, *exception, offsets.throwable_cause, *cause);
    thread->exception = *exception;
}

static void throw_formatted(struct thread *thread, const char *class_name, handle cause,
                            const char *format, va_list arguments)
{
    char *message = NULL;
    if (format && vasprintf(&message, format, arguments) < 0)
        message = NULL;
    if (!spare_memory_error)
        exit_with_error("cannot start: %s: %s", class_name, message ? message : "");
    thread->exception = NULL;
    construct_and_throw(thread, class_load(thread, boot_loader, symbol_of(class_name)), message,
                        cause);
    free(message);
}

void throw_new(struct thread *thread, const char *class_name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, class_name, NULL, format, arguments);
    va_end(arguments);
}

void throw_with_cause(struct thread *thread, const char *class_name, const char *format, ...)
{
    HANDLE_SCOPE(thread);
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, class_name, handle_create(thread, thread->exception), format,
                    arguments);
    va_end(arguments);
}

void throw_null_pointer(struct thread *thread)
{
    construct_and_throw(thread, known_class(thread, KNOWN_null_pointer), NULL, NULL);
}

void throw_division_by_zero(struct thread *thread)
{
    throw_new(thread, "java/lang/ArithmeticException", "/ by zero");
}

void throw_index_out_of_bounds(struct thread *thread, int32_t index, int32_t length)
{
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException",
              "Index %d out of bounds for length %d", index, length);
}

void throw_class_cast(struct thread *thread, struct class *actual, struct class *wanted)
{
    SCRATCH_ARENA(text);
    throw_new(thread, "java/lang/ClassCastException", "class %s cannot be cast to class %s (%s)",
              class_external_name(actual), class_external_name(wanted),
              describe_origins(&text, actual, wanted));
}

void throw_array_store(struct thread *thread, struct class *actual)
{
    throw_new(thread, "java/lang/ArrayStoreException", "%s", class_external_name(actual));
}

void throw_wrong_receiver(struct thread *thread, struct class *actual, struct class *required,
                          bool is_special)
{
    if (is_special)
        throw_new(thread, "java/lang/IllegalAccessError",
                  "Receiver class %s must be the current class or a subtype of interface %s",
                  class_external_name(actual), class_external_name(required));
    else
        throw_new(thread, "java/lang/IncompatibleClassChangeError",
                  "Class %s does not implement the requested interface %s",
                  class_external_name(actual), class_external_name(required));
}

/* Makes an error without running its constructor. Null if memory is short. */
static struct object *build_error(struct thread *thread, enum known_class class,
                                  const char *message, bool with_trace)
{
    HANDLE_SCOPE(thread);
    handle error = handle_create(thread, allocate_instance(thread, known_classes[class]));
    if (*error && message)
        fill_field(thread, error, offsets.throwable_message, string_from_utf8(thread, message));
    if (!thread->exception && with_trace)
        exception_fill_stack_trace(thread, error);
    return thread->exception ? NULL : *error;
}

static void throw_without_java(struct thread *thread, enum known_class class, const char *message)
{
    if (!spare_memory_error)
        exit_with_error("too little memory to start: raise -Xmx or -Xss");
    struct object *error = NULL;
    if (!thread->is_building_error) {
        thread->is_building_error = true;
        thread->exception = NULL;
        error = build_error(thread, class, message, true);
        thread->is_building_error = false;
    }
    thread->exception = error ? error : *spare_memory_error;
}

void throw_stack_overflow(struct thread *thread)
{
    throw_without_java(thread, KNOWN_stack_overflow, NULL);
}

void throw_out_of_memory(struct thread *thread, const char *message)
{
    if (options.crash_on_out_of_memory || options.exit_on_out_of_memory) {
        printf("%s due to java.lang.OutOfMemoryError: %s\n",
               options.crash_on_out_of_memory ? "Aborting" : "Terminating", message);
        fflush(stdout);
        if (options.crash_on_out_of_memory)
            abort();
        _exit(3);
    }
    throw_without_java(thread, KNOWN_out_of_memory, message);
}

void exceptions_initialize(struct thread *thread)
{
    class_link(thread, known_class(thread, KNOWN_stack_overflow));
    class_link(thread, known_class(thread, KNOWN_out_of_memory));
    struct object *error = build_error(thread, KNOWN_out_of_memory, "Java heap space", false);
    spare_memory_error = root_create(thread, strong_roots, error);
}

bool exception_is(struct thread *thread, const char *class_name)
{
    const struct class *class = thread->exception ? object_class(thread->exception) : NULL;
    while (class && (class->loader != boot_loader || strcmp(class->name->text, class_name) != 0))
        class = class->super;
    return class != NULL;
}

void exception_describe(struct thread *thread)
{
    HANDLE_SCOPE(thread);
    handle exception = handle_create(thread, thread->exception);
    thread->exception = NULL;
    if (!*exception)
        return;
    call_known(thread, METHOD_throwable_print, exception);
    if (thread->exception) /* As it does before System.err exists. */
        exception_print_plainly(*exception);
    thread->exception = NULL;
}
