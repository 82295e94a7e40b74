/* Which parts of the snapshot this run may use, and what they must have been made from. */
#include "snapshot/snapshot.h"
#include "base/options.h"
#include "base/text.h"
#include "snapshot/cache_file.h"
#include "snapshot/module_format.h"
#include "snapshot/parsed_classes.h"
#include "vm/well_known.h"
#include <link.h>
#include <sys/stat.h>

/* The properties that shape the module graph or the loaders. The module options become these. */
static const char *const module_property_prefixes[] = {"jdk.module.", "jdk.system.module.",
                                                       "jdk.boot.class.path.append"};

static struct arena permanent;
static struct cache_file modules = {.part = "modules"};
static enum {
    GRAPH_UNWANTED,
    GRAPH_MISSING,
    GRAPH_RESTORED
} graph_state;
/* The stretch of the series of identity hashes that building the graph uses up. A run that restores
 * the graph skips it, so that the program's objects get the same hashes either way. */
static uint64_t hash_start, hash_distance;

/* The linker's digest of this library, and so of every structure and constant in a snapshot. */
static const char *build_id(void)
{
    /* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
    extern const char __ehdr_start[] __attribute__((visibility("hidden")));
    const Elf64_Ehdr *library = (const Elf64_Ehdr *)__ehdr_start;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(__ehdr_start + library->e_phoff);
    for (const Elf64_Phdr *segment = segments; segment < segments + library->e_phnum; segment++) {
        for (size_t at = 0; segment->p_type == PT_NOTE && at < segment->p_filesz;) {
            const Elf64_Nhdr *note = (const Elf64_Nhdr *)(__ehdr_start + segment->p_offset + at);
            size_t head = align_up(sizeof *note + note->n_namesz, segment->p_align);
            const uint32_t *digest = (const uint32_t *)((const char *)note + head);
            if (note->n_type == NT_GNU_BUILD_ID)
                return arena_format(&permanent, "%08x%08x%08x%08x", digest[0], digest[1], digest[2],
                                    digest[3]);
            at += head + align_up(note->n_descsz, segment->p_align);
        }
    }
    FATAL("the VM was linked without --build-id");
}

static const char *describe_origin(const char *java_home)
{
    struct stat image = {0};
    stat(arena_format(&permanent, "%s/lib/modules", java_home), &image);
    return arena_format(&permanent, "Winnow %s, JDK %s, image of %jd bytes from %jd.%09ld",
                        build_id(), jdk_description, (intmax_t)image.st_size,
                        (intmax_t)image.st_mtim.tv_sec, image.st_mtim.tv_nsec);
}

void snapshot_start(const char *java_home)
{
    static struct cache_file classes = {.part = "classes"};
    if (!options.use_snapshot) {
        const char *option = options_find("UseSharedSpaces")->was_set ? "-Xshare:off" : "-Xbatch";
        cache_file_report(&classes, "not used: %s", option);
        cache_file_report(&modules, "not used: %s", option);
        return;
    }
    classes.origin = modules.origin = describe_origin(java_home);
    if (options.verify_local)
        cache_file_report(&classes, "not used: -Xverify:all needs their stack maps");
    else if (!parsed_classes_map(&classes))
        parsed_classes_write(&classes);
}

static bool options_allow_modules(void)
{
    VECTOR_FOR_EACH(property, &options.properties)
        for (size_t i = 0; i < COUNT_OF(module_property_prefixes); i++)
            if (text_after(property->key, module_property_prefixes[i]))
                return cache_file_report(&modules, "not used: An option sets %s", property->key);
    return true;
}

void snapshot_before_modules(struct thread *thread)
{
    if (!options.use_snapshot || !options_allow_modules())
        return;
    hash_start = identity_hash_position();
    struct cache_contents contents = {0};
    if (!cache_file_map(&modules, &contents)) {
        graph_state = GRAPH_MISSING;
        return;
    }
    if (module_graph_read(thread, contents.checked.start, &hash_distance)) {
        graph_state = GRAPH_RESTORED;
        cache_file_report(&modules, "used %s", modules.path);
    } else {
        cache_file_report(&modules, "not used: Its objects do not fit this run");
    }
    cache_contents_unmap(&contents);
}

void snapshot_after_modules(void)
{
    if (graph_state == GRAPH_RESTORED)
        identity_hash_seek(hash_start + hash_distance);
    if (graph_state != GRAPH_MISSING || !cache_file_begin(&modules, MODULE_GRAPH_ROOM))
        return;
    SCRATCH_ARENA(arena);
    struct cache_contents contents = {0};
    const char *obstacle =
        module_graph_write(&arena, identity_hash_position() - hash_start, &contents.checked);
    if (obstacle)
        cache_file_abandon(&modules, obstacle);
    else
        cache_file_commit(&modules, &contents);
}
