/* See class_builder.h. */
#include "class_builder.h"

#include <criterion/criterion.h>
#include <string.h>

struct arena test_arena;

static void put(struct section *section, struct bytes bytes)
{
    for (size_t i = 0; i < bytes.count; i++)
        VECTOR_PUSH(&test_arena, &section->bytes, bytes.items[i]);
}

static struct bytes contents(const struct section *section)
{
    return (struct bytes){section->bytes.items, section->bytes.count};
}

static void put_counted(struct section *section, const struct section *items)
{
    put(section, BYTES(U2(items->count)));
    put(section, contents(items));
}

uint16_t add_entry(struct class_builder *builder, struct bytes entry)
{
    put(&builder->pool, entry);
    return ++builder->pool.count;
}

uint16_t add_text(struct class_builder *builder, const char *text)
{
    put(&builder->pool, BYTES(POOL_UTF8, U2(strlen(text))));
    return add_entry(builder, (struct bytes){(const uint8_t *)text, strlen(text)});
}

uint16_t add_class(struct class_builder *builder, const char *name)
{
    uint16_t text = add_text(builder, name);
    return add_entry(builder, BYTES(POOL_CLASS, U2(text)));
}

uint16_t add_reference(struct class_builder *builder, enum pool_tag tag, const char *class_name,
                       const char *name, const char *descriptor)
{
    uint16_t class = add_class(builder, class_name);
    uint16_t name_index = add_text(builder, name), type_index = add_text(builder, descriptor);
    uint16_t both = add_entry(builder, BYTES(POOL_NAME_AND_TYPE, U2(name_index), U2(type_index)));
    return add_entry(builder, BYTES(tag, U2(class), U2(both)));
}

static void put_attribute(struct class_builder *builder, struct section *table, const char *name,
                          struct bytes body)
{
    uint16_t name_index = add_text(builder, name);
    put(table, BYTES(U2(name_index), U2(body.count >> 16), U2(body.count)));
    put(table, body);
    table->count++;
}

void add_attribute(struct class_builder *builder, const char *name, struct bytes body)
{
    put_attribute(builder, &builder->attributes, name, body);
}

static void put_member(struct class_builder *builder, struct section *members, uint16_t access,
                       const char *name, const char *descriptor, const struct section *attributes)
{
    uint16_t name_index = add_text(builder, name), type_index = add_text(builder, descriptor);
    put(members, BYTES(U2(access), U2(name_index), U2(type_index)));
    put_counted(members, attributes);
    members->count++;
}

void add_field(struct class_builder *builder, uint16_t access, const char *name,
               const char *descriptor)
{
    put_member(builder, &builder->fields, access, name, descriptor, &(struct section){0});
}

static struct bytes code_attribute(struct class_builder *builder, const struct method_plan *plan)
{
    struct section body = {0}, attributes = {0};
    put(&body, BYTES(U2(plan->max_stack ?: 8), U2(plan->max_locals ?: 8),
                     U2(plan->code.count >> 16), U2(plan->code.count)));
    put(&body, plan->code);
    put(&body, BYTES(U2(plan->handlers.count / 8)));
    put(&body, plan->handlers);
    if (plan->stack_map.count)
        put_attribute(builder, &attributes, "StackMapTable", plan->stack_map);
    put_counted(&body, &attributes);
    return contents(&body);
}

void add_method(struct class_builder *builder, struct method_plan plan)
{
    struct section attributes = {0};
    if (plan.code.count)
        put_attribute(builder, &attributes, "Code", code_attribute(builder, &plan));
    put_member(builder, &builder->methods, plan.access | (plan.name ? 0 : ACCESS_STATIC),
               plan.name ?: "run", plan.descriptor ?: "()V", &attributes);
}

struct bytes build_bytes(struct class_builder *builder)
{
    uint16_t class = add_class(builder, builder->name ?: "Test");
    uint16_t super = add_class(builder, builder->super_name ?: "java/lang/Object");
    struct section file = {0};
    put(&file, BYTES(0xca, 0xfe, 0xba, 0xbe, U2(builder->minor_version),
                     U2(builder->version ?: VERSION_LATEST), U2(builder->pool.count + 1)));
    put(&file, contents(&builder->pool));
    put(&file, BYTES(U2(builder->access), U2(class), U2(super), U2(0)));
    put_counted(&file, &builder->fields);
    put_counted(&file, &builder->methods);
    put_counted(&file, &builder->attributes);
    return contents(&file);
}

struct class_file *parse_bytes(struct bytes bytes, struct class_error *error)
{
    struct parse_request request = {bytes.items, bytes.count, .privileged = true};
    return class_file_parse(&test_arena, &request, error);
}

struct class_file *build_class(struct class_builder *builder)
{
    struct class_error error;
    struct class_file *file = parse_bytes(build_bytes(builder), &error);
    cr_assert(file, "%s", error.message);
    return file;
}
