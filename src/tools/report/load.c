/* Reads a report's JSON, and trusts nothing in it. Members that it does not know are ignored. */
#include "base/report_format.h"
#include "tools/common/json_input.h"
#include "tools/report/model.h"
#include <math.h>

static const struct stored_format report_format = {
    REPORT_FORMAT, REPORT_VERSION, "an escape report", "winnow -XX:EscapeReport=FILE"};

struct reader {
    const char *path;
    VECTOR(struct frame) frames;
};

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
        .class = stable_name(input_text(reader->path, object, "class", REQUIRED)),
        .descriptor = input_text(reader->path, object, "descriptor", REQUIRED),
        .file = input_text(reader->path, object, "file", OPTIONAL),
        .line = input_count(reader->path, object, "line"),
        .is_jdk = json_object_get_boolean(
            input_member(reader->path, object, "jdk", json_type_boolean, OPTIONAL)),
    };
    frame.method =
        FORMAT("%s::%s", frame.class, input_text(reader->path, object, "method", REQUIRED));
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
    FOR_EACH_ELEMENT(index, input_member(reader->path, object, name, json_type_array, REQUIRED)) {
        if (stack.count < MAX_DEPTH)
            VECTOR_PUSH(&tool_arena, &stack, frame_at(reader, index));
    }
    return stack;
}

static struct step read_step(const struct reader *reader, json_object *object)
{
    json_object *frame = json_object_object_get(object, "frame");
    const char *link = input_text(reader->path, object, "link", OPTIONAL);
    return (struct step){.reason = input_text(reader->path, object, "reason", REQUIRED),
                         .phrase = input_text(reader->path, object, "phrase", REQUIRED),
                         .link = link ? link : "",
                         .subject = input_text(reader->path, object, "subject", OPTIONAL),
                         .frame = frame ? frame_at(reader, frame) : NULL};
}

static struct amount read_amount(const struct reader *reader, json_object *object, const char *name)
{
    json_object *amount = input_member(reader->path, object, name, json_type_object, OPTIONAL);
    return (struct amount){(double)input_count(reader->path, amount, "objects"),
                           (double)input_count(reader->path, amount, "bytes")};
}

/* The probes' weights give shares, which hold for all that the site has made. */
static struct findings read_findings(const struct reader *reader, json_object *object,
                                     const struct amounts *amounts)
{
    json_object *oracle = input_member(reader->path, object, "oracle", json_type_object, OPTIONAL);
    double weight = (double)input_count(reader->path, oracle, "weight");
    if (weight == 0)
        return (struct findings){0};
    double bytes = amounts->heap.bytes + amounts->rewound.bytes;
    struct findings found = {
        .probes = (double)input_count(reader->path, oracle, "probes"),
        .bytes = bytes,
        .died_in_method =
            bytes * (double)input_count(reader->path, oracle, "died_in_method") / weight,
        .died_in_callers =
            bytes * (double)input_count(reader->path, oracle, "died_in_callers") / weight};
    found.gap =
        fmax(fmin(found.died_in_method + found.died_in_callers, bytes) - amounts->rewound.bytes, 0);
    return found;
}

static struct amounts read_amounts(const struct reader *reader, json_object *object)
{
    struct amounts amounts = {
        .removed = read_amount(reader, object, "removed"),
        .rewound = read_amount(reader, object, "rewound"),
        .heap = read_amount(reader, object, "heap"),
        .refuted_by_barrier = (double)input_count(reader->path, object, "refuted_by_barrier"),
        .refuted_by_verifier = (double)input_count(reader->path, object, "refuted_by_verifier")};
    amounts.hotspot_bytes =
        amounts.heap.bytes +
        amounts.heap.objects * (double)input_count(reader->path, object, "hotspot_growth");
    amounts.oracle = read_findings(reader, object, &amounts);
    return amounts;
}

static void read_callers(const struct reader *reader, json_object *object, struct site *site)
{
    double total = 0;
    FOR_EACH_ELEMENT(each,
                     input_member(reader->path, object, "callers", json_type_array, OPTIONAL)) {
        struct caller caller = {(double)input_count(reader->path, each, "weight"),
                                read_stack(reader, each, "frames")};
        total += caller.share;
        if (caller.share > 0)
            VECTOR_PUSH(&tool_arena, &site->callers, caller);
    }
    VECTOR_FOR_EACH(caller, &site->callers)
        caller->share /= total;
    if (!site->callers.count)
        VECTOR_PUSH(&tool_arena, &site->callers, (struct caller){.share = 1});
}

static struct site read_site(const struct reader *reader, json_object *object, bool is_lock)
{
    struct site site = {.context = read_stack(reader, object, "context"),
                        .state = input_text(reader->path, object, "state", OPTIONAL),
                        .placement = input_text(reader->path, object, "placement", OPTIONAL),
                        .level = input_count(reader->path, object, "level")};
    FOR_EACH_ELEMENT(step, input_member(reader->path, object, "chain", json_type_array, OPTIONAL))
        VECTOR_PUSH(&tool_arena, &site.chain, read_step(reader, step));
    read_callers(reader, object, &site);
    if (is_lock) {
        site.amounts.removed.objects = (double)input_count(reader->path, object, "elided");
        site.amounts.heap.objects = (double)input_count(reader->path, object, "taken");
        return site;
    }
    site.type = stable_name(input_text(reader->path, object, "type", REQUIRED));
    site.amounts = read_amounts(reader, object);
    return site;
}

static void read_analysis(const struct reader *reader, json_object *root, struct report *report)
{
    const char *analysis = input_text(reader->path, root, "analysis", REQUIRED);
    if (report->analysis && strcmp(report->analysis, analysis) != 0)
        fail("%s describes the analysis '%s', and cannot be merged with reports of '%s'",
             reader->path, analysis, report->analysis);
    report->analysis = analysis;
    report->plugin = input_text(reader->path, root, "plugin", OPTIONAL);
    report->analysed_graphs += input_count(reader->path, root, "analysed_graphs");
    report->analysis_microseconds += input_count(reader->path, root, "analysis_microseconds");
}

void report_load(struct report *report, const char *path)
{
    struct reader reader = {.path = path};
    json_object *root = input_parse(path, &report_format);
    read_analysis(&reader, root, report);
    FOR_EACH_ELEMENT(each, input_member(path, root, "frames", json_type_array, REQUIRED))
        VECTOR_PUSH(&tool_arena, &reader.frames, read_frame(&reader, each));
    FOR_EACH_ELEMENT(each, input_member(path, root, "allocations", json_type_array, REQUIRED))
        VECTOR_PUSH(&tool_arena, &report->allocations, read_site(&reader, each, false));
    FOR_EACH_ELEMENT(each, input_member(path, root, "locks", json_type_array, REQUIRED))
        VECTOR_PUSH(&tool_arena, &report->locks, read_site(&reader, each, true));
    FOR_EACH_ELEMENT(each, input_member(path, root, "optimized_methods", json_type_array, REQUIRED))
        VECTOR_PUSH(&tool_arena, &report->optimized_methods, read_frame(&reader, each).method);
    json_object_put(root);
}
