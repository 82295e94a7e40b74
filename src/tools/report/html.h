/* The parts of the page. No text from a report reaches it but through html_text, and none is ever
 * put into a script, a style or an address. */
#pragma once

#include "tools/report/wording.h"

/* Its places are links, if their source is on the page. */
struct voice html_voice(void);

void print_flame_graph(const struct report *report, const struct view *view);

/* Reads the files that the larger rows mention, as far as they can be found. */
void sources_gather(const char *source_path, const struct table *table);
void sources_print_place(FILE *output, const struct frame *frame);
void sources_print(void);
