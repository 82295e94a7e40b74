/* Charging each byte of the heap to a tally, and sampling who called its code.
 *
 * When a thread gives up a buffer, the objects in it are exactly those that only a collection can
 * reclaim, so the census walks them. A header names its tally by its site. Where the site must be
 * the caller's, for the sake of feedback, the bits above the site hold a *tag*, which names the
 * tally among those of the object's class. Whatever is made and never met was rewound. */
#pragma once

#include "jit/report/tally.h"
#include "vm/frame.h"
#include "vm/thread.h"

/* Needs the heap. */
void census_initialize(void);

/* These three need tally_lock. */

/* For compiled code that writes `site` into headers, and runs the tally's countdown. */
void census_add_site(struct tally *tally, uint32_t site);
/* The bits to add to the header's identity. 0 if the class has run out of tags. */
uint32_t census_tag(struct tally *tally, const struct class *class);

/* Moves the cursor past the next method and those that it is inlined into. Null at the end. */
const struct source_stack *census_read_context(struct frame_cursor *cursor);

/* For struct allocation_observer. */
void census_allocated(struct thread *thread, struct object *object, size_t size, bool is_inline);
void census_buffer_ends(const struct allocation_buffer *buffer, char *next);
void census_hashing(const struct object *object, uint32_t identity);
void census_escaping(const struct object *object);
void census_found_shared(const struct object *object);
void census_locking(struct thread *thread);
