/* -XX:+CompileTheWorld: compiles every method of some modules and jars, to find the compiler's
 * faults. A Java class in the VM's jar finds the classes. The policy never starts, so no code runs
 * compiled, and no profile prunes a branch. */
#include "base/options.h"
#include "jdk/binding.h"
#include "jdk/boot.h"
#include "jit/control/broker.h"
#include "jit/method_record.h"
#include "jit/runtime/compiled_code.h"
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/loader.h"
#include "vm/native.h"
#include "vm/resolve.h"
#include <dlfcn.h>
#include <string.h>

#define DRIVER "winnow/CompileTheWorld"

struct counts {
    int32_t compilations, failures;
};

/* What cannot be resolved is compiled as unresolved. */
static void resolve_classes(struct thread *thread, struct class *class)
{
    const struct constant_pool *pool = &class->file->pool;
    for (uint32_t index = 0; index < pool->count; index++) {
        if (pool->tags[index] == POOL_CLASS)
            resolve_class(thread, class, index);
        thread->exception = NULL;
    }
}

static void compile_method(struct thread *thread, struct method *method, enum level level,
                           struct counts *counts)
{
    if (!method_is_compilable(method, level, false))
        return;
    broker_request(thread, method, level, METHOD_ENTRY, NOW);
    const char *failure = method->record->policy.last_failure;
    counts->compilations += failure || method->compiled;
    if (failure) {
        counts->failures++;
        print_method_name(stdout, method);
        printf("%s failed at level %d: %s\n", method->descriptor->text, level, failure);
        fflush(stdout);
    }
    if (method->compiled)
        code_make_not_entrant(method->compiled, "CompileTheWorld");
}

static union value compile_class(struct thread *thread, union value *arguments)
{
    struct class *class = class_of_mirror(arguments[0].reference);
    if (!class_link(thread, class))
        return (union value){0};
    resolve_classes(thread, class);
    struct counts counts = *ARRAY_DATA(struct counts, arguments[1].reference);
    enum level top = broker_top_level();
    for (struct method *method = class->methods; method < class->methods + class->method_count;
         method++) {
        compile_method(thread, method, top, &counts);
        if (top == LEVEL_OPTIMIZED)
            compile_method(thread, method, LEVEL_PROFILING, &counts);
    }
    *ARRAY_DATA(struct counts, arguments[1].reference) = counts;
    return (union value){0};
}

void compile_the_world_prepare(void)
{
    static const struct builtin builtin = {DRIVER, "compile", NULL, compile_class};
    builtins_register(&builtin, 1);
    Dl_info library;
    dladdr(&builtin, &library);
    const char *path = library.dli_fname;
    VECTOR_PUSH(NULL, &options.boot_class_path,
                format_text("%.*s/winnow.jar", (int)(strrchr(path, '/') - path), path));
}

void compile_the_world(struct thread *thread)
{
    struct class *driver = class_load(thread, boot_loader, SYMBOL(DRIVER));
    if (driver)
        call_java(thread, class_declared_method(driver, SYMBOL("run"), SYMBOL("()V")));
    exception_describe(thread);
    exit_with_error("-XX:+CompileTheWorld could not finish");
}
