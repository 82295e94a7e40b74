/* See attach.h. A tool creates the file .attach_pidPID, sends SIGQUIT, and waits for the socket
 * /tmp/.java_pidPID. On each connection it sends five terminated strings: the protocol's version,
 * an operation and three arguments. The answer is a status on a line, and then text. */
#include "jdk/attach.h"
#include "base/options.h"
#include "jdk/thread_dump.h"
#include "vm/diagnostic_command.h"
#include "vm/exception.h"
#include "vm/mm/heap.h"
#include "vm/safepoint.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    REQUEST_VERSION,
    REQUEST_OPERATION,
    REQUEST_ARGUMENT,
    REQUEST_PART_COUNT = 5
};

enum {
    MAX_REQUEST_SIZE = 4096,
    PATIENCE_SECONDS = 10, /* With a tool that neither writes nor reads. */
    BACKLOG = 8,
};

struct request {
    char bytes[MAX_REQUEST_SIZE];
    const char *parts[REQUEST_PART_COUNT];
};

static char *socket_path;

static void print_threads(struct thread *thread, const char *argument UNUSED, FILE *output)
{
    thread_dump_print(thread, output);
}

static void collect(struct thread *thread, const char *argument UNUSED, FILE *output UNUSED)
{
    heap_collect(thread, COLLECT_FULL, "Diagnostic Command");
}

static void print_version(struct thread *thread UNUSED, const char *argument UNUSED, FILE *output)
{
    fprintf(output, "%s version %s\n", options_property("java.vm.name"),
            options_property("java.vm.version"));
}

static const struct diagnostic_command commands[] = {
    {"GC.run", "Collect the whole heap", collect},
    {"Thread.print", "Print every thread's stack and locks", print_threads},
    {"VM.version", "Print the VM's version", print_version},
};

static bool is_own_user(int connection)
{
    struct ucred peer;
    socklen_t size = sizeof(peer);
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid();
}

/* False if the request is cut short or too long. */
static bool read_request(int connection, struct request *request)
{
    char *next = request->bytes, *end = next, *limit = next + sizeof(request->bytes);
    for (int part = 0; part < REQUEST_PART_COUNT; part++) {
        while (!memchr(next, '\0', end - next)) {
            ssize_t count = TEMP_FAILURE_RETRY(read(connection, end, limit - end));
            if (count <= 0)
                return false;
            end += count;
        }
        request->parts[part] = next;
        next += strlen(next) + 1;
    }
    return true;
}

static void perform(struct thread *thread, const struct request *request, FILE *answer)
{
    const char *operation = request->parts[REQUEST_OPERATION];
    if (strcmp(request->parts[REQUEST_VERSION], "1") != 0) {
        fputs("101\n", answer); /* The tools' code for another version of the protocol. */
    } else if (strcmp(operation, "jcmd") == 0) {
        fputs("0\n", answer);
        diagnostic_command_run(thread, request->parts[REQUEST_ARGUMENT], answer);
    } else if (strcmp(operation, "threaddump") == 0) {
        fputs("0\n", answer);
        thread_dump_print(thread, answer);
    } else {
        fprintf(answer, "-1\nWinnow does not support the attach operation \"%s\"\n", operation);
    }
    if (thread->exception)
        exception_describe(thread);
}

/* The thread is safe, except while it performs the request. */
static void serve(struct thread *thread, int connection)
{
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
    struct request request;
    if (!is_own_user(connection) || !read_request(connection, &request))
        return;
    char *text;
    size_t length;
    FILE *answer = open_memstream(&text, &length);
    thread_become_running(thread);
    perform(thread, &request, answer);
    thread_become_safe(thread);
    fclose(answer);
    dprintf(connection, "%s", text);
    free(text);
}

static void run_listener(struct thread *thread, void *listener)
{
    thread_become_safe(thread);
    for (;;) {
        int connection = accept4((int)(intptr_t)listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0) {
            sleep(1); /* Perhaps there are no descriptors to spare. */
            continue;
        }
        serve(thread, connection);
        close(connection);
    }
}

void attach_remove_socket(void)
{
    if (socket_path)
        unlink(socket_path);
}

/* The socket gets its name only once it is private and listening. -1 on failure. */
static int open_listener(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof(address.sun_path), "%s.tmp", socket_path);
    unlink(address.sun_path);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 && bind(listener, &address, sizeof(address)) == 0 &&
        chmod(address.sun_path, S_IRUSR | S_IWUSR) == 0 && listen(listener, BACKLOG) == 0 &&
        rename(address.sun_path, socket_path) == 0)
        return listener;
    fprintf(stderr, "winnow: cannot listen on %s: %s\n", socket_path, strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

static bool has_request_file(const char *folder)
{
    SCRATCH_ARENA(arena);
    struct stat file;
    return lstat(arena_format(&arena, "%s/.attach_pid%d", folder, getpid()), &file) == 0 &&
           file.st_uid == geteuid();
}

/* It listens anew if the socket has vanished, as when /tmp is cleaned. */
bool attach_if_requested(struct thread *thread)
{
    if (options.disable_attach || !(has_request_file(".") || has_request_file("/tmp")))
        return false;
    if (!socket_path) {
        socket_path = format_text("/tmp/.java_pid%d", getpid());
        diagnostic_commands_register(commands, COUNT_OF(commands));
    } else if (access(socket_path, F_OK) == 0) {
        return true;
    }
    int listener = open_listener();
    if (listener >= 0)
        thread_start_service(thread, "Attach Listener", true, run_listener,
                             (void *)(intptr_t)listener);
    return true;
}
