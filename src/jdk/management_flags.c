/* The options as HotSpotDiagnosticMXBean shows them: all are read-only. */
#include "base/options.h"
#include "jdk/handle_list.h"
#include "jdk/management.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include <stdlib.h>
#include <string.h>

struct flag_record {
    jstring name;
    jvalue value;
    enum {
        FLAG_BOOLEAN = 1,
        FLAG_STRING,
        FLAG_LONG,
        FLAG_DOUBLE
    } type;
    enum {
        FROM_DEFAULT = 1,
        FROM_COMMAND_LINE
    } origin;
    unsigned is_writable : 1, is_external : 1;
    void *reserved[2];
};

/* HotSpot's options from which libraries work out the size of objects. Here they are fixed. */
static const struct option_description layout_facts[] = {
    {.name = "UseCompressedOops", .type = OPTION_boolean, .value = &(option_boolean){true}},
    {.name = "UseCompressedClassPointers",
     .type = OPTION_boolean,
     .value = &(option_boolean){true}},
    {.name = "ObjectAlignmentInBytes",
     .type = OPTION_integer,
     .value = &(option_integer){OBJECT_ALIGNMENT}},
};

jint management_flag_count(void)
{
    size_t count;
    options_all(&count);
    return (jint)(count + COUNT_OF(layout_facts));
}

static const struct option_description *flag_at(size_t index)
{
    size_t count;
    const struct option_description *all = options_all(&count);
    return index < count ? &all[index] : &layout_facts[index - count];
}

static const struct option_description *flag_named(const struct object *string)
{
    char *name = string_to_utf8(string);
    const struct option_description *flag = options_find(name);
    for (size_t i = 0; !flag && i < COUNT_OF(layout_facts); i++)
        if (strcmp(layout_facts[i].name, name) == 0)
            flag = &layout_facts[i];
    free(name);
    return flag;
}

jobjectArray management_flag_names(JNIEnv *env)
{
    ENTER_VM(env);
    handle first = thread->handle_top;
    for (jint i = 0; i < management_flag_count(); i++)
        if (!to_jni(thread, string_from_utf8(thread, flag_at(i)->name)))
            return NULL;
    return to_jni(thread,
                  array_from_handles(thread, "java/lang/String", handles_since(thread, first)));
}

/* A list has a line for each item. */
static jstring text_of(struct thread *thread, const struct option_description *flag)
{
    SCRATCH_ARENA(arena);
    const char *text = NULL;
    if (flag->type == OPTION_text)
        text = *(option_text *)flag->value;
    else
        VECTOR_FOR_EACH(item, (option_list *)flag->value)
            text = text ? arena_format(&arena, "%s\n%s", text, *item) : *item;
    return to_jni(thread, string_from_utf8(thread, text ? text : ""));
}

static void set_value(struct thread *thread, struct flag_record *record,
                      const struct option_description *flag)
{
    switch (flag->type) {
    case OPTION_boolean:
        record->type = FLAG_BOOLEAN;
        record->value.z = *(option_boolean *)flag->value;
        break;
    case OPTION_integer:
    case OPTION_size:
        record->type = FLAG_LONG;
        record->value.j = *(option_integer *)flag->value;
        break;
    case OPTION_real:
        record->type = FLAG_DOUBLE;
        record->value.d = *(option_real *)flag->value;
        break;
    case OPTION_text:
    case OPTION_list:
        record->type = FLAG_STRING;
        record->value.l = text_of(thread, flag);
        break;
    }
}

/* Null `names` asks for all. Returns the number found; an unknown one leaves a null name. */
jint management_flags(JNIEnv *env, jobjectArray names, struct flag_record *records, jint count)
{
    ENTER_VM(env);
    jint found = 0;
    for (jint i = 0; i < count && !thread->exception; i++) {
        records[i] = (struct flag_record){0};
        struct object *name = names ? load_element(from_jni(names), i) : NULL;
        if (names && !name) {
            throw_new(thread, "java/lang/NullPointerException", "flag name is null.");
            break;
        }
        const struct option_description *flag = name ? flag_named(name) : flag_at(i);
        if (!flag)
            continue;
        found++;
        records[i].origin = flag->was_set ? FROM_COMMAND_LINE : FROM_DEFAULT;
        records[i].name = to_jni(thread, string_from_utf8(thread, flag->name));
        if (records[i].name)
            set_value(thread, &records[i], flag);
    }
    return thread->exception ? 0 : found;
}
