/* Reads the tools' stored JSON: see json_input.h. */
#include "tools/common/json_input.h"
#include <ctype.h>
#include <errno.h>

json_object *input_member(const char *path, json_object *object, const char *name, json_type type,
                          enum presence presence)
{
    json_object *value = json_object_object_get(object, name);
    if ((value || presence == REQUIRED) && !json_object_is_type(value, type))
        fail("%s is damaged: \"%s\" should be a JSON %s", path, name, json_type_to_name(type));
    return value;
}

/* Control characters, of ASCII or of Latin-1, could drive a terminal. */
char *input_text(const char *path, json_object *object, const char *name, enum presence presence)
{
    json_object *value = input_member(path, object, name, json_type_string, presence);
    if (!value)
        return NULL;
    char *text = text_copy(&tool_arena, json_object_get_string(value),
                           (size_t)json_object_get_string_len(value));
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
            at[0] = at[1] = '?';
        else if (iscntrl(*at))
            *at = '?';
    }
    return text;
}

int64_t input_count(const char *path, json_object *object, const char *name)
{
    int64_t count =
        json_object_get_int64(input_member(path, object, name, json_type_int, OPTIONAL));
    if (count < 0)
        fail("%s is damaged: \"%s\" is negative", path, name);
    return count;
}

static json_object *parse(const char *path, const char *title)
{
    SCRATCH_ARENA(scratch);
    const char *text = text_read_file(&scratch, path);
    if (!text)
        fail("cannot read %s as %s: %s", path, title, strerror(errno));
    size_t length = strlen(text);
    if (length > INT32_MAX)
        fail("%s is larger than 2 GB", path);
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *root = json_tokener_parse_ex(tokener, text, (int)length);
    enum json_tokener_error error = json_tokener_get_error(tokener);
    size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (error != json_tokener_success && end >= length)
        fail("%s is truncated: it ends after %zu bytes", path, length);
    if (error != json_tokener_success)
        fail("%s is not %s: its JSON fails at byte %zu (%s)", path, title, end,
             json_tokener_error_desc(error));
    return root;
}

json_object *input_parse(const char *path, const struct stored_format *format)
{
    json_object *root = parse(path, format->title);
    const char *name = json_object_get_string(json_object_object_get(root, "format"));
    if (!name || strcmp(name, format->name) != 0)
        fail("%s is not %s; %s writes one", path, format->title, format->writer);
    int64_t version =
        json_object_get_int64(input_member(path, root, "version", json_type_int, REQUIRED));
    if (version < 1 || version > format->version)
        fail("%s is in version %ld of the format, and this %s reads up to version %d", path,
             version, program_invocation_short_name, format->version);
    return root;
}
