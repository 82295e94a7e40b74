/* Reads a report's JSON, and trusts nothing in it. Members that it does not know are ignored. */
#include "base/report_format.h"
#include "tools/report/model.h"
#include <ctype.h>
#include <errno.h>
#include <json-c/json.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct arena report_arena;

struct reader {
    const char *path;
    VECTOR(struct frame) frames;
};

#define FOR_EACH_ELEMENT(each, array)                                                 \
    for (size_t each##_index = 0, each##_once = 1; each##_once; each##_once = 0)      \
        for (json_object *each##_array = (array), *each;                              \
             each##_array && each##_index < json_object_array_length(each##_array) && \
             (each = json_object_array_get_idx(each##_array, each##_index), true);    \
             each##_index++)

enum presence {
    OPTIONAL,
    REQUIRED
};

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("winnow-report: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(STATUS_ERROR);
}

static json_object *member(const struct reader *reader, json_object *object, const char *name,
                           json_type type, enum presence presence)
{
    json_object *value = json_object_object_get(object, name);
    if ((value || presence == REQUIRED) && !json_object_is_type(value, type))
        fail("%s is damaged: \"%s\" should be a JSON %s", reader->path, name,
             json_type_to_name(type));
    return value;
}

/* Control characters, of ASCII or of Latin-1, could drive a terminal. */
static char *read_text(const struct reader *reader, json_object *object, const char *name,
                       enum presence presence)
{
    json_object *value = member(reader, object, name, json_type_string, presence);
    if (!value)
        return NULL;
    char *text = text_copy(&report_arena, json_object_get_string(value),
                           (size_t)json_object_get_string_len(value));
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
            at[0] = at[1] = '?';
        else if (iscntrl(*at))
            *at = '?';
    }
    return text;
}

/* 0 if it is absent. */
static int64_t read_count(const struct reader *reader, json_object *object, const char *name)
{
    int64_t count = json_object_get_int64(member(reader, object, name, json_type_int, OPTIONAL));
    if (count < 0)
        fail("%s is damaged: \"%s\" is negative", reader->path, name);
    return count;
}

/* Drops the parts of a hidden class's name that change from run to run. */
static char *stable_name(char *name)
{
    char *suffix = strstr(name, "$$Lambda$");
    suffix = suffix ? suffix + strlen("$$Lambda") : strstr(name, ".0x");
    if (suffix) {
        const char *brackets = strchrnul(suffix, '[');
        memmove(suffix, brackets, strlen(brackets) + 1);
    }
    return name;
}

static struct frame read_frame(const struct reader *reader, json_object *object)
{
    struct frame frame = {
        .class = stable_name(read_text(reader, object, "class", REQUIRED)),
        .descriptor = read_text(reader, object, "descriptor", REQUIRED),
        .file = read_text(reader, object, "file", OPTIONAL),
        .line = read_count(reader, object, "line"),
        .is_jdk =
            json_object_get_boolean(member(reader, object, "jdk", json_type_boolean, OPTIONAL)),
    };
    frame.method = FORMAT("%s::%s", frame.class, read_text(reader, object, "method", REQUIRED));
    frame.place =
        frame.file && frame.line ? FORMAT("%s:%ld", frame.file, frame.line) : frame.method;
    frame.key = FORMAT("%s:%ld", frame.method, frame.line);
    return frame;
}

static const struct frame *frame_at(const struct reader *reader, json_object *index)
{
    int64_t number = json_object_get_int64(index);
    if (!json_object_is_type(index, json_type_int) || number < 0 || number >= reader->frames.count)
        fail("%s is damaged: it names a frame that it does not have", reader->path);
    return &reader->frames.items[number];
}

static frame_list read_stack(const struct reader *reader, json_object *object, const char *name)
{
    enum {
        MAX_DEPTH = 1024
    };
    frame_list stack = {0};
    FOR_EACH_ELEMENT(index, member(reader, object, name, json_type_array, REQUIRED)) {
        if (stack.count < MAX_DEPTH)
            VECTOR_PUSH(&report_arena, &stack, frame_at(reader, index));
    }
    return stack;
}

static struct step read_step(const struct reader *reader, json_object *object)
{
    json_object *frame = json_object_object_get(object, "frame");
    const char *link = read_text(reader, object, "link", OPTIONAL);
    return (struct step){.reason = read_text(reader, object, "reason", REQUIRED),
                         .phrase = read_text(reader, object, "phrase", REQUIRED),
                         .link = link ? link : "",
                         .subject = read_text(reader, object, "subject", OPTIONAL),
                         .frame = frame ? frame_at(reader, frame) : NULL};
}

static struct amount read_amount(const struct reader *reader, json_object *object, const char *name)
{
    json_object *amount = member(reader, object, name, json_type_object, OPTIONAL);
    return (struct amount){(double)read_count(reader, amount, "objects"),
                           (double)read_count(reader, amount, "bytes")};
}

static void read_callers(const struct reader *reader, json_object *object, struct site *site)
{
    double total = 0;
    FOR_EACH_ELEMENT(each, member(reader, object, "callers", json_type_array, OPTIONAL)) {
        struct caller caller = {(double)read_count(reader, each, "weight"),
                                read_stack(reader, each, "frames")};
        total += caller.share;
        if (caller.share > 0)
            VECTOR_PUSH(&report_arena, &site->callers, caller);
    }
    VECTOR_FOR_EACH(caller, &site->callers)
        caller->share /= total;
    if (!site->callers.count)
        VECTOR_PUSH(&report_arena, &site->callers, (struct caller){.share = 1});
}

static struct site read_site(const struct reader *reader, json_object *object, bool is_lock)
{
    struct site site = {.context = read_stack(reader, object, "context"),
                        .state = read_text(reader, object, "state", OPTIONAL),
                        .placement = read_text(reader, object, "placement", OPTIONAL),
                        .level = read_count(reader, object, "level")};
    FOR_EACH_ELEMENT(step, member(reader, object, "chain", json_type_array, OPTIONAL))
        VECTOR_PUSH(&report_arena, &site.chain, read_step(reader, step));
    read_callers(reader, object, &site);
    if (is_lock) {
        site.amounts.removed.objects = (double)read_count(reader, object, "elided");
        site.amounts.heap.objects = (double)read_count(reader, object, "taken");
        return site;
    }
    site.type = stable_name(read_text(reader, object, "type", REQUIRED));
    site.amounts = (struct amounts){read_amount(reader, object, "removed"),
                                    read_amount(reader, object, "rewound"),
                                    read_amount(reader, object, "heap")};
    return site;
}

static json_object *parse(const char *path)
{
    SCRATCH_ARENA(scratch);
    const char *text = text_read_file(&scratch, path);
    if (!text)
        fail("cannot read %s as a report: %s", path, strerror(errno));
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
        fail("%s is not an escape report: its JSON fails at byte %zu (%s)", path, end,
             json_tokener_error_desc(error));
    return root;
}

static void check_header(const struct reader *reader, json_object *root, struct report *report)
{
    const char *format = json_object_get_string(json_object_object_get(root, "format"));
    if (!format || strcmp(format, REPORT_FORMAT) != 0)
        fail("%s is not an escape report; winnow -XX:EscapeReport=FILE writes one", reader->path);
    int64_t version =
        json_object_get_int64(member(reader, root, "version", json_type_int, REQUIRED));
    if (version < 1 || version > REPORT_VERSION)
        fail("%s is in version %ld of the format, and this winnow-report reads up to version %d",
             reader->path, version, REPORT_VERSION);
    const char *analysis = read_text(reader, root, "analysis", REQUIRED);
    if (report->analysis && strcmp(report->analysis, analysis) != 0)
        fail("%s describes the analysis '%s', and cannot be merged with reports of '%s'",
             reader->path, analysis, report->analysis);
    report->analysis = analysis;
}

void report_load(struct report *report, const char *path)
{
    struct reader reader = {.path = path};
    json_object *root = parse(path);
    check_header(&reader, root, report);
    FOR_EACH_ELEMENT(each, member(&reader, root, "frames", json_type_array, REQUIRED))
        VECTOR_PUSH(&report_arena, &reader.frames, read_frame(&reader, each));
    FOR_EACH_ELEMENT(each, member(&reader, root, "allocations", json_type_array, REQUIRED))
        VECTOR_PUSH(&report_arena, &report->allocations, read_site(&reader, each, false));
    FOR_EACH_ELEMENT(each, member(&reader, root, "locks", json_type_array, REQUIRED))
        VECTOR_PUSH(&report_arena, &report->locks, read_site(&reader, each, true));
    FOR_EACH_ELEMENT(each, member(&reader, root, "optimized_methods", json_type_array, REQUIRED))
        VECTOR_PUSH(&report_arena, &report->optimized_methods, read_frame(&reader, each).method);
    json_object_put(root);
}
