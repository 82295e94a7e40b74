/* Gives arbitrary answers, valid or not, which depend only on the graph. It also checks the view,
 * and prints what it sees of the calls in the class that the variable SHOW names. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <winnow/escape.h>

static uint32_t draw(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % bound;
}

static void check_block(const struct winnow_block *block)
{
    for (uint32_t i = 0; i < block->node_count; i++) {
        const struct winnow_node *node = &block->nodes[i];
        assert(node->block == block);
        assert(node->operation != WINNOW_PHI || node->input_count == block->predecessor_count);
        for (uint32_t input = 0; input < node->input_count; input++)
            assert(node->inputs[input]->index < node->index || node->operation == WINNOW_PHI ||
                   node->inputs[input]->operation == WINNOW_CONSTANT);
    }
}

static void show_call(const struct winnow_node *call)
{
    fprintf(stderr, "%s calls %s.%s at line %d, in %u loops, on", call->source_method,
            call->member_class, call->member, call->line, call->block->loop_depth);
    for (uint32_t i = 0; i < call->receiver_count; i++)
        fprintf(stderr, " %s", call->receivers[i].name ? call->receivers[i].name : "others");
    fputc('\n', stderr);
}

static void analyze(const struct winnow_host *host, struct winnow_request *request)
{
    const struct winnow_graph *graph = host->graph(request);
    bool shows = getenv("SHOW") && strcmp(getenv("SHOW"), graph->class_name) == 0;
    uint64_t seed = graph->node_count;
    struct winnow_summary summary;
    const struct winnow_reason *reason = NULL;
    for (uint32_t i = 0; i < graph->block_count; i++)
        check_block(&graph->blocks[i]);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const struct winnow_node *node = &graph->nodes[i];
        if (shows && node->operation == WINNOW_CALL && node->member)
            show_call(node);
        host->summarize(request, node, &summary);
        reason = host->explain(request, "is \"odd\" <b>", draw(&seed, 2) ? node : NULL, reason);
        struct winnow_verdict verdict = {.reason = reason, .is_unshared = true};
        verdict.state = draw(&seed, 6);
        verdict.placement = draw(&seed, 8);
        verdict.owner = draw(&seed, 8) ? &graph->nodes[draw(&seed, graph->node_count)] : NULL;
        verdict.tries_removal = draw(&seed, 2);
        host->judge(request, draw(&seed, 8) ? node : NULL, &verdict);
    }
    memset(&summary, (int)draw(&seed, 256), sizeof(summary));
    if (draw(&seed, 4))
        host->export_summary(request, &summary);
}

WINNOW_ANALYSIS("erratic", analyze);
