/* A record as JSON. It is a stored format: every later release must read what this one writes.
 * Members that the reader does not know are ignored. */
#include "tools/common/json_input.h"
#include "tools/matrix/record.h"
#include <math.h>

/* Raise the version only for a change that an older reader would misread. */
static const struct stored_format record_format = {"winnow-matrix-record", 1,
                                                   "a record of a matrix", "winnow-matrix"};

static void put_text(json_object *object, const char *name, const char *text)
{
    if (text)
        json_object_object_add(object, name, json_object_new_string(text));
}

static void put_count(json_object *object, const char *name, int64_t count)
{
    json_object_object_add(object, name, json_object_new_int64(count));
}

static void put_number(json_object *object, const char *name, double number)
{
    char digits[32];
    snprintf(digits, sizeof(digits), "%.15g", number);
    if (!isnan(number))
        json_object_object_add(object, name, json_object_new_double_s(number, digits));
}

static json_object *put_array(json_object *object, const char *name)
{
    json_object *array = json_object_new_array();
    json_object_object_add(object, name, array);
    return array;
}

static json_object *append_object(json_object *array)
{
    json_object *object = json_object_new_object();
    json_object_array_add(array, object);
    return object;
}

static void append_named_text(json_object *array, const char *name, const char *text)
{
    json_object *object = append_object(array);
    put_text(object, "name", name);
    put_text(object, "text", text);
}

static void put_entries(json_object *array, const entry_list *entries)
{
    VECTOR_FOR_EACH(entry, entries)
        append_named_text(array, entry->name, entry->text);
}

static void put_run(json_object *object, const struct run *run)
{
    put_count(object, "workload", run->workload);
    put_count(object, "configuration", run->configuration);
    put_text(object, "kind", run_kind_names[run->kind]);
    put_text(object, "failure", run->failure);
    put_text(object, "checksum", run->checksum);
    for (size_t i = 0; i < METRIC_COUNT; i++)
        put_number(object, metrics[i].name, run->figures[i]);
}

void record_write(FILE *output, const struct record *record)
{
    json_object *root = json_object_new_object();
    put_text(root, "format", record_format.name);
    put_count(root, "version", record_format.version);
    put_text(root, "started", record->started);
    put_text(root, "folder", record->folder);
    put_count(root, "timed_runs", record->repetitions[TIMED_RUN]);
    put_count(root, "heap_runs", record->repetitions[HEAP_RUN]);
    put_number(root, "timeout_seconds", record->timeout_seconds);
    put_entries(put_array(root, "configurations"), &record->configurations);
    put_entries(put_array(root, "workloads"), &record->workloads);
    json_object *facts = put_array(root, "facts"), *runs = put_array(root, "runs");
    VECTOR_FOR_EACH(fact, &record->facts)
        append_named_text(facts, fact->name, fact->value);
    VECTOR_FOR_EACH(run, &record->runs)
        put_run(append_object(runs), run);
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    fprintf(output, "%s\n", json_object_to_json_string_ext(root, style));
    json_object_put(root);
}

static const char *read_printable(const char *path, json_object *object, const char *name,
                                  enum presence presence)
{
    const char *text = input_text(path, object, name, presence);
    return text ? printable(text) : NULL;
}

/* NaN if it is absent. */
static double read_number(const char *path, json_object *object, const char *name)
{
    json_object *value = json_object_object_get(object, name);
    if (!value)
        return NAN;
    double number = json_object_get_double(value);
    bool is_number =
        json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
    if (!is_number || !(number >= 0 && number <= (double)INT64_MAX))
        fail("%s is damaged: \"%s\" should be a number that is not negative", path, name);
    return number;
}

static uint32_t read_below(const char *path, json_object *object, const char *name, int64_t limit)
{
    int64_t count =
        json_object_get_int64(input_member(path, object, name, json_type_int, REQUIRED));
    if (count < 0 || count >= limit)
        fail("%s is damaged: \"%s\" should be from 0 to %ld", path, name, limit - 1);
    return (uint32_t)count;
}

static entry_list read_entries(const char *path, json_object *root, const char *name)
{
    entry_list entries = {0};
    FOR_EACH_ELEMENT(each, input_member(path, root, name, json_type_array, REQUIRED)) {
        json_object *text = input_member(path, each, "text", json_type_string, REQUIRED);
        entry_add(&entries, FORMAT("%s is damaged", path), input_text(path, each, "name", REQUIRED),
                  json_object_get_string(text));
    }
    if (!entries.count)
        fail("%s is damaged: it has no %s", path, name);
    return entries;
}

static enum run_kind read_kind(const char *path, json_object *object)
{
    const char *name = input_text(path, object, "kind", REQUIRED);
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++) {
        if (strcmp(name, run_kind_names[kind]) == 0)
            return kind;
    }
    fail("%s is damaged: '%s' is no kind of run", path, name);
}

static struct run read_run(const char *path, json_object *object, const struct record *record)
{
    struct run run =
        run_new(read_below(path, object, "workload", record->workloads.count),
                read_below(path, object, "configuration", record->configurations.count),
                read_kind(path, object));
    run.failure = read_printable(path, object, "failure", OPTIONAL);
    run.checksum = read_printable(path, object, "checksum", OPTIONAL);
    for (size_t i = 0; i < METRIC_COUNT && !run.failure; i++)
        run.figures[i] = read_number(path, object, metrics[i].name);
    return run;
}

struct record record_load(const char *path)
{
    json_object *root = input_parse(path, &record_format);
    struct record record = {
        .started = read_printable(path, root, "started", REQUIRED),
        .folder = read_printable(path, root, "folder", REQUIRED),
        .configurations = read_entries(path, root, "configurations"),
        .workloads = read_entries(path, root, "workloads"),
        .repetitions = {[TIMED_RUN] = read_below(path, root, "timed_runs", MAX_REPETITIONS + 1),
                        [HEAP_RUN] = read_below(path, root, "heap_runs", MAX_REPETITIONS + 1)},
        .timeout_seconds = read_number(path, root, "timeout_seconds"),
    };
    if (isnan(record.timeout_seconds))
        fail("%s is damaged: it has no \"timeout_seconds\"", path);
    FOR_EACH_ELEMENT(each, input_member(path, root, "facts", json_type_array, REQUIRED))
        VECTOR_PUSH(&tool_arena, &record.facts,
                    (struct fact){read_printable(path, each, "name", REQUIRED),
                                  read_printable(path, each, "text", REQUIRED)});
    FOR_EACH_ELEMENT(each, input_member(path, root, "runs", json_type_array, REQUIRED))
        VECTOR_PUSH(&tool_arena, &record.runs, read_run(path, each, &record));
    json_object_put(root);
    return record;
}
