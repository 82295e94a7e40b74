/* The flame graph of heap bytes, as nested boxes. It grows from the type through the allocating
 * line to its callers, since a sample holds only the innermost frames. */
#include "tools/report/html.h"

static const double SMALLEST_SHARE = 0.002; /* Narrower boxes are left out. */

/* The bytes of one site with one of its callers. */
struct trace {
    const struct site *site;
    const struct caller *caller;
    double bytes;
    const struct frame *frame; /* At the depth that is being drawn. Null for the type. */
    const char *key;           /* The same; empty if the trace ends before. */
};

struct box {
    struct trace *traces;
    size_t count;
    double bytes;
};

static void move_to_depth(struct trace *trace, size_t depth)
{
    const frame_list *context = &trace->site->context, *callers = &trace->caller->frames;
    if (!depth) {
        trace->key = trace->site->type;
        return;
    }
    size_t index = depth - 1;
    if (index < context->count)
        trace->frame = context->items[index];
    else
        trace->frame =
            index - context->count < callers->count ? callers->items[index - context->count] : NULL;
    trace->key = trace->frame ? trace->frame->key : "";
}

static int compare_traces(const void *left, const void *right)
{
    return strcmp(((const struct trace *)left)->key, ((const struct trace *)right)->key);
}

static int compare_boxes(const void *left, const void *right)
{
    const struct box *one = left, *other = right;
    return (one->bytes < other->bytes) - (one->bytes > other->bytes);
}

static void print_label(const struct box *box, double total)
{
    const struct frame *frame = box->traces->frame;
    const char *name = frame ? frame->method : box->traces->key;
    const char *dot = strrchr(name, '.'), *short_name = dot ? dot + 1 : name;
    printf("<span class=\"%s\" title=\"", !frame ? "type" : frame->is_jdk ? "jdk" : "own");
    html_text(stdout, frame && frame->line ? FORMAT("%s at %s", name, frame->place) : name);
    printf(": %s, %.1f%%\">", size_text(box->bytes), percentage(box->bytes, total));
    html_text(stdout,
              frame && frame->line ? FORMAT("%s:%ld", short_name, frame->line) : short_name);
    fputs("</span>", stdout);
}

static void print_boxes_within(struct box outer, size_t depth, double total)
{
    for (size_t i = 0; i < outer.count; i++)
        move_to_depth(&outer.traces[i], depth);
    qsort(outer.traces, outer.count, sizeof(struct trace), compare_traces);
    VECTOR(struct box) boxes = {0};
    for (struct trace *trace = outer.traces; trace < outer.traces + outer.count; trace++) {
        if (!boxes.count || compare_traces(trace - 1, trace) != 0)
            VECTOR_PUSH(NULL, &boxes, (struct box){.traces = trace});
        VECTOR_LAST(&boxes).count++;
        VECTOR_LAST(&boxes).bytes += trace->bytes;
    }
    if (boxes.count)
        qsort(boxes.items, boxes.count, sizeof(struct box), compare_boxes);
    VECTOR_FOR_EACH(box, &boxes) {
        if (!*box->traces->key || box->bytes < SMALLEST_SHARE * total)
            continue;
        printf("<div style=\"width:%.3f%%\">", percentage(box->bytes, outer.bytes));
        print_label(box, total);
        print_boxes_within(*box, depth + 1, total);
        puts("</div>");
    }
    free(boxes.items);
}

void print_flame_graph(const struct report *report, const struct view *view)
{
    VECTOR(struct trace) traces = {0};
    double total = 0;
    VECTOR_FOR_EACH(site, &report->allocations) {
        VECTOR_FOR_EACH(caller, &site->callers) {
            struct trace trace = {site, caller, site->amounts.heap.bytes * caller->share, NULL, ""};
            if (trace.bytes > 0 && view_shows(view, charged_frame(site, caller, view))) {
                VECTOR_PUSH(&tool_arena, &traces, trace);
                total += trace.bytes;
            }
        }
    }
    puts("<h2>Heap bytes</h2>\n<p>Each type, then the lines that allocate it, then their callers. "
         "The JDK is grey. Click a box to zoom, and again to go back.</p>\n<div id=\"flames\">");
    if (traces.count)
        print_boxes_within((struct box){traces.items, traces.count, total}, 0, total);
    puts("</div>");
}
