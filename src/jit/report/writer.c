/* The report's JSON: see writer.h. Each site and frame is built, written on a line of its own and
 * freed, since a tree of them all would take twenty times the file's size. */
#include "jit/report/writer.h"
#include "base/options.h"
#include "base/report_format.h"
#include "classfile/descriptor.h"
#include "config.h"
#include "jit/optimizing/escape/analysis.h"
#include "jit/report/tally.h"
#include <dlfcn.h>
#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>

#define JSON_LIBRARY "libjson-c.so.5"
#define JSON_FUNCTIONS(F) \
    F(new_object);        \
    F(new_array);         \
    F(new_string);        \
    F(new_int64);         \
    F(new_boolean);       \
    F(object_add_ex);     \
    F(array_add);         \
    F(put);               \
    F(to_json_string_ext)

static struct {
#define DECLARE(name) __typeof__(json_object_##name) *name // NOLINT(bugprone-macro-parentheses)
    JSON_FUNCTIONS(DECLARE);
} json;

static VECTOR(struct source_frame *) frame_table;

void writer_initialize(void)
{
    void *library = dlopen(JSON_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        exit_with_error("-XX:EscapeReport needs json-c: %s", dlerror());
#define BIND(name) json.name = dlsym(library, "json_object_" #name)
    JSON_FUNCTIONS(BIND);
}

/* Leaves out a null value. */
static void set(json_object *object, const char *key, json_object *value)
{
    if (value)
        json.object_add_ex(object, key, value,
                           JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT);
}

/* Names. */

static bool is_surrogate(const uint8_t *bytes, uint8_t half)
{
    return bytes[0] == 0xed && (bytes[1] & 0xf0) == half && bytes[2];
}

/* From modified UTF-8. A NUL or a lone surrogate becomes a question mark. */
static json_object *text(const char *modified)
{
    if (!modified)
        return NULL;
    if (!strpbrk(modified, "\xed\xc0"))
        return json.new_string(modified);
    uint8_t *plain = arena_allocate(&tally_arena, strlen(modified) + 1), *end = plain;
    for (const uint8_t *in = (const uint8_t *)modified; *in;) {
        if (is_surrogate(in, 0xa0) && is_surrogate(in + 3, 0xb0)) {
            uint32_t code = 0x10000 + ((in[1] & 0xf) << 16 | (in[2] & 0x3f) << 10 |
                                       (in[4] & 0xf) << 6 | (in[5] & 0x3f));
            *end++ = 0xf0 | code >> 18;
            for (int shift = 12; shift >= 0; shift -= 6)
                *end++ = 0x80 | (code >> shift & 0x3f);
            in += 6;
        } else if (is_surrogate(in, 0xa0) || is_surrogate(in, 0xb0) || (in[0] == 0xc0 && in[1])) {
            *end++ = '?';
            in += in[0] == 0xc0 ? 2 : 3;
        } else {
            *end++ = *in++;
        }
    }
    return json.new_string((const char *)plain);
}

/* As in the language: "java.util.Map$Entry[]". */
static const char *type_name(const struct symbol *name)
{
    return describe_type(&tally_arena, name->text[0] == '['
                                           ? name->text
                                           : arena_format(&tally_arena, "L%s;", name->text));
}

static json_object *describe_method(const struct frame_key *key)
{
    json_object *object = json.new_object();
    set(object, "class", text(type_name(key->class)));
    set(object, "method", text(key->method->text));
    set(object, "descriptor", text(key->descriptor->text));
    return object;
}

static json_object *describe_frame(const struct source_frame *frame)
{
    json_object *object = describe_method(&frame->key);
    set(object, "bci", frame->key.bci < 0 ? NULL : json.new_int64(frame->key.bci));
    set(object, "file", frame->file ? text(frame->file->text) : NULL);
    set(object, "line", frame->line < 0 ? NULL : json.new_int64(frame->line));
    set(object, "jdk", frame->is_jdk ? json.new_boolean(true) : NULL);
    return object;
}

static json_object *frame_index(struct source_frame *frame)
{
    if (!frame->number) {
        VECTOR_PUSH(&tally_arena, &frame_table, frame);
        frame->number = frame_table.count;
    }
    return json.new_int64(frame->number - 1);
}

static json_object *describe_stack(const struct source_stack *stack)
{
    json_object *frames = json.new_array();
    for (; stack; stack = stack->caller)
        json.array_add(frames, frame_index(stack->frame));
    return frames;
}

/* Sites. */

static json_object *describe_chain(const struct chain_step *step)
{
    static const struct {
        const char *name, *phrase, *link;
    } reasons[] = {
#define REASON(constant, state, phrase, link) {#constant, phrase, link},
#include "jit/optimizing/escape/reasons.def"
#undef REASON
    };
    json_object *chain = step ? json.new_array() : NULL;
    for (; step; step = step->next) {
        json_object *object = json.new_object();
        set(object, "reason", text(reasons[step->kind].name));
        set(object, "phrase", text(step->phrase ?: reasons[step->kind].phrase));
        if (step->holder)
            set(object, "subject",
                text(arena_format(&tally_arena, "%s.%s", type_name(step->holder),
                                  step->member->text)));
        else if (reason_can_name_element(step->kind))
            set(object, "subject", text("an element"));
        set(object, "frame", step->frame ? frame_index(step->frame) : NULL);
        set(object, "link", step->next ? text(reasons[step->kind].link) : NULL);
        json.array_add(chain, object);
    }
    return chain;
}

static int compare_samples(const void *left, const void *right)
{
    const struct caller_sample *one = left, *other = right;
    return (one->callers > other->callers) - (one->callers < other->callers);
}

static json_object *describe_callers(struct tally *tally)
{
    struct caller_sample *samples = tally->samples.items;
    uint32_t count = tally->samples.count;
    if (!count)
        return NULL;
    qsort(samples, count, sizeof(*samples), compare_samples);
    json_object *callers = json.new_array();
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count && samples[i + 1].callers == samples[i].callers) {
            samples[i + 1].objects += samples[i].objects;
            continue;
        }
        json_object *object = json.new_object();
        set(object, "weight", json.new_int64((int64_t)samples[i].objects));
        set(object, "frames", describe_stack(samples[i].callers));
        json.array_add(callers, object);
    }
    return callers;
}

static json_object *describe_amount(struct amount amount)
{
    if (!amount.objects)
        return NULL;
    json_object *object = json.new_object();
    set(object, "objects", json.new_int64((int64_t)amount.objects));
    set(object, "bytes", json.new_int64((int64_t)amount.bytes));
    return object;
}

/* Threads that race can lose counts, and an allocation that fails is counted. */
static struct amount rewound_by(const struct tally *tally)
{
    const char *placement = tally->key.placement;
    bool is_local = placement ? strcmp(placement, "heap") != 0 : tally->tagged_class != NULL;
    if (!is_local || tally->only_counts_down || tally->made.objects <= tally->heap.objects ||
        tally->made.bytes <= tally->heap.bytes)
        return (struct amount){0};
    return (struct amount){tally->made.objects - tally->heap.objects,
                           tally->made.bytes - tally->heap.bytes};
}

static json_object *unless_zero(uint64_t number)
{
    return number ? json.new_int64((int64_t)number) : NULL;
}

/* The barrier refutes nothing that was placed in the knowledge that it might escape. */
static void describe_refutations(json_object *site, const struct tally *tally)
{
    if (tally->key.placement && strcmp(tally->key.placement, "thread-local") == 0)
        set(site, "refuted_by_barrier", unless_zero(tally->refutations[REFUTED_BY_BARRIER]));
    set(site, "refuted_by_verifier", unless_zero(tally->refutations[REFUTED_BY_VERIFIER]));
}

static json_object *describe_findings(const struct oracle_findings *findings)
{
    if (!findings->probes)
        return NULL;
    json_object *object = json.new_object();
    set(object, "probes", unless_zero(findings->probes));
    set(object, "weight", unless_zero(findings->probed_bytes));
    set(object, "died_in_method", unless_zero(findings->died_in_method));
    set(object, "died_in_callers", unless_zero(findings->died_in_callers));
    return object;
}

static json_object *describe_site(struct tally *tally)
{
    json_object *object = json.new_object();
    set(object, "context", describe_stack(tally->key.context));
    set(object, "level", json.new_int64(tally->key.level));
    set(object, "state", text(tally->key.state));
    set(object, "placement", text(tally->key.placement));
    set(object, "chain", describe_chain(tally->chain));
    if (!tally->key.type) {
        set(object, "elided", json.new_int64((int64_t)tally_removed(tally).objects));
        set(object, "taken", json.new_int64((int64_t)tally->made.objects));
        return object;
    }
    set(object, "type", text(type_name(tally->key.type)));
    set(object, "removed", describe_amount(tally_removed(tally)));
    set(object, "rewound", describe_amount(rewound_by(tally)));
    set(object, "heap", describe_amount(tally->heap));
    if (escape_settings->inlines_as_c2)
        set(object, "hotspot_growth", unless_zero(tally->hotspot_growth));
    describe_refutations(object, tally);
    set(object, "oracle", describe_findings(&tally->oracle));
    set(object, "callers", describe_callers(tally));
    return object;
}

/* The file. */

static void write_value(FILE *file, const char *lead, json_object *value)
{
    fputs(lead, file);
    fputs(json.to_json_string_ext(value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE),
          file);
    json.put(value);
}

static void write_element(FILE *file, uint32_t index, json_object *value)
{
    write_value(file, index ? ",\n" : "\n", value);
}

static void write_sites(FILE *file, bool wants_locks)
{
    uint32_t count = 0;
    HASH_TABLE_FOR_EACH(entry, &all_tallies) {
        struct tally *tally = entry->item;
        if (tally && !tally->key.type == wants_locks &&
            (tally->made.objects || tally->heap.objects || tally_removed(tally).objects))
            write_element(file, count++, describe_site(tally));
    }
}

static void write_analysis(FILE *file)
{
    write_value(file, ",\"analysis\":",
                text(options.do_escape_analysis ? escape_settings->entry.name : "none"));
    if (escape_settings->plugin)
        write_value(file,
                    ",\"plugin\":", text(options.trust_escape_analysis ? "trusted" : "advice"));
    write_value(file, ",\"analysed_graphs\":", json.new_int64(analysis_cost.graphs));
    write_value(file,
                ",\"analysis_microseconds\":", json.new_int64(analysis_cost.nanoseconds / 1000));
}

void writer_write_report(FILE *file, int64_t milliseconds)
{
    write_value(file, "{\"format\":", text(REPORT_FORMAT));
    write_value(file, ",\"version\":", json.new_int64(REPORT_VERSION));
    write_value(file, ",\"vm\":", text(PACKAGE_STRING));
    write_analysis(file);
    write_value(file, ",\"milliseconds\":", json.new_int64(milliseconds));
    fputs(",\n\"allocations\":[", file);
    write_sites(file, false);
    fputs("],\n\"locks\":[", file);
    write_sites(file, true);
    fputs("],\n\"frames\":[", file);
    for (uint32_t i = 0; i < frame_table.count; i++)
        write_element(file, i, describe_frame(frame_table.items[i]));
    fputs("],\n\"optimized_methods\":[", file);
    uint32_t count = 0;
    HASH_TABLE_FOR_EACH(entry, &optimized_methods) {
        if (entry->item)
            write_element(file, count++, describe_method(entry->item));
    }
    fputs("]}\n", file);
}
