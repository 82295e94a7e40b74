/* A libFuzzer target. Any bytes must be refused or survive all that trusts a verified class. */
#include "classfile/flow.h"
#include "classfile/null_message.h"
#include "small_world.h"

enum {
    QUERIES_PER_METHOD = 8
};

static void analyze(const struct class_file *file, const struct member_info *method)
{
    SCRATCH_ARENA(arena);
    const struct bytecode *code = inline_subroutines(&arena, file, method->code);
    struct flow *flow = flow_analyze(
        &arena, file, code, signature_of(method->descriptor, !(method->access & ACCESS_STATIC)));
    enum java_type *types =
        ARENA_ARRAY(&arena, enum java_type, code->max_locals + code->max_stack + 1);
    for (uint32_t bci = 0, queries = 0; bci < code->length;
         bci = instruction_next(code->bytes, bci)) {
        if (!flow->blocks[flow->block_at[bci]].is_reachable ||
            bci * QUERIES_PER_METHOD < queries * code->length)
            continue;
        queries++;
        uint32_t depth = flow_slot_types(flow, bci, types);
        ASSERT(depth <= code->max_stack, "the flow and the verifier disagree at %u", bci);
        class_file_line_number(file, code, bci);
        null_pointer_message(&arena, file, method, code, bci);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    SCRATCH_ARENA(arena);
    struct class_error error;
    struct parse_request request = {bytes, length, .privileged = true};
    const struct class_file *file = class_file_parse(&arena, &request, &error);
    if (!file || file->major_version < VERSION_JAVA_6 || !verify_in_small_world(file, NULL, &error))
        return 0;
    for (uint32_t i = 0; i < file->method_count; i++)
        if (file->methods[i].code)
            analyze(file, &file->methods[i]);
    return 0;
}
