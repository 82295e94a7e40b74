/* WhiteBox's access to the options, and to what CompileCommand sets for a method. A native's name
 * tells the type; all kinds of integer are one here. */
#include "jdk/white_box.h"
#include "jit/control/commands.h"
#include "vm/call.h"
#include "vm/java_string.h"
#include <string.h>

static bool has_type(const struct white_box_call *call, enum option_type type)
{
    enum option_type wanted = strstr(call->name, "Boolean")  ? OPTION_boolean
                              : strstr(call->name, "Double") ? OPTION_real
                              : strstr(call->name, "String") ? OPTION_text
                                                             : OPTION_integer;
    return wanted == (type == OPTION_size ? OPTION_integer : type);
}

static struct object *box_option(struct thread *thread, enum option_type type, const void *value)
{
    switch (type) {
    case OPTION_boolean:
        return box_value(thread, JAVA_BOOLEAN, INT_RESULT(*(const option_boolean *)value));
    case OPTION_real:
        return box_value(thread, JAVA_DOUBLE, (union value){.d = *(const option_real *)value});
    case OPTION_text:
        return string_from_utf8(thread, *(const option_text *)value ?: "");
    default:
        return box_value(thread, JAVA_LONG, (union value){.j = *(const option_integer *)value});
    }
}

static struct option_description *named_option(struct white_box_call *call)
{
    struct option_description *option = options_find(white_box_text(call, 0));
    return option && has_type(call, option->type) ? option : NULL;
}

static union value get_flag(struct white_box_call *call)
{
    const struct option_description *option = named_option(call);
    return (union value){.reference =
                             option ? box_option(call->thread, option->type, option->value) : NULL};
}

static union value set_flag(struct white_box_call *call)
{
    const struct option_description *option = named_option(call);
    union value value = call->arguments[1];
    if (!option)
        return NO_RESULT;
    if (option->type == OPTION_boolean)
        *(option_boolean *)option->value = value.i;
    else if (option->type == OPTION_text) /* Another thread may be reading the old text. */
        *(option_text *)option->value =
            value.reference ? string_to_symbol(NULL, value.reference)->text : NULL;
    else
        memcpy(option->value, &value, sizeof(value));
    return NO_RESULT;
}

static union value get_method_option(struct white_box_call *call)
{
    enum setting setting = setting_find(white_box_text(call, 1), IN_COMMANDS);
    if (setting == SETTING_COUNT || !has_type(call, setting_descriptions[setting].type))
        return NO_RESULT;
    struct setting_value value = commands_find(&compile_commands, setting, call->method);
    if (!value.is_set)
        return NO_RESULT;
    return (union value){
        .reference = box_option(call->thread, setting_descriptions[setting].type, &value.integer)};
}

/* clang-format off */
#define FLAG_NATIVES(type) {"get" type "VMFlag", get_flag}, {"set" type "VMFlag", set_flag}
#define FLAG_AND_METHOD_NATIVES(type) FLAG_NATIVES(type), {"getMethod" type "Option", get_method_option}
/* clang-format on */

const struct white_box_native white_box_flag_natives[] = {
    FLAG_AND_METHOD_NATIVES("Boolean"),
    FLAG_AND_METHOD_NATIVES("Intx"),
    FLAG_AND_METHOD_NATIVES("Uintx"),
    FLAG_AND_METHOD_NATIVES("Double"),
    FLAG_AND_METHOD_NATIVES("String"),
    FLAG_NATIVES("Int"),
    FLAG_NATIVES("Uint"),
    FLAG_NATIVES("Uint64"),
    FLAG_NATIVES("SizeT"),
    {0},
};
