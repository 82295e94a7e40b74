/* The life of a VM thread: its memory, its system thread and its place in the list. Its
 * java.lang.Thread is the business of thread_peer.c. */
#include "vm/thread.h"
#include "base/options.h"
#include "vm/frame.h"
#include "vm/mm/heap.h"
#include "vm/mm/roots.h"
#include "vm/monitor.h"
#include "vm/safepoint.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    STACK_RESERVE = 96 * KILOBYTE,
    SMALLEST_STACK = 64 * KILOBYTE,       /* Beyond the reserve. */
    LARGEST_INTERPRETER_STACK = GIGABYTE, /* An embedder's stack may be unlimited. */
    SIGNAL_STACK_SIZE = 128 * KILOBYTE,
    STACK_PER_NESTING = 8 * KILOBYTE, /* So that they fill about an eighth of it. */
    HANDLE_AREA_SIZE = 8 * MEGABYTE,
    INTERPRETER_SLACK = MEGABYTE,
};

_Thread_local struct thread *current_thread;
struct thread *all_threads;
const void *thread_jni_functions;

static pthread_mutex_t threads_mutex = PTHREAD_MUTEX_INITIALIZER;
/* Ended threads are reused and never freed, so that waking one that has just ended is harmless. */
static struct thread *spare_threads;

/* A null `thread` stands for a caller that is not attached. */
void threads_lock(struct thread *thread)
{
    if (thread)
        safe_mutex_lock(thread, &threads_mutex);
    else
        pthread_mutex_lock(&threads_mutex);
}

void threads_unlock(void)
{
    pthread_mutex_unlock(&threads_mutex);
}

static size_t usable_stack_size(size_t requested)
{
    size_t size = requested ? requested : (size_t)options.thread_stack_kilobytes * KILOBYTE;
    if (!size)
        return MEGABYTE;
    return size < SMALLEST_STACK ? SMALLEST_STACK : align_up(size, 4 * KILOBYTE);
}

static void add_to_list(struct thread *thread)
{
    thread->next = all_threads;
    thread->link = &all_threads;
    if (all_threads)
        all_threads->link = &thread->next;
    all_threads = thread;
}

struct thread *thread_create(struct thread *parent, size_t stack_size)
{
    size_t interpreter_size =
        smaller(usable_stack_size(stack_size) / 2 * 3, LARGEST_INTERPRETER_STACK);
    size_t size = SIGNAL_STACK_SIZE + HANDLE_AREA_SIZE + interpreter_size + INTERPRETER_SLACK;
    char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    madvise(mapping, size, MADV_NOHUGEPAGE); /* Most threads touch a page or two of each part. */
    char *handles = mapping + SIGNAL_STACK_SIZE, *frames = handles + HANDLE_AREA_SIZE;

    threads_lock(parent);
    struct thread *thread = spare_threads ? spare_threads : allocate_zeroed(sizeof(*thread));
    spare_threads = thread->next;
    *thread = (struct thread){
        .jni_functions = thread_jni_functions,
        .local_floor = (char *)UINTPTR_MAX,
        .state = THREAD_SAFE,
        .interpreter_base = (union value *)frames,
        .interpreter_limit = (union value *)(frames + interpreter_size),
        .handle_base = (handle)handles,
        .handle_top = (handle)handles,
        .handle_limit = (handle)frames,
        .mapping = mapping,
        .mapping_size = size,
    };
    add_to_list(thread);
    threads_unlock();
    return thread;
}

/* `thread` is the caller, or has never run. */
static void destroy(struct thread *caller, struct thread *thread)
{
    char *mapping = thread->mapping;
    size_t mapping_size = thread->mapping_size;
    threads_lock(caller);
    free(thread->frame_locks.items);
    *thread->link = thread->next;
    if (thread->next)
        thread->next->link = thread->link;
    thread->next = spare_threads;
    spare_threads = thread;
    threads_unlock();
    munmap(mapping, mapping_size);
}

struct stack_extent {
    void *low;
    size_t size;
};

static struct stack_extent own_stack(void)
{
    struct stack_extent stack;
    pthread_attr_t attributes;
    int error = pthread_getattr_np(pthread_self(), &attributes);
    if (error)
        exit_with_error("cannot find a thread's stack: %s", strerror(error));
    pthread_attr_getstack(&attributes, &stack.low, &stack.size);
    pthread_attr_destroy(&attributes);
    return stack;
}

void thread_unblock_signals(const int *numbers)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (; *numbers; numbers++)
        sigaddset(&signals, *numbers);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

/* Makes the calling system thread the one behind `thread`, and running. */
static void adopt(struct thread *thread, struct stack_extent stack)
{
    /* A stack of its own lets the handler report an overflow in native code. */
    sigaltstack(&(stack_t){.ss_sp = thread->mapping, .ss_size = SIGNAL_STACK_SIZE},
                &thread->former_signal_stack);
    current_thread = thread;
    threads_lock(NULL);
    thread->system_id = gettid();
    thread->stack_limit = (uintptr_t)stack.low + STACK_RESERVE;
    thread->spare_nestings = (int64_t)(stack.size / STACK_PER_NESTING);
    poll_limit_update(thread);
    thread->state = THREAD_RUNNING;
    threads_unlock();
}

struct thread *thread_attach(void)
{
    /* Compiled code relies on faults. The threads that we launch inherit this. */
    thread_unblock_signals((const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, 0});
    struct stack_extent stack = own_stack();
    struct thread *thread = thread_create(NULL, stack.size);
    if (thread)
        adopt(thread, stack);
    return thread;
}

void thread_detach(struct thread *thread)
{
    monitors_release_all(thread);
    heap_detach_thread(thread);
    free(thread->handle_notes.items);
    sigaltstack(&thread->former_signal_stack, NULL);
    current_thread = NULL;
    destroy(thread, thread);
}

struct launch {
    struct thread *thread;
    thread_work *work;
    void *context;
};

static void *run_launched(void *argument)
{
    struct launch launch = *(struct launch *)argument;
    free(argument);
    adopt(launch.thread, own_stack());
    launch.work(launch.thread, launch.context);
    thread_detach(launch.thread);
    return NULL;
}

bool thread_launch(struct thread *parent, struct thread *child, size_t stack_size,
                   thread_work *work, void *context)
{
    struct launch *launch = allocate_zeroed(sizeof(*launch));
    *launch = (struct launch){child, work, context};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, usable_stack_size(stack_size) + STACK_RESERVE);
    pthread_t system_thread;
    bool started = pthread_create(&system_thread, &attributes, run_launched, launch) == 0;
    pthread_attr_destroy(&attributes);
    if (!started) {
        free(launch);
        destroy(parent, child);
    }
    return started;
}

void thread_set_system_name(const char *name)
{
    prctl(PR_SET_NAME, name);
}

void thread_visit_references(struct thread *owner, struct reference_visitor *visitor)
{
    visitor->visit(visitor, &owner->exception);
    visitor->visit(visitor, &owner->forced_exception);
    visitor->visit(visitor, &owner->java_thread);
    for (uint32_t i = 0; i < owner->lock_count; i++)
        visitor->visit(visitor, &owner->lock_stack[i]);
    for (handle slot = owner->handle_base; slot < owner->handle_top; slot++)
        visitor->visit(visitor, slot);
    frames_visit_references(owner, visitor);
}
