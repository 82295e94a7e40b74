/* See small_world.h. Names that begin with "Missing" fail to load, and those with "I" or
 * "java/util" are interfaces. */
#include "small_world.h"

#include <string.h>

struct class
{
    const struct class_file *file;
    struct class *super;
};

struct small_world {
    struct class_oracle functions;
    struct arena *arena;
    struct class *object, *super;
};

static bool starts_with(const struct symbol *name, const char *prefix)
{
    return strncmp(name->text, prefix, strlen(prefix)) == 0;
}

static struct class *empty_class(struct small_world *world, const struct symbol *name)
{
    struct class_file *file = ARENA_NEW(world->arena, struct class_file);
    file->name = name;
    if (name && (starts_with(name, "I") || starts_with(name, "java/util")))
        file->access = ACCESS_INTERFACE;
    return arena_copy(world->arena, &(struct class){file, world->object}, sizeof(struct class));
}

static struct class *load(struct class_oracle *self, const struct symbol *name)
{
    struct small_world *world = (struct small_world *)self;
    if (starts_with(name, "Missing"))
        return NULL;
    return name == world->super->file->name ? world->super : empty_class(world, name);
}

static struct class *super_of(const struct class *class)
{
    return class->super;
}

static const struct class_file *file_of(const struct class *class)
{
    return class->file;
}

static bool share_package(const struct class *left, const struct class *right)
{
    return left == right;
}

bool verify_in_small_world(const struct class_file *file, const struct class_file *super,
                           struct class_error *error)
{
    SCRATCH_ARENA(arena);
    struct small_world world = {{load, super_of, file_of, share_package}, .arena = &arena};
    world.object = empty_class(&world, SYMBOL("java/lang/Object"));
    world.super = empty_class(&world, file->super_name);
    if (super)
        world.super->file = super;
    return verify_by_type_checking(&(struct class){file, world.super}, &world.functions, error);
}
