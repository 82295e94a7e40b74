/* The worst analysis there is: everything is local and unshared, and no method does anything. */
#include <winnow/escape.h>

static void analyze(const struct winnow_host *host, struct winnow_request *request)
{
    const struct winnow_graph *graph = host->graph(request);
    struct winnow_verdict verdict = {
        .state = WINNOW_ESCAPE_NONE, .placement = WINNOW_PLACE_LOCAL, .is_unshared = true};
    for (uint32_t i = 0; i < graph->node_count; i++)
        host->judge(request, &graph->nodes[i], &verdict);
    host->export_summary(request, &(struct winnow_summary){0});
}

WINNOW_ANALYSIS("all-local", analyze);
