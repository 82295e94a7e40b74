/* Finds the annotations that the JDK addresses to its VM. The format checks do not cover
 * annotations, so a malformed one only ends the search. */
#include "classfile/parser.h"

#include <string.h>

#define VM_ANNOTATION(name) "Ljdk/internal/vm/annotation/" name ";"

static const struct {
    const char *descriptor;
    enum vm_annotation flag;
} vm_annotations[] = {
    {VM_ANNOTATION("ForceInline"), ANNOTATION_FORCE_INLINE},
    {VM_ANNOTATION("Stable"), ANNOTATION_STABLE},
    {VM_ANNOTATION("Hidden"), ANNOTATION_HIDDEN},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", ANNOTATION_LAMBDA_FORM},
    {"Ljdk/internal/reflect/CallerSensitive;", ANNOTATION_CALLER_SENSITIVE},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", ANNOTATION_SCOPED},
    {VM_ANNOTATION("DontInline"), ANNOTATION_DONT_INLINE},
    {VM_ANNOTATION("ReservedStackAccess"), ANNOTATION_RESERVED_STACK},
};

enum {
    MAX_NESTING = 64 /* Bounds the recursion. */
};

/* Beyond the end, reading gives zeros. */
static uint32_t take_or_zero(struct parser *parser, size_t size)
{
    if (size <= (size_t)(parser->end - parser->next))
        return size == 1 ? take_u1(parser) : take_u2(parser);
    take_rest(parser);
    return 0;
}

/* Skips a count and so many element values, each after its name if they are named. */
static void skip_values(struct parser *parser, bool are_named, unsigned nesting)
{
    if (nesting > MAX_NESTING)
        take_rest(parser);
    for (uint32_t count = take_or_zero(parser, 2); count && parser->next < parser->end; count--) {
        if (are_named)
            take_or_zero(parser, 2);
        uint32_t tag = take_or_zero(parser, 1);
        if (tag != '[')
            take_or_zero(parser, 2);
        if (tag == 'e')
            take_or_zero(parser, 2);
        else if (tag == '[' || tag == '@')
            skip_values(parser, tag == '@', nesting + 1);
    }
}

static uint16_t flag_of_annotation(const struct constant_pool *pool, uint32_t type_index)
{
    if (pool_tag_at(pool, type_index) != POOL_UTF8)
        return 0;
    for (size_t i = 0; i < COUNT_OF(vm_annotations); i++)
        if (strcmp(pool->values[type_index].symbol->text, vm_annotations[i].descriptor) == 0)
            return vm_annotations[i].flag;
    return 0;
}

void parse_vm_annotations(struct parser *parser, struct member_info *member)
{
    uint16_t *flags = member ? &member->annotations : &parser->file->annotations;
    uint32_t count = parser->privileged ? take_or_zero(parser, 2) : 0;
    for (; count && parser->next < parser->end; count--) {
        *flags |= flag_of_annotation(&parser->file->pool, take_or_zero(parser, 2));
        skip_values(parser, true, 0);
    }
    take_rest(parser);
}
