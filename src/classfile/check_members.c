/* The verifier's rules for the instructions that use fields and methods. */
#include "classfile/checker.h"

static void pop_field_holder(struct checker *checker, struct member_reference field, bool is_store)
{
    slot_type holder = class_entry_type(checker, field.class_index);
    EXPECT(checker, !type_is_array(holder),
           "Expecting reference to class at constant pool index %u", field.class_index);
    /* A constructor may set its class's own fields before it calls another. */
    if (is_store && checker->depth > 0 &&
        checker->stack[checker->depth - 1] == TYPE_UNINITIALIZED_THIS &&
        type_name(holder) == checker->file->name &&
        class_file_member(checker->file, field.name, field.descriptor))
        pop_reference(checker);
    else
        check_protected_access(checker, field, pop_type(checker, holder));
}

void check_field_instruction(struct checker *checker, const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    EXPECT(checker, pool_tag_at(&checker->file->pool, instruction->index) == POOL_FIELD,
           "Illegal type at constant pool entry %u", instruction->index);
    struct member_reference field = pool_member(&checker->file->pool, instruction->index);
    slot_type type = descriptor_types(checker, field.descriptor)->result;
    bool is_store = opcode == BYTECODE_PUTFIELD || opcode == BYTECODE_PUTSTATIC;
    if (is_store)
        pop_type(checker, type);
    if (opcode == BYTECODE_GETFIELD || opcode == BYTECODE_PUTFIELD)
        pop_field_holder(checker, field, is_store);
    if (!is_store)
        push_type(checker, type);
}

static bool may_call(const struct class_file *file, enum opcode opcode, enum pool_tag tag)
{
    if (opcode == BYTECODE_INVOKEDYNAMIC)
        return tag == POOL_INVOKE_DYNAMIC;
    if (opcode == BYTECODE_INVOKEINTERFACE)
        return tag == POOL_INTERFACE_METHOD;
    return tag == POOL_METHOD ||
           (tag == POOL_INTERFACE_METHOD && opcode != BYTECODE_INVOKEVIRTUAL &&
            file->major_version >= VERSION_JAVA_8);
}

static void check_spare_operands(struct checker *checker, const struct instruction *call,
                                 uint32_t argument_slots)
{
    const uint8_t *spare = checker->code->bytes + call->bci + 3;
    if (call->opcode == BYTECODE_INVOKEINTERFACE) {
        EXPECT(checker, spare[0] == argument_slots + 1, "Inconsistent args count operand");
        EXPECT(checker, !spare[1], "Fourth operand byte must be zero");
    } else if (call->opcode == BYTECODE_INVOKEDYNAMIC) {
        EXPECT(checker, !read_u2(spare), "Third and fourth operand bytes must be zero");
    }
}

static bool is_own_or_direct_supertype(const struct class_file *file, const struct symbol *name)
{
    for (uint32_t i = 0; i < file->interface_count; i++)
        if (file->interface_names[i] == name)
            return true;
    return name == file->name || name == file->super_name;
}

static void check_special_holder(struct checker *checker, slot_type holder, enum pool_tag tag)
{
    if (is_own_or_direct_supertype(checker->file, type_name(holder)))
        return;
    EXPECT(checker, is_assignable(checker, named_type(checker->file->name), holder),
           "Bad invokespecial instruction: current class isn't assignable to reference class");
    EXPECT(checker, tag != POOL_INTERFACE_METHOD,
           "Bad invokespecial instruction: interface method reference is in an indirect "
           "superinterface");
}

static void initialize_receiver(struct checker *checker, struct member_reference constructor)
{
    const struct class_file *file = checker->file;
    slot_type holder = class_entry_type(checker, constructor.class_index);
    slot_type receiver = pop_reference(checker), initialized;
    EXPECT(checker, type_is_uninitialized(receiver), "Bad operand type when invoking <init>: %s",
           describe_slot_type(checker, receiver));
    if (receiver == TYPE_UNINITIALIZED_THIS) {
        EXPECT(checker, type_name(holder) == file->name || type_name(holder) == file->super_name,
               "Bad <init> method call");
        initialized = named_type(file->name);
    } else {
        initialized = class_entry_type(
            checker, instruction_decode(checker->code->bytes, allocation_bci(receiver)).index);
        EXPECT(checker, initialized == holder, "Call to wrong <init> method");
        check_protected_access(checker, constructor, initialized);
    }
    replace_type(checker, receiver, initialized);
    /* A handler must suit the locals both before and after, so it cannot use a half-built object.
     */
    if (checker->locals_changed)
        check_handlers(checker);
    if (receiver == TYPE_UNINITIALIZED_THIS)
        checker->this_is_uninitialized = false;
}

void check_call(struct checker *checker, const struct instruction *call)
{
    enum pool_tag tag = pool_tag_at(&checker->file->pool, call->index);
    EXPECT(checker, may_call(checker->file, call->opcode, tag),
           "Illegal type at constant pool entry %u", call->index);
    struct member_reference method = pool_member(&checker->file->pool, call->index);
    const struct descriptor_types *types = descriptor_types(checker, method.descriptor);
    check_spare_operands(checker, call, types->slot_count);

    bool is_special = call->opcode == BYTECODE_INVOKESPECIAL;
    bool is_constructor = is_special && method.name == SYMBOL("<init>");
    EXPECT(checker, is_constructor || method.name->text[0] != '<',
           "Illegal call to internal method");
    slot_type holder =
        tag == POOL_INVOKE_DYNAMIC ? TYPE_TOP : class_entry_type(checker, method.class_index);
    if (is_special && !is_constructor)
        check_special_holder(checker, holder, tag);

    for (uint32_t i = types->parameter_count; i > 0; i--)
        pop_type(checker, types->parameters[i - 1]);
    if (is_constructor)
        initialize_receiver(checker, method);
    else if (is_special)
        pop_type(checker, named_type(checker->file->name));
    else if (call->opcode == BYTECODE_INVOKEVIRTUAL)
        check_protected_access(checker, method, pop_type(checker, holder));
    else if (call->opcode == BYTECODE_INVOKEINTERFACE)
        pop_type(checker, holder);
    if (types->result != TYPE_TOP)
        push_type(checker, types->result);
}
