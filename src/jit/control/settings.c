/* Finds settings by name. Their values read and print as those of options do. */
#include "jit/control/settings.h"
#include "base/option_values.h"
#include <stdlib.h>
#include <strings.h>

const struct setting_description setting_descriptions[SETTING_COUNT] = {
#define SETTING(NAME, name, type, places) {name, OPTION_##type, places},
#include "jit/control/settings.def"
#undef SETTING
};

enum setting setting_find(const char *name, enum setting_places place)
{
    enum setting setting = 0;
    while (setting < SETTING_COUNT && !(setting_descriptions[setting].places & place &&
                                        strcasecmp(setting_descriptions[setting].name, name) == 0))
        setting++;
    return setting;
}

static struct option_description as_option(enum setting setting, struct setting_value *value)
{
    return (struct option_description){.name = setting_descriptions[setting].name,
                                       .type = setting_descriptions[setting].type,
                                       .value = &value->integer};
}

const char *setting_parse(struct arena *arena, enum setting setting, const char *text,
                          struct setting_value *value)
{
    struct option_description option = as_option(setting, value);
    value->is_set = true;
    if (option.type == OPTION_boolean) {
        value->boolean = strcasecmp(text, "true") == 0;
        return value->boolean || strcasecmp(text, "false") == 0 ? NULL : "expected true or false";
    }
    char *error = option_set_value(&option, text);
    const char *kept = error ? arena_format(arena, "%s", error) : NULL;
    free(error);
    return kept;
}

void setting_print(FILE *output, enum setting setting, struct setting_value value)
{
    struct option_description option = as_option(setting, &value);
    char *text = option_format_value(&option);
    fputs(text, output);
    free(text);
}
