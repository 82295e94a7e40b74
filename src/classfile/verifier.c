/* Drives the verifier over a class's methods, and checks what in a method is not an instruction.
 * Like HotSpot, it calls a malformed table a ClassFormatError, and all else a VerifyError. */
#include "classfile/checker.h"

#include <stdarg.h>
#include <stdio.h>

static const char *describe_position(struct checker *checker)
{
    if (checker->bci == checker->code->length)
        return "";
    uint8_t opcode = checker->code->bytes[checker->bci];
    const char *name =
        opcode < BYTECODE_COUNT ? bytecode_descriptions[opcode].mnemonic : "<illegal>";
    return arena_format(&checker->method_arena, " @%u: %s", checker->bci, name);
}

void reject_with(struct checker *checker, const char *error_class, const char *format, ...)
{
    struct class_error *error = checker->error;
    char cause[sizeof(error->message)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof(cause), format, arguments);
    va_end(arguments);
    error->error_class = error_class;
    snprintf(error->message, sizeof(error->message), "%s",
             arena_format(&checker->method_arena, "%s in %s.%s%s%s", cause,
                          checker->file->name->text, checker->method->name->text,
                          checker->method->descriptor->text, describe_position(checker)));
    longjmp(checker->rejection, 1);
}

static void find_instructions(struct checker *checker)
{
    const struct bytecode *code = checker->code;
    for (uint32_t bci = 0; bci < code->length;) {
        checker->bci = bci;
        EXPECT(checker, instruction_is_decodable(code->bytes, code->length, bci),
               "Bad instruction");
        checker->positions[bci].starts_instruction = true;
        bci = instruction_next(code->bytes, bci);
    }
    checker->positions[code->length].starts_instruction = true;
    checker->bci = code->length;
}

static void require_boundary(struct checker *checker, uint32_t bci, const char *what)
{
    if (!checker->positions[bci].starts_instruction)
        reject_with(checker, mismatch_error(checker), "Illegal %s %u", what, bci);
}

static void check_exception_table(struct checker *checker)
{
    for (uint32_t i = 0; i < checker->code->handler_count; i++) {
        const struct exception_handler *entry = &checker->code->handlers[i];
        require_boundary(checker, entry->start, "exception table start_pc");
        require_boundary(checker, entry->end, "exception table end_pc");
        require_boundary(checker, entry->handler, "exception table handler_pc");
        checker->positions[entry->start].starts_try_range = true;
        EXPECT(checker,
               !entry->catch_class ||
                   is_assignable(checker, class_entry_type(checker, entry->catch_class),
                                 NAMED_TYPE("java/lang/Throwable")),
               "Catch type is not a subclass of Throwable in exception handler %u", entry->handler);
    }
}

static void check_variable_ranges(struct checker *checker)
{
    struct variable_search search = variable_search(checker->file, checker->code, false);
    for (struct local_variable variable; variable_search_next(&search, &variable);) {
        require_boundary(checker, variable.start, "local variable table start_pc");
        require_boundary(checker, variable.end, "local variable table end_pc");
    }
}

static void check_code(struct checker *checker)
{
    bool is_reached = true; /* From the instruction before. */
    for (uint32_t bci = 0; bci < checker->code->length;) {
        const struct code_position *position = &checker->positions[bci];
        checker->bci = bci;
        if (position->frame) {
            if (is_reached)
                check_arrival(checker, bci);
            adopt_frame(checker, position->frame);
        } else {
            EXPECT(checker, is_reached, "Expecting a stack map frame");
        }
        if (checker->locals_changed || position->starts_try_range)
            check_handlers(checker);
        struct instruction instruction = instruction_decode(checker->code->bytes, bci);
        check_instruction(checker, &instruction);
        for (uint32_t i = 0; i < instruction_jump_count(&instruction); i++)
            check_jump(checker, instruction_jump(&instruction, i));
        is_reached = !instruction_has(&instruction, BYTECODE_STOPS);
        bci = instruction.next;
    }
    EXPECT(checker, !is_reached, "Control flow falls through code end");
}

static void check_method(struct checker *checker, const struct member_info *method)
{
    const struct bytecode *code = checker->code = method->code;
    struct arena *arena = &checker->method_arena;
    checker->method = method;
    checker->positions = ARENA_ARRAY(arena, struct code_position, code->length + 1);
    checker->locals = ARENA_ARRAY(arena, slot_type, code->max_locals + 1);
    checker->stack = ARENA_ARRAY(arena, slot_type, code->max_stack + 1);
    checker->local_count = 0;
    checker->result = descriptor_types(checker, method->descriptor)->result;
    find_instructions(checker);
    check_exception_table(checker);
    check_variable_ranges(checker);
    adopt_frame(checker, read_stack_map(checker));
    check_code(checker);
}

static bool try_check_methods(struct checker *checker)
{
    if (setjmp(checker->rejection))
        return false;
    for (uint32_t i = 0; i < checker->file->method_count; i++) {
        if (checker->file->methods[i].code)
            check_method(checker, &checker->file->methods[i]);
        if (checker->method_arena.size > MEGABYTE / 16)
            arena_release(&checker->method_arena);
    }
    return true;
}

bool verify_by_type_checking(struct class *class, struct class_oracle *oracle,
                             struct class_error *error)
{
    struct checker checker = {
        .class = class, .file = oracle->file_of(class), .oracle = oracle, .error = error};
    checker.descriptors.arena = checker.loaded_classes.arena = &checker.class_arena;
    error->error_class = NULL;
    bool is_sound = try_check_methods(&checker);
    arena_release(&checker.method_arena);
    arena_release(&checker.class_arena);
    symbol_holder_release(&checker.symbols);
    return is_sound;
}
