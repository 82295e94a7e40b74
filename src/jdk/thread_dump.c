/* See thread_dump.h. */
#include "jdk/thread_dump.h"
#include "base/options.h"
#include "jdk/thread_snapshot.h"
#include "vm/java_string.h"
#include "vm/safepoint.h"
#include "vm/well_known.h"
#include <inttypes.h>
#include <stdlib.h>

static const struct status_text {
    enum thread_status status;
    const char *activity, *state, *awaiting;
} status_texts[] = {
    {STATUS_RUNNABLE, "runnable", "RUNNABLE", "waiting to lock"},
    {STATUS_SLEEPING, "waiting on condition", "TIMED_WAITING (sleeping)", NULL},
    {STATUS_WAITING, "in Object.wait()", "WAITING (on object monitor)", "waiting on"},
    {STATUS_WAITING_TIMED, "in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"},
    {STATUS_PARKED, "waiting on condition", "WAITING (parking)", "parking to wait for "},
    {STATUS_PARKED_TIMED, "waiting on condition", "TIMED_WAITING (parking)",
     "parking to wait for "},
    {STATUS_BLOCKED, "waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"},
};

static const struct status_text *text_of(enum thread_status status)
{
    for (size_t i = 0; i < COUNT_OF(status_texts); i++)
        if (status_texts[i].status == status)
            return &status_texts[i];
    FATAL("a live thread has the status %#x", status);
}

void thread_dump_print_frame(FILE *stream, const struct method *method, uint32_t bci)
{
    const struct symbol *source = method->holder->file->source_file;
    int line = method_line_number(method, bci);
    fprintf(stream, "\tat %s.%s(", class_external_name(method->holder), method->name->text);
    if (method->access & ACCESS_NATIVE)
        fputs("Native Method)\n", stream);
    else if (source && line >= 0)
        fprintf(stream, "%s:%d)\n", source->text, line);
    else
        fprintf(stream, "%s)\n", source ? source->text : "Unknown Source");
}

static void print_name(FILE *stream, const struct object *peer)
{
    char *name = string_to_utf8(load_reference(peer, offsets.thread_name));
    fprintf(stream, "\"%s\"", name);
    free(name);
}

static void print_lock(FILE *stream, const char *relation, const struct object *object)
{
    fprintf(stream, "\t- %s <0x%016" PRIxPTR "> (a %s)\n", relation, (uintptr_t)object,
            class_external_name(object_class(object)));
}

static void print_thread(FILE *stream, const struct thread_snapshot *snapshot)
{
    const struct object *peer = *snapshot->peer;
    const struct status_text *text = text_of(snapshot->status);
    print_name(stream, peer);
    fprintf(stream, " #%" PRId64 "%s prio=%d nid=%#x %s\n   java.lang.Thread.State: %s\n",
            FIELD(int64_t, peer, offsets.thread_id),
            FIELD(bool, peer, offsets.thread_daemon) ? " daemon" : "",
            FIELD(int32_t, peer, offsets.thread_priority), snapshot->system_id, text->activity,
            text->state);
    const int32_t *depths = snapshot->monitor_depths.items;
    int32_t next = 0;
    VECTOR_FOR_EACH(frame, &snapshot->frames) {
        thread_dump_print_frame(stream, frame->method, frame->bci);
        if (frame == snapshot->frames.items && *snapshot->awaited)
            print_lock(stream, text->awaiting, *snapshot->awaited);
        while (next < snapshot->monitors.count && depths[next] == frame - snapshot->frames.items)
            print_lock(stream, "locked", snapshot->monitors.items[next++]);
    }
    while (next < snapshot->monitors.count)
        print_lock(stream, "locked by native code", snapshot->monitors.items[next++]);
    fputc('\n', stream);
}

static void print_deadlocks(struct thread *thread, struct arena *arena, FILE *stream)
{
    struct handle_list peers = deadlocked_peers(thread, true);
    if (!peers.count)
        return;
    fputs("Found a Java-level deadlock:\n", stream);
    struct thread_snapshot *snapshots = thread_snapshots_take(thread, arena, peers, 0);
    for (int32_t i = 0; i < peers.count; i++) {
        if (!snapshots[i].is_alive || !*snapshots[i].awaited_owner)
            continue;
        print_name(stream, peers.items[i]);
        fputs(" waits for ", stream);
        print_name(stream, *snapshots[i].awaited_owner);
        fputc('\n', stream);
    }
    fputc('\n', stream);
}

static void print_all(struct thread *thread, FILE *stream)
{
    HANDLE_SCOPE(thread);
    SCRATCH_ARENA(arena);
    struct handle_list peers = live_peers(thread);
    struct thread_snapshot *snapshots = thread_snapshots_take(thread, &arena, peers, ALL_FRAMES);
    fprintf(stream, "Full thread dump %s:\n\n", options_property("java.vm.name"));
    for (int32_t i = 0; i < peers.count; i++)
        if (snapshots[i].is_alive)
            print_thread(stream, &snapshots[i]);
    print_deadlocks(thread, &arena, stream);
}

/* The stream may block, which must not hold up a collection. */
void thread_dump_print(struct thread *thread, FILE *stream)
{
    char *text;
    size_t length;
    FILE *memory = open_memstream(&text, &length);
    print_all(thread, memory);
    fclose(memory);
    thread_become_safe(thread);
    fwrite(text, 1, length, stream);
    fflush(stream);
    thread_become_running(thread);
    free(text);
}
