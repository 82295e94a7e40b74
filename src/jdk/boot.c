/* The boot sequence. The order of the class library's part is fixed by what each initializer needs,
 * not by any specification. */
#include "jdk/boot.h"
#include "base/option_values.h"
#include "jdk/binding.h"
#include "jit/control/jit.h"
#include "jit/optimizing/escape/settings.h"
#include "jit/report/report.h"
#include "snapshot/snapshot.h"
#include "vm/boot_path.h"
#include "vm/call.h"
#include "vm/compiler_hooks.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/loader.h"
#include "vm/mm/heap.h"
#include "vm/native.h"
#include <stdio.h>
#include <unistd.h>

static void exit_if_failed(struct thread *thread)
{
    if (!thread->exception)
        return;
    fputs("Error occurred during initialization of VM\n", stderr);
    exception_print_plainly(thread->exception);
    _exit(1);
}

static void initialize_class(struct thread *thread, const char *name)
{
    struct class *class = class_load(thread, boot_loader, symbol_of(name));
    if (class)
        class_initialize(thread, class);
    exit_if_failed(thread);
}

static void create_main_thread(struct thread *thread)
{
    HANDLE_SCOPE(thread);
    handle system = handle_create(thread, construct_known(thread, METHOD_thread_group_new_system));
    exit_if_failed(thread);
    handle name = handle_create(thread, string_from_utf8(thread, "main"));
    exit_if_failed(thread);
    handle group =
        handle_create(thread, construct_known(thread, METHOD_thread_group_new, system, name));
    exit_if_failed(thread);
    thread_create_peer(thread, group, "main", false);
    exit_if_failed(thread);
}

/* The class's initializer leaves them zero. */
static void set_unsafe_constants(struct thread *thread)
{
    initialize_class(thread, "jdk/internal/misc/UnsafeConstants");
    struct object *statics = *known_classes[KNOWN_unsafe_constants]->mirror;
    FIELD(int32_t, statics, offsets.unsafe_constants_address_size) = sizeof(void *);
    FIELD(int32_t, statics, offsets.unsafe_constants_page_size) = getpagesize();
    FIELD(bool, statics, offsets.unsafe_constants_unaligned_access) = true;
}

static void start_class_library(struct thread *thread)
{
    initialize_class(thread, "java/lang/String");
    initialize_class(thread, "java/lang/System");
    initialize_class(thread, "java/lang/Class");
    create_main_thread(thread);
    initialize_class(thread, "java/lang/Module");
    set_unsafe_constants(thread);
    initialize_class(thread, "java/lang/reflect/Method");
    initialize_class(thread, "java/lang/ref/Finalizer");
    call_known(thread, METHOD_system_phase_1);
    exit_if_failed(thread);

    initialize_class(thread, "java/lang/OutOfMemoryError");
    initialize_class(thread, "java/lang/StackOverflowError");
    initialize_class(thread, "java/lang/NullPointerException");
    signals_start_dispatcher(thread);

    snapshot_before_modules(thread);
    exit_if_failed(thread);
    /* It prints its own errors: to standard output and without a trace, for these arguments. */
    if (call_known(thread, METHOD_system_phase_2, false, false).i != 0)
        _exit(1);
    exit_if_failed(thread);
    snapshot_after_modules();
    java_home_check(thread);
    exit_if_failed(thread);
    call_known(thread, METHOD_system_phase_3);
    exit_if_failed(thread);
}

static void register_builtins(void)
{
    object_register_builtins();
    class_register_builtins();
    thread_register_builtins();
    unsafe_register_builtins();
    method_handle_register_builtins();
    reflection_register_builtins();
    support_register_builtins();
    white_box_register_builtins();
    if (options.compile_the_world)
        compile_the_world_prepare();
}

struct thread *boot_vm(void)
{
    java_home_find();
    properties_initialize();
    heap_initialize();
    escape_settings_initialize();
    jit_initialize();
    if (options.escape_report)
        report_initialize();
    if (options.print_flags_final)
        options_print_values();
    signals_initialize();
    boot_image_open(java_home_for_programs());
    snapshot_start(java_home);
    thread_jni_functions = &jni_functions;
    struct thread *thread = thread_attach();
    if (!thread)
        exit_with_error("too little memory for the main thread");
    natives_initialize(java_home);
    register_builtins();
    classes_bootstrap(thread);
    exceptions_initialize(thread);
    start_class_library(thread);
    if (options.compile_the_world)
        compile_the_world(thread);
    compiler_hooks.start(thread);
    if (options.escape_report)
        report_start(thread);
    if (options.starts_management_agent)
        call_known(thread, METHOD_management_agent_start);
    exit_if_failed(thread);
    return thread;
}
