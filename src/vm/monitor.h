/* Java's monitors: two header bits and a lock stack for each thread, inflating into a side table.
 *
 * An object is LOCK_HELD while it is on exactly one thread's lock stack, once for each entry.
 * Compiled code does these cases itself, and calls here for all others:
 * - enter, with room on the stack: if the object is on top, push it again; else change LOCK_FREE
 *   to LOCK_HELD by compare-and-swap and push it.
 * - exit, with the object on top: if it is also second, pop it; else change LOCK_HELD to LOCK_FREE
 *   by compare-and-swap and pop it.
 * So an object's entries are adjacent, and inflating takes all of them off the stack. A contender
 * may inflate a held lock; the owner's entries then stand for its holds until it notices.
 * Inflating is an escape from the thread-local heap. */
#pragma once

#include "vm/thread.h"

/* May collect. */
void monitor_enter(struct thread *thread, struct object *object);
/* False, with nothing thrown, if the thread does not hold it. Never collects. */
bool monitor_exit(struct thread *thread, struct object *object);
bool monitor_is_held(struct thread *thread, struct object *object);

/* Takes for `owner` a lock that the compiler elided, so no other thread can hold it. The owner is
 * the caller, or is stopped. Never collects. */
void monitor_relock(struct thread *owner, struct object *object);

/* These throw as the methods of Object do. May collect. */
void monitor_wait(struct thread *thread, struct object *object, int64_t milliseconds);
void monitor_notify(struct thread *thread, struct object *object, bool all);

/* For a thread that ends with monitors that it entered through JNI. */
void monitors_release_all(struct thread *thread);

/* These three need the world stopped. The first returns null for an object that is not locked, and
 * the second if `owner` neither enters nor waits on a monitor. */
struct thread *monitor_owner(struct object *object);
struct object *monitor_awaited_by(const struct thread *owner);
/* Makes a handle of `thread` for each object that `owner` has locked. They are adjacent, and start
 * at what was thread->handle_top. Returns their number. */
int32_t monitors_held_by(struct thread *thread, struct thread *owner);

/* The collector calls these with the world stopped. Before it traces, idle monitors deflate; the
 * objects of the rest are roots. */
struct reference_visitor;
void monitors_deflate_idle(void);
void monitors_visit_references(struct reference_visitor *visitor);
