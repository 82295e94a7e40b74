/* The VM's side of StackWalker. The first batch of frames is handed to Java by a call, so that the
 * frames being walked, and our cursor among them, outlast the later batches. */
#include "jdk/binding.h"
#include "vm/boot_members.h"
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/frame.h"
#include "vm/loader.h"
#include "vm/method_handle.h"
#include "vm/mm/barrier.h"

enum walk_mode {
    WALK_CLASSES_ONLY = 0x2,
    WALK_FOR_CALLER_CLASS = 0x4,
    WALK_SHOW_HIDDEN = 0x20,
    WALK_LIVE_FRAMES = 0x100,
};

/* Java holds its address as the anchor. */
struct walk {
    struct frame_cursor cursor; /* At the next frame to report. */
    bool has_frame;
};

static void advance(struct walk *walk)
{
    walk->has_frame = frame_cursor_next(&walk->cursor);
}

static bool belongs_to_walker(const struct class *class)
{
    const struct class *walker = known_classes[KNOWN_abstract_walker];
    return class == walker || class->super == walker ||
           is_boot_class(class, SYMBOL("java/lang/StackWalker"));
}

static void fill_frame_info(struct thread *thread, struct object *info,
                            const struct frame_cursor *cursor)
{
    HANDLE_SCOPE(thread);
    FIELD(int32_t, info, offsets.stack_frame_info_bci) = (int32_t)cursor->bci;
    member_name_set_method(
        thread, handle_create(thread, load_reference(info, offsets.stack_frame_info_member_name)),
        cursor->method);
}

/* Returns the index after the last one filled. */
static jint fill_batch(struct thread *thread, struct walk *walk, jlong mode, jint count, jint start,
                       handle buffer)
{
    if (array_length(*buffer) - start < count)
        throw_new(thread, "java/lang/IllegalArgumentException", "not enough space in buffers");
    bool skips_hidden = !(mode & WALK_SHOW_HIDDEN) || mode & WALK_FOR_CALLER_CLASS;
    jint end = start;
    for (; walk->has_frame && end - start < count && !thread->exception; advance(walk)) {
        const struct method *method = walk->cursor.method;
        if (skips_hidden && method_is_hidden(method))
            continue;
        if (mode & WALK_FOR_CALLER_CLASS && end == start &&
            method->annotations & ANNOTATION_CALLER_SENSITIVE)
            throw_new(thread, "java/lang/UnsupportedOperationException",
                      "StackWalker::getCallerClass called from @CallerSensitive %s.%s%s method",
                      class_external_name(method->holder), method->name->text,
                      method->descriptor->text);
        else if (mode & WALK_CLASSES_ONLY)
            store_element(thread, *buffer, end++, *method->holder->mirror);
        else
            fill_frame_info(thread, load_element(*buffer, end++), &walk->cursor);
    }
    return end;
}

EXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject walker, jlong mode, jint skip, jint count,
                                 jint start, jobjectArray buffer)
{
    ENTER_VM(env);
    if (mode & WALK_LIVE_FRAMES) {
        throw_new(thread, "java/lang/UnsupportedOperationException",
                  "Winnow does not support LiveStackFrame");
        return NULL;
    }
    struct walk walk = {.cursor = frame_cursor_start(thread)};
    do
        advance(&walk);
    while (walk.has_frame && belongs_to_walker(walk.cursor.method->holder));
    for (jint skipped = 0; skipped < skip && walk.has_frame; skipped++)
        advance(&walk);
    jint end = fill_batch(thread, &walk, mode, count, start, (handle)buffer);
    if (thread->exception)
        return NULL;
    return to_jni(thread, call_known(thread, METHOD_abstract_walker_walk, walker, (int64_t)&walk,
                                     skip, count, start, end)
                              .reference);
}

EXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject walker UNUSED, jlong mode, jlong anchor,
                              jint count, jint start, jobjectArray buffer)
{
    ENTER_VM(env);
    return fill_batch(thread, (struct walk *)anchor, mode, count, start, (handle)buffer);
}

EXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info)
{
    ENTER_VM(env);
    struct object *info = from_jni(frame_info);
    stack_trace_element_fill(
        thread, (handle)element,
        member_name_method(load_reference(info, offsets.stack_frame_info_member_name)),
        FIELD(uint32_t, info, offsets.stack_frame_info_bci));
}
