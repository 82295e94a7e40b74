/* The classes of java.base that most programs load, as the parser leaves them.
 *
 * The ordinary parser writes them straight to the addresses where later runs map them. So nothing
 * is copied or relocated, and this file knows nothing of a class_file's layout. It needs only that
 * a class_file points into its arena and at symbols, so that every process writes the same bytes. A
 * test checks that. */
#include "snapshot/parsed_classes.h"
#include "base/text.h"
#include "vm/boot_path.h"
#include <stdlib.h>
#include <sys/mman.h>

/* Far from the heap, from what the kernel chooses, and from the sanitizers' memory. */
#define INDEX_ADDRESS ((char *)0x200000000000)
#define INDEX_ROOM (4 * MEGABYTE)
#define CLASSES_ADDRESS (INDEX_ADDRESS + INDEX_ROOM)
#define CLASSES_ROOM (8 * MEGABYTE)
#define ROOM (INDEX_ROOM + CLASSES_ROOM)
#define OFFSET_MASK ((uint32_t)INDEX_ROOM - 1)
#define SYMBOL_SLOTS 65536
#define CLASS_SLOTS 1024

struct parsed_class {
    const struct symbol *name;
    const struct class_file *file;
    struct extent extent; /* All that the parser made for it. */
    uint64_t checksum;
};

/* The symbols follow it. Both tables are open-addressed by a symbol's hash, and never full. */
struct index {
    /* An offset from the index, or 0. The bits above it are the hash's, so that a probe touches
     * only the symbol that it finds. */
    uint32_t symbols[SYMBOL_SLOTS];
    struct parsed_class classes[CLASS_SLOTS];
};

/* Separated by spaces. A small program touches only the first of them, and so few pages. */
static const char class_names[] =
#include "snapshot/classes.def"
    ;

#define INDEX ((struct index *)INDEX_ADDRESS)

static const struct cache_file *mapped_file;
static struct arena new_symbols;
static uint32_t new_symbol_count;

static const struct symbol *symbol_at(uint32_t slot)
{
    return slot ? (const struct symbol *)(INDEX_ADDRESS + (slot & OFFSET_MASK)) : NULL;
}

static uint32_t *symbol_slot(const struct spelling *spelling)
{
    for (uint32_t i = spelling->hash;; i++) {
        uint32_t *slot = &INDEX->symbols[i % SYMBOL_SLOTS];
        if (!*slot || ((*slot ^ spelling->hash) <= OFFSET_MASK &&
                       symbol_is_spelled(symbol_at(*slot), spelling)))
            return slot;
    }
}

static struct parsed_class *class_slot(const struct symbol *name)
{
    for (uint32_t i = name->hash;; i++) {
        struct parsed_class *slot = &INDEX->classes[i % CLASS_SLOTS];
        if (!slot->name || slot->name == name)
            return slot;
    }
}

/* Adds the symbol if there is room, which there is only while the snapshot is being made. */
static const struct symbol *find_symbol(const struct spelling *spelling)
{
    uint32_t *slot = symbol_slot(spelling);
    if (!*slot && (size_t)(new_symbols.end - new_symbols.top) > KILOBYTE + spelling->length &&
        new_symbol_count < SYMBOL_SLOTS - 1) {
        const char *symbol = (const char *)symbol_create(&new_symbols, spelling);
        *slot = (spelling->hash & ~OFFSET_MASK) | (uint32_t)(symbol - INDEX_ADDRESS);
        new_symbol_count++;
    }
    return symbol_at(*slot);
}

static const struct class_file *find_class(const struct symbol *name)
{
    const struct parsed_class *class = class_slot(name);
    if (!class->name || extent_checksum(class->extent) == class->checksum)
        return class->file;
    cache_file_report(mapped_file, "not used for %s: It is damaged", name->text);
    cache_file_remove(mapped_file);
    return NULL;
}

bool parsed_classes_map(struct cache_file *file)
{
    struct cache_contents contents = {.checked.start = INDEX_ADDRESS,
                                      .unchecked.start = CLASSES_ADDRESS};
    if (!cache_file_map(file, &contents))
        return false;
    mapped_file = file;
    symbols_use_snapshot(find_symbol);
    find_snapshot_class = find_class;
    cache_file_report(file, "used %s", file->path);
    return true;
}

/* Ends an extent that was allocated from `start` on. */
static struct extent close_extent(struct arena *arena, char *start)
{
    arena->top = start + align_up((size_t)(arena->top - start), CHECKSUM_UNIT);
    return (struct extent){start, (size_t)(arena->top - start)};
}

/* Skips a class that this JDK lacks. False if the class cannot be kept. */
static bool add_class(struct arena *arena, const char *name)
{
    SCRATCH_ARENA(scratch);
    struct boot_resource resource =
        boot_image_read("java.base", arena_format(&scratch, "%s.class", name));
    if (!resource.bytes)
        return true;
    char *start = arena->top;
    struct parse_request request = {resource.bytes,  resource.length,    name,
                                    .trusted = true, .privileged = true, .is_never_verified = true};
    struct class_error error;
    const struct class_file *file = class_file_parse(arena, &request, &error);
    free(resource.bytes);
    if (!file || arena->size || symbol_count()) /* Something has spilled into ordinary memory. */
        return false;
    struct extent extent = close_extent(arena, start);
    *class_slot(file->name) =
        (struct parsed_class){file->name, file, extent, extent_checksum(extent)};
    return true;
}

static void write_listed_classes(struct cache_file *file)
{
    SCRATCH_ARENA(scratch);
    word_list names = {0};
    text_split_words(&scratch, class_names, &names);
    ASSERT(names.count < CLASS_SLOTS, "the snapshot lists too many classes");
    struct arena classes = {.top = CLASSES_ADDRESS, .end = CLASSES_ADDRESS + CLASSES_ROOM};
    VECTOR_FOR_EACH(name, &names) {
        if (!add_class(&classes, *name)) {
            cache_file_abandon(file, "The classes do not fit");
            return;
        }
    }
    struct cache_contents contents = {close_extent(&new_symbols, INDEX_ADDRESS),
                                      close_extent(&classes, CLASSES_ADDRESS)};
    cache_file_commit(file, &contents);
}

/* This run keeps the symbols, to which the parser holds on, but boots without the classes. */
void parsed_classes_write(struct cache_file *file)
{
    if (!cache_file_begin(file, ROOM))
        return;
    if (mmap(INDEX_ADDRESS, ROOM, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != INDEX_ADDRESS) {
        cache_file_abandon(file, "Its address is taken");
        return;
    }
    madvise(INDEX_ADDRESS, ROOM, MADV_NOHUGEPAGE);
    new_symbols = (struct arena){.top = (char *)(INDEX + 1), .end = INDEX_ADDRESS + INDEX_ROOM};
    symbols_use_snapshot(find_symbol);
    write_listed_classes(file);
    new_symbols = (struct arena){0};
    munmap(CLASSES_ADDRESS, CLASSES_ROOM);
}
