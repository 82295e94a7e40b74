/* A file in the user's cache folder. Whatever fails here is harmless: it returns false, and tells
 * -XX:+PrintSnapshot why. */
#pragma once

#include "base/diagnostics.h"

struct cache_file {
    const char *part;   /* Begins its name. */
    const char *origin; /* What it is made from. A file of any other origin is not read. */
    const char *path;   /* Null until known. */
    int folder, draft;  /* Open while it is being written. */
};

struct extent {
    char *start;
    size_t size; /* A multiple of CHECKSUM_UNIT. */
};

struct cache_contents {
    struct extent checked;
    struct extent unchecked; /* Read sparsely, so its user keeps checksums of the pieces. */
};

#define CHECKSUM_UNIT 32
uint64_t extent_checksum(struct extent extent);

/* Maps the extents copy-on-write, each at its `start` unless that is null. */
bool cache_file_map(struct cache_file *file, struct cache_contents *contents);
void cache_contents_unmap(const struct cache_contents *contents);
/* For a file whose unchecked extent has turned out to be damaged. Thread-safe. */
void cache_file_remove(const struct cache_file *file);

/* Becomes the folder's only writer, and claims `room` on the disk, so that no work is wasted on a
 * file that cannot be written. One of the other two must follow if it succeeds. */
bool cache_file_begin(struct cache_file *file, size_t room);
void cache_file_commit(struct cache_file *file, const struct cache_contents *contents);
void cache_file_abandon(struct cache_file *file, const char *reason);

/* A line for -XX:+PrintSnapshot. Returns false. */
bool cache_file_report(const struct cache_file *file, const char *format, ...) PRINTF_LIKE(2);
