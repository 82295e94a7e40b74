/* What a value will probably be, from profiles and from the code parsed so far.
 *
 * Shared code, such as HashMap's or a stream's, has useless profiles of its own. But its caller's
 * profile shows the classes of the arguments, and the constructors inlined before it show what its
 * objects hold. Neither is proof (even a final field can be written), so a call tests the class. */
#include "jit/builder/parser.h"

enum {
    MATURE_CLASS_COUNT = 12, /* Fewer objects than this say nothing about the next. */
    MAX_NOTED_STORES = 64,
};

struct prediction {
    struct node *value;  /* Of a load: what it will probably give. */
    struct class *class; /* Of an argument or a result: the only one seen. */
    struct noted_store { /* Of an allocation: the stores to its fields, newest first. */
        const struct node *store;
        struct noted_store *next;
    } * stores;
};

static struct prediction *prediction_of(struct builder *builder, const struct node *node)
{
    return SPARSE_AT(builder->graph->scratch, &builder->predictions, node->id);
}

static struct node *predict(struct builder *builder, struct node *node)
{
    return prediction_of(builder, node)->value ?: node;
}

struct class *predict_class(struct parser *parser, struct node *object)
{
    struct node *value = predict(parser->builder, object);
    struct facts facts = facts_at(parser->emitter, value);
    return facts.is_exact ? facts.class : prediction_of(parser->builder, object)->class ?: prediction_of(parser->builder, value)->class;
}

bool is_probably_fresh(struct parser *parser, struct node *object)
{
    object = predict(parser->builder, object);
    for (uint32_t i = 0; object->operation == OP_PHI && i < object->input_count; i++) {
        if (object->inputs[i]->operation == OP_NEW_INSTANCE)
            return true;
    }
    return is_allocation(object);
}

void note_store(struct builder *builder, struct node *store)
{
    struct noted_store *record = ARENA_NEW(builder->graph->scratch, struct noted_store);
    *record = (struct noted_store){store, prediction_of(builder, store->inputs[0])->stores};
    prediction_of(builder, store->inputs[0])->stores = record;
}

const struct node *sole_store(struct builder *builder, const struct node *load)
{
    const struct node *found = NULL;
    const struct noted_store *each =
        prediction_of(builder, predict(builder, load->inputs[0]))->stores;
    for (int count = 0; each && count < MAX_NOTED_STORES; each = each->next, count++) {
        if (each->store->field != load->field)
            continue;
        if (found)
            return NULL;
        found = each->store;
    }
    return each ? NULL : found;
}

void predict_load(struct builder *builder, const struct node *load)
{
    const struct node *store = sole_store(builder, load);
    struct node *value = store ? predict(builder, store->inputs[1]) : NULL;
    prediction_of(builder, load)->value = value;
}

/* Unloading leaves empty entries, which end up last. */
static void sort_by_count(struct class_profile *profile)
{
    for (int i = 1; i < PROFILED_CLASSES; i++) {
        uint32_t class = profile->classes[i], count = profile->counts[i];
        int place = i;
        for (;
             place && class && (!profile->classes[place - 1] || profile->counts[place - 1] < count);
             place--) {
            profile->classes[place] = profile->classes[place - 1];
            profile->counts[place] = profile->counts[place - 1];
        }
        profile->classes[place] = class;
        profile->counts[place] = count;
    }
}

const struct class_profile *use_profile(struct parser *parser, struct class_profile *profile,
                                        struct node *object, struct class_profile *copy)
{
    if (profile && parser->builder->profiles)
        emit_profiling(parser, OP_PROFILE_CLASS, profile, object);
    if (!profile || !parser->builder->optimizes)
        return NULL;
    *copy = *profile;
    sort_by_count(copy);
    for (int i = 0; i < PROFILED_CLASSES && copy->classes[i]; i++)
        class_constant(parser->graph, profiled_class(copy, i)); /* Keeps it loaded. */
    bool is_mature =
        copy->counts[0] >= MATURE_CLASS_COUNT || parser->method->record->policy.is_hastened;
    return copy->classes[0] && is_mature ? copy : NULL;
}

const struct class_profile *profile_operand(struct parser *parser, struct node *object,
                                            struct class_profile *copy)
{
    return use_profile(parser,
                       profile_classes(parser->method, &parser->instruction, PROFILED_OPERAND),
                       object, copy);
}

void profile_value(struct parser *parser, int which, struct node *value)
{
    struct builder *builder = parser->builder;
    if (value->type != JAVA_REFERENCE || value->facts.is_exact || is_constant(value) ||
        !(builder->profiles || builder->optimizes))
        return;
    struct class_profile copy;
    const struct class_profile *profile = use_profile(
        parser, profile_classes(parser->method, &parser->instruction, which), value, &copy);
    /* An outer caller's word counts for more than that of shared code. */
    if (profile && !profile->classes[1] && !profile->others &&
        !prediction_of(builder, value)->class)
        prediction_of(builder, value)->class = profiled_class(profile, 0);
}
