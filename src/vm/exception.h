/* Throwing from C. A function that fails leaves the exception in thread->exception and returns.
 * The throw_ functions may collect; if the exception cannot be made, another is left pending. */
#pragma once

#include "vm/class.h"

/* Prepares the errors that must be thrown without running Java code. May collect. */
void exceptions_initialize(struct thread *thread);

/* `class_name` has slashes and is in the boot loader. A null `format` gives no message. */
void throw_new(struct thread *thread, const char *class_name, const char *format, ...)
    PRINTF_LIKE(3);
/* The same, with the pending exception as the cause. */
void throw_with_cause(struct thread *thread, const char *class_name, const char *format, ...)
    PRINTF_LIKE(3);

void throw_null_pointer(struct thread *thread);
void throw_division_by_zero(struct thread *thread);
void throw_index_out_of_bounds(struct thread *thread, int32_t index, int32_t length);
void throw_class_cast(struct thread *thread, struct class *actual, struct class *wanted);
void throw_array_store(struct thread *thread, struct class *actual);
/* For a receiver that fails call_link.required_class. */
void throw_wrong_receiver(struct thread *thread, struct class *actual, struct class *required,
                          bool is_special);
/* These two run no Java code, and work with a full heap or stack. */
void throw_stack_overflow(struct thread *thread);
void throw_out_of_memory(struct thread *thread, const char *message);

/* Whether an exception is pending and is an instance of the named boot class. */
bool exception_is(struct thread *thread, const char *class_name);
/* Prints the pending exception as Java would, and clears it. */
void exception_describe(struct thread *thread);
/* Prints a Throwable and its causes on standard error, without running Java code. */
void exception_print_plainly(const struct object *throwable);

/* Records the thread's stack in a Throwable. May collect. */
void exception_fill_stack_trace(struct thread *thread, handle throwable);
/* The frame that made a Throwable. False if it has no trace, or that frame was hidden. */
bool exception_top_frame(const struct object *throwable, struct method **method, uint32_t *bci);
/* Fills the StackTraceElements in `elements`, one for each recorded frame. May collect. */
void exception_fill_elements(struct thread *thread, handle throwable, handle elements);
/* Fills a StackTraceElement. False with an exception pending. May collect. */
bool stack_trace_element_fill(struct thread *thread, handle element, struct method *method,
                              uint32_t bci);
