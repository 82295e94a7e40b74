/* The options' storage, their look-up by name, and the system properties. */
#include "base/options.h"

#include <string.h>

struct options options = {
#define OPTION(type, field, name, initial, help) .field = initial,
#include "base/options.def"
#undef OPTION
};

static struct option_description descriptions[] = {
#define OPTION(type, field, name, initial, help) {name, help, OPTION_##type, &options.field, false},
#include "base/options.def"
#undef OPTION
};

struct option_description *options_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(descriptions); i++)
        if (strcmp(descriptions[i].name, name) == 0)
            return &descriptions[i];
    return NULL;
}

struct option_description *options_all(size_t *count)
{
    *count = COUNT_OF(descriptions);
    return descriptions;
}

static struct property *find_property(const char *key)
{
    VECTOR_FOR_EACH(property, &options.properties)
        if (strcmp(property->key, key) == 0)
            return property;
    return NULL;
}

const char *options_property(const char *key)
{
    const struct property *property = find_property(key);
    return property ? property->value : NULL;
}

void options_set_property(const char *key, const char *value)
{
    static struct arena texts; /* Replaced values stay, since a caller may still hold one. */
    struct property *property = find_property(key);
    value = arena_format(&texts, "%s", value);
    if (property)
        property->value = value;
    else
        VECTOR_PUSH(NULL, &options.properties, {arena_format(&texts, "%s", key), value});
}
