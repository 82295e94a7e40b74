/* java.lang.String, and the table of interned strings.
 *
 * A string that fits Latin-1 always uses it, so equal strings have equal bytes. The table holds
 * weak roots; those that the collector has cleared are swept out when it has doubled. */
#include "vm/java_string.h"
#include "base/hash_table.h"
#include "vm/exception.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include "vm/mm/roots.h"
#include "vm/well_known.h"
#include <stdlib.h>
#include <string.h>

enum coder {
    LATIN1,
    UTF16
};

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
    FIRST_SWEEP = 4096
};

/* A string's bytes, as its array holds them. */
struct contents {
    const uint8_t *bytes;
    size_t size;
    enum coder coder;
    void *buffer; /* To free, or null. */
};

static pthread_mutex_t intern_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct hash_table interned;
static uint32_t next_sweep = FIRST_SWEEP;

/* Valid until the next safepoint. */
static struct contents contents_of(const struct object *string)
{
    struct object *value = load_reference(string, offsets.string_value);
    return (struct contents){ARRAY_DATA(uint8_t, value), (size_t)array_length(value),
                             FIELD(uint8_t, string, offsets.string_coder), NULL};
}

static uint16_t character_at(struct contents contents, size_t index)
{
    return contents.coder == LATIN1 ? contents.bytes[index]
                                    : ((const uint16_t *)contents.bytes)[index];
}

static struct contents contents_from_utf16(const uint16_t *characters, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (characters[i] > UINT8_MAX)
            return (struct contents){(const uint8_t *)characters, 2 * length, UTF16, NULL};
    uint8_t *bytes = reallocate(NULL, length + 1);
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)characters[i];
    return (struct contents){bytes, length, LATIN1, bytes};
}

/* Reads one code point from terminated text. A byte that starts no sequence stands for itself. */
static uint32_t decode_utf8(const uint8_t **text)
{
    const uint8_t *bytes = (*text)++;
    int more = *bytes >= 0xf8 ? 0 : *bytes >= 0xf0 ? 3 : *bytes >= 0xe0 ? 2 : *bytes >= 0xc0;
    if (!more)
        return *bytes;
    uint32_t code = *bytes & (0x3fU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return *bytes;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    *text += more;
    return code > 0x10ffff ? REPLACEMENT_CHARACTER : code;
}

static struct contents contents_from_utf8(const char *text, size_t size)
{
    const uint8_t *next = (const uint8_t *)text, *end = next + size;
    uint8_t all_bits = 0;
    for (size_t i = 0; i < size; i++)
        all_bits |= next[i];
    if (LIKELY(all_bits < 0x80))
        return (struct contents){next, size, LATIN1, NULL};

    uint16_t *characters = reallocate(NULL, 2 * size);
    size_t length = 0;
    while (next < end) {
        uint32_t code = decode_utf8(&next);
        if (code > UINT16_MAX) {
            characters[length++] = (uint16_t)(0xd800 + ((code - 0x10000) >> 10));
            code = 0xdc00 + (code & 0x3ff);
        }
        characters[length++] = (uint16_t)code;
    }
    struct contents contents = contents_from_utf16(characters, length);
    if (contents.buffer)
        free(characters);
    else
        contents.buffer = characters;
    return contents;
}

static struct object *allocate_bytes(struct thread *thread, size_t size, bool is_lasting)
{
    struct class *class = primitive_array_classes[JAVA_BYTE];
    if (size > MAX_ARRAY_LENGTH) {
        throw_out_of_memory(thread, "Requested array size exceeds VM limit");
        return NULL;
    }
    if (!is_lasting)
        return allocate_array(thread, class, (int32_t)size);
    struct object *array =
        allocate_old(thread, class, align_up(ARRAY_DATA_OFFSET + size, OBJECT_ALIGNMENT));
    if (array)
        ((struct array *)array)->length = (int32_t)size;
    return array;
}

/* The contents lie outside the heap, and are released. */
static struct object *create_string(struct thread *thread, struct contents contents,
                                    bool is_lasting)
{
    HANDLE_SCOPE(thread);
    handle value = handle_create(thread, allocate_bytes(thread, contents.size, is_lasting));
    if (*value && contents.size)
        memcpy(ARRAY_DATA(uint8_t, *value), contents.bytes, contents.size);
    free(contents.buffer);
    if (!*value)
        return NULL;
    struct class *class = known_classes[KNOWN_string];
    struct object *string = is_lasting ? allocate_old(thread, class, class->instance_size)
                                       : allocate_instance(thread, class);
    if (!string)
        return NULL;
    FIELD(uint8_t, string, offsets.string_coder) = (uint8_t)contents.coder;
    store_reference(thread, string, offsets.string_value, *value);
    return string;
}

struct object *string_from_utf8(struct thread *thread, const char *text)
{
    return create_string(thread, contents_from_utf8(text, strlen(text)), false);
}

struct object *string_from_utf16(struct thread *thread, const uint16_t *characters, int32_t length)
{
    return create_string(thread, contents_from_utf16(characters, (size_t)length), false);
}

static bool root_has_contents(const void *item, const void *key)
{
    const struct object *string = *(struct object *const *)item;
    if (!string)
        return false;
    const struct contents *wanted = key, present = contents_of(string);
    return present.size == wanted->size && present.coder == wanted->coder &&
           memcmp(present.bytes, wanted->bytes, present.size) == 0;
}

static bool release_if_cleared(void *item, UNUSED void *context)
{
    if (*(root)item)
        return false;
    root_release(item);
    return true;
}

/* Returns the interned string with these contents. If there is none, `candidate` becomes it. */
static struct object *find_or_add(struct thread *thread, struct contents contents, uint32_t hash,
                                  struct object *candidate)
{
    pthread_mutex_lock(&intern_mutex);
    root found = hash_table_find(&interned, hash, &contents, root_has_contents);
    if (!found && candidate) {
        if (interned.count >= next_sweep) {
            hash_table_remove_if(&interned, release_if_cleared, NULL);
            next_sweep = FIRST_SWEEP + 2 * interned.count;
        }
        found = root_create(thread, weak_roots, candidate);
        hash_table_add(&interned, hash, found);
    }
    struct object *string = handle_get(found);
    pthread_mutex_unlock(&intern_mutex);
    return string;
}

struct object *string_intern(struct thread *thread, struct object *string)
{
    struct contents contents = contents_of(string);
    return find_or_add(thread, contents, hash_bytes(contents.bytes, contents.size), string);
}

struct object *string_intern_utf8(struct thread *thread, const char *text, size_t length)
{
    struct contents contents = contents_from_utf8(text, length);
    uint32_t hash = hash_bytes(contents.bytes, contents.size);
    struct object *string = find_or_add(thread, contents, hash, NULL);
    if (string) {
        free(contents.buffer);
        return string;
    }
    string = create_string(thread, contents, true);
    return string ? find_or_add(thread, contents_of(string), hash, string) : NULL;
}

struct object *class_name_string(struct thread *thread, const struct class *class)
{
    struct object *name = load_reference(*class->mirror, offsets.class_name);
    if (name)
        return name;
    name = string_from_utf8(thread, class_external_name(class));
    name = name ? string_intern(thread, name) : NULL;
    store_reference(thread, *class->mirror, offsets.class_name, name);
    return name;
}

int32_t string_length(const struct object *string)
{
    struct contents contents = contents_of(string);
    return (int32_t)(contents.size >> contents.coder);
}

void string_copy_utf16(const struct object *string, int32_t start, int32_t count,
                       uint16_t *characters)
{
    struct contents contents = contents_of(string);
    for (int32_t i = 0; i < count; i++)
        characters[i] = character_at(contents, (size_t)start + (size_t)i);
}

size_t string_copy_utf8(const struct object *string, int32_t start, int32_t count, char *text)
{
    static const uint8_t first_bits[] = {0, 0xc0, 0xe0};
    struct contents contents = contents_of(string);
    size_t size = 0;
    for (int32_t i = 0; i < count; i++) {
        unsigned character = character_at(contents, (size_t)start + (size_t)i);
        int more = character >= 0x800 ? 2 : character >= 0x80 || !character;
        if (text) {
            text[size] = (char)(first_bits[more] | character >> 6 * more);
            for (int j = 1; j <= more; j++)
                text[size + (size_t)j] = (char)(0x80 | (character >> 6 * (more - j) & 0x3f));
        }
        size += 1 + (size_t)more;
    }
    if (text)
        text[size] = '\0';
    return size;
}

/* Whether its bytes are their own modified UTF-8. */
static bool is_plain_ascii(struct contents contents)
{
    uint8_t all_bits = 0;
    for (size_t i = 0; i < contents.size; i++)
        all_bits |= contents.bytes[i] | (contents.bytes[i] - 1);
    return contents.coder == LATIN1 && all_bits < 0x80;
}

char *string_to_utf8(const struct object *string)
{
    int32_t length = string_length(string);
    struct contents contents = contents_of(string);
    if (is_plain_ascii(contents)) {
        char *copy = memcpy(reallocate(NULL, contents.size + 1), contents.bytes, contents.size);
        copy[contents.size] = '\0';
        return copy;
    }
    char *text = reallocate(NULL, string_copy_utf8(string, 0, length, NULL) + 1);
    string_copy_utf8(string, 0, length, text);
    return text;
}

const struct symbol *string_to_symbol(struct symbol_holder *holder, const struct object *string)
{
    char *text = string_to_utf8(string);
    const struct symbol *symbol = symbol_for(holder, text);
    free(text);
    return symbol;
}
