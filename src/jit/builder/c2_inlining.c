/* HotSpot's limits on inlining, for -XX:EscapeAnalysis=c2. Each constant is named after the option
 * of OpenJDK 17 that it stands for, and has that option's default on x86-64. */
#include "jit/builder/parser.h"
#include "vm/well_known.h"

enum {
    MAX_TRIVIAL_SIZE = 6,
    MAX_INLINE_SIZE = 35,
    FREQ_INLINE_SIZE = 325,
    MAX_INLINE_LEVEL = 15,
    DESIRED_METHOD_LIMIT = 8000,
    /* InlineSmallCode is 2,500 bytes of C2's code. This is about as much, in our nodes. */
    INLINE_SMALL_CODE = 400,
};

/* A call is hot once it has been counted 100 times (InlineFrequencyCount), and a method gets to
 * level 4 after some 5,000 runs. */
static const float HOT_SHARE = 0.02F;

const char *c2_refusal_to_inline(const struct parser *parser, const struct method *callee)
{
    const struct builder *builder = parser->builder;
    uint32_t size = callee->code->length;
    bool is_constructor = callee->name == SYMBOL("<init>");
    bool is_hot = is_constructor || builder->frequency >= HOT_SHARE * parser->entry_frequency;
    uint32_t compiled_nodes = callee->record ? callee->record->optimized_node_count : 0;
    if (parser->depth >= MAX_INLINE_LEVEL)
        return "inlining too deep";
    if (size > (is_hot ? FREQ_INLINE_SIZE : MAX_INLINE_SIZE))
        return is_hot ? "hot method too big" : "too big";
    if (compiled_nodes > (is_hot ? INLINE_SMALL_CODE : INLINE_SMALL_CODE / 4))
        return is_hot ? "already compiled into a big method"
                      : "already compiled into a medium method";
    if (size > MAX_TRIVIAL_SIZE && builder->compilation->bytecodes + size >=
                                       (uint32_t)DESIRED_METHOD_LIMIT >>
                                       builder->compilation->attempt)
        return "size > DesiredMethodLimit";
    bool is_exception = class_is_subtype(callee->holder, known_classes[KNOWN_throwable]);
    if (is_exception &&
        !class_is_subtype(parser->graph->method->holder, known_classes[KNOWN_throwable]))
        return "exception method";
    return NULL;
}
