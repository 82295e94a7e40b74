/* Class-hierarchy analysis, on classes of the JDK that are linked one by one. No Java code runs. */
#include "base/options.h"
#include "config.h"
#include "vm/boot_path.h"
#include "vm/hierarchy.h"
#include "vm/loader.h"
#include "vm/mm/heap.h"
#include <criterion/criterion.h>
#include <dlfcn.h>

static struct thread *thread;
static struct method *targets[2];

static void start(void)
{
    cr_assert(dlopen("$ORIGIN/libjvm.so", RTLD_LAZY), "libjimage needs it: %s", dlerror());
    cr_assert(options_parse((const char *[]){"-Xmx16m"}, 1, false));
    heap_initialize();
    thread = thread_attach();
    boot_image_open(CONFIGURED_JDK);
    classes_bootstrap(thread);
}

TestSuite(hierarchy, .init = start);

static struct class *linked(const char *name)
{
    struct class *class = class_load(thread, boot_loader, symbol_of(name));
    cr_assert(class_link(thread, class));
    return class;
}

static int count_targets(const char *class_name, const char *name, const char *descriptor)
{
    struct class *class = linked(class_name);
    struct method *method = class_find_method(class, symbol_of(name), symbol_of(descriptor));
    hierarchy_lock(thread);
    int count = hierarchy_targets(class, method, targets, COUNT_OF(targets));
    hierarchy_unlock();
    return count;
}

Test(hierarchy, an_interface_gains_targets_until_there_are_too_many)
{
    cr_assert_eq(count_targets("java/util/List", "size", "()I"), 0);
    struct class *vector = linked("java/util/Vector");
    linked("java/util/Stack");
    cr_assert_eq(count_targets("java/util/List", "size", "()I"), 1);
    cr_assert_eq(targets[0]->holder, vector);
    linked("java/util/ArrayList");
    cr_assert_eq(count_targets("java/util/List", "size", "()I"), 2);
    linked("java/util/LinkedList");
    cr_assert_eq(count_targets("java/util/List", "size", "()I"), -1);
    cr_assert_eq(count_targets("java/util/Deque", "size", "()I"), 1);
}

Test(hierarchy, an_override_counts_once_it_is_linked)
{
    class_load(thread, boot_loader, symbol_of("java/util/LinkedHashMap"));
    cr_assert_eq(count_targets("java/util/HashMap", "clear", "()V"), 1);
    linked("java/util/LinkedHashMap");
    cr_assert_eq(count_targets("java/util/HashMap", "clear", "()V"), 2);
    cr_assert_eq(count_targets("java/util/HashMap", "size", "()I"), 1);
}

Test(hierarchy, a_default_method_is_a_target)
{
    linked("java/util/ArrayList");
    linked("java/util/HashSet");
    cr_assert_eq(count_targets("java/util/Collection", "stream", "()Ljava/util/stream/Stream;"), 1);
    cr_assert_eq(targets[0]->holder, linked("java/util/Collection"));
}

Test(hierarchy, the_only_concrete_class)
{
    struct class *map = linked("java/util/Map");
    cr_assert_null(hierarchy_only_concrete_class(map));
    struct class *hash_map = linked("java/util/HashMap");
    cr_assert_eq(hierarchy_only_concrete_class(map), hash_map);
    cr_assert_null(hierarchy_only_concrete_class(linked("java/lang/Cloneable")), "arrays count");
    linked("java/util/LinkedHashMap");
    cr_assert_null(hierarchy_only_concrete_class(hash_map));

    cr_assert_null(hierarchy_only_concrete_class(linked("[Ljava/util/HashMap;")));
    struct class *strings = linked("[[Ljava/lang/String;");
    cr_assert_eq(hierarchy_only_concrete_class(strings), strings);
}
