/* Stack traces: cheap to record, and made into StackTraceElements only when someone looks.
 *
 * Throwable.backtrace is a long[] of flags and then one word for each frame. If a frame's class can
 * be unloaded, it is instead an Object[] of that array and then the mirrors of such classes. */
#include "vm/exception.h"
#include "vm/frame.h"
#include "vm/java_objects.h"
#include "vm/java_string.h"
#include "vm/loader.h"
#include "vm/mm/heap.h"
#include "vm/module.h"
#include "vm/trace_capture.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct object *add_mirrors(struct thread *thread, const struct capture *capture,
                                  struct object *words)
{
    HANDLE_SCOPE(thread);
    handle first = handle_create(thread, words);
    struct object *array =
        allocate_array(thread, known_classes[KNOWN_object_array], 1 + capture->unloadable_count);
    if (!array)
        return NULL;
    store_element(thread, array, 0, *first);
    for (int32_t i = 1, count = 1; i <= capture->depth; i++) {
        const struct class *holder = packed_method(capture->words[i])->holder;
        if (!holder->loader->is_permanent)
            store_element(thread, array, count++, *holder->mirror);
    }
    return array;
}

void exception_fill_stack_trace(struct thread *thread, handle throwable)
{
    struct capture capture;
    capture_frames(thread, object_class(*throwable), &capture);
    struct object *trace =
        allocate_array(thread, primitive_array_classes[JAVA_LONG], 1 + capture.depth);
    if (!trace)
        return;
    memcpy(ARRAY_DATA(uint64_t, trace), capture.words, (1 + capture.depth) * sizeof(uint64_t));
    if (capture.unloadable_count)
        trace = add_mirrors(thread, &capture, trace);
    if (fill_field(thread, throwable, offsets.throwable_backtrace, trace))
        FIELD(int32_t, *throwable, offsets.throwable_depth) = capture.depth;
}

/* The recorded words, valid until the next collection, and how many frames follow the flags. */
static const uint64_t *recorded_words(const struct object *throwable, int32_t *depth)
{
    const struct object *trace = load_reference(throwable, offsets.throwable_backtrace);
    if (trace && object_class(trace) == known_classes[KNOWN_object_array])
        trace = load_element(trace, 0);
    *depth = trace ? array_length(trace) - 1 : 0;
    return trace ? ARRAY_DATA(uint64_t, trace) : NULL;
}

bool exception_top_frame(const struct object *throwable, struct method **method, uint32_t *bci)
{
    int32_t depth;
    const uint64_t *words = recorded_words(throwable, &depth);
    if (depth < 1 || words[0] & TOP_FRAME_HIDDEN)
        return false;
    *method = packed_method(words[1]);
    *bci = packed_bci(words[1]);
    return true;
}

static bool fill_name(struct thread *thread, handle element, size_t offset,
                      const struct symbol *name)
{
    return !name || fill_field(thread, element, offset, string_intern_symbol(thread, name));
}

bool stack_trace_element_fill(struct thread *thread, handle element, struct method *method,
                              uint32_t bci)
{
    const struct class *class = method->holder;
    const struct module *module = class->package->module;
    struct object *loader = *class->loader->object;
    FIELD(int32_t, *element, offsets.trace_element_line) = method_line_number(method, bci);
    store_reference(thread, *element, offsets.trace_element_class, *class->mirror);
    store_reference(thread, *element, offsets.trace_element_loader_name,
                    loader ? load_reference(loader, offsets.class_loader_name) : NULL);
    return fill_field(thread, element, offsets.trace_element_class_name,
                      class_name_string(thread, class)) &&
           fill_name(thread, element, offsets.trace_element_method_name, method->name) &&
           fill_name(thread, element, offsets.trace_element_file_name, class->file->source_file) &&
           fill_name(thread, element, offsets.trace_element_module_name, module->name) &&
           (!module->version ||
            fill_field(thread, element, offsets.trace_element_module_version,
                       string_intern_utf8(thread, module->version, strlen(module->version))));
}

void exception_fill_elements(struct thread *thread, handle throwable, handle elements)
{
    HANDLE_SCOPE(thread);
    handle element = handle_create(thread, NULL);
    for (int32_t i = 0, depth; i < array_length(*elements); i++) {
        const uint64_t *words = recorded_words(*throwable, &depth);
        if (i >= depth)
            return;
        *element = load_element(*elements, i);
        uint64_t word = words[1 + i];
        if (!stack_trace_element_fill(thread, element, packed_method(word), packed_bci(word)))
            return;
    }
}

static void print_heading(const struct object *throwable)
{
    const struct object *message = load_reference(throwable, offsets.throwable_message);
    char *text = message ? string_to_utf8(message) : NULL;
    fprintf(stderr, "%s%s%s\n", class_external_name(object_class(throwable)), text ? ": " : "",
            text ? text : "");
    free(text);
}

void exception_print_plainly(const struct object *throwable)
{
    const int max_causes = 8; /* They may form a cycle. */
    for (int count = 0; count < max_causes; count++) {
        print_heading(throwable);
        int32_t depth;
        const uint64_t *words = recorded_words(throwable, &depth);
        for (int32_t i = 1; i <= depth; i++) {
            const struct method *method = packed_method(words[i]);
            fprintf(stderr, "\tat %s.%s(line %d)\n", class_external_name(method->holder),
                    method->name->text, method_line_number(method, packed_bci(words[i])));
        }
        const struct object *cause = load_reference(throwable, offsets.throwable_cause);
        if (!cause || cause == throwable)
            return;
        throwable = cause;
        fputs("Caused by: ", stderr);
    }
}
