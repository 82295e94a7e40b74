/* Winnow's side of <winnow/escape.h>. A plugin's answers fill the same `struct analysis` as the
 * built-in rules do: each value gets a set of its own, which holds its state and reason. */
#pragma once

#include "jit/optimizing/escape/analysis.h"

struct winnow_request {
    struct analysis *analysis;
    /* The copy that a plugin reads, made on first use, and what each of its nodes stands for. */
    const struct winnow_graph *view;
    struct node **originals;
};

extern const struct winnow_host plugin_host;

void view_create(struct winnow_request *request);
/* Null unless `node` is one of the view's. */
struct node *view_original(const struct winnow_request *request, const struct winnow_node *node);

/* Once the plugin has returned: settles what it left unjudged, and drops what cannot be followed.
 */
void plugin_finish(struct winnow_request *request);
