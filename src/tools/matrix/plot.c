/* The plot, in SVG: a panel for each metric, with a bar for each ratio and a line for its interval.
 * Lengths are in pixels. All text goes through write_text, which keeps it text. */
#include "tools/common/output.h"
#include "tools/matrix/facts.h"
#include "tools/matrix/outputs.h"
#include <math.h>
#include <stdlib.h>

enum {
    MARGIN = 20,
    LINE = 18, /* Of text, and from one bar to the next. */
    BAR = 14,
    GROUP_GAP = 8,
    CHARACTER = 8,  /* A generous width for one, since the font is the viewer's. */
    AXIS = 260,     /* The longest bar. */
    RATIO = 70,     /* From the end of the axis to the end of the ratio... */
    FIGURES = 140,  /* ...and of the mean. */
    FAILURES = 100, /* More room, if any run failed. */
    PANELS_ACROSS = 2,
    MAX_TICKS = 5
};

struct plot {
    FILE *output;
    const struct summary *summary;
    double name_width;
};

/* Okabe and Ito's colours, which stay apart for colour-blind readers, after a grey. */
static const char *colour_of(size_t configuration)
{
    static const char *const colours[] = {"#999999", "#0072b2", "#e69f00", "#009e73",
                                          "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"};
    return colours[configuration % COUNT_OF(colours)];
}

static void write_text(const struct plot *plot, double x, double y, const char *style,
                       const char *text)
{
    fprintf(plot->output, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">", x, y + BAR - 3, style);
    html_text(plot->output, text);
    fputs("</text>\n", plot->output);
}

static void write_bar(const struct plot *plot, double x, double y, double length,
                      size_t configuration)
{
    fprintf(plot->output,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x, y,
            fmax(length, 1), BAR, colour_of(configuration));
}

/* Returns the y below it. */
static double write_legend(const struct plot *plot, double width)
{
    const struct record *record = plot->summary->record;
    const char *processor = fact_value(&record->facts, "processor");
    double x = MARGIN, y = MARGIN;
    write_text(plot, x, y, "title",
               FORMAT("Ratios to %s, with 95%% confidence intervals. Less is better.",
                      record->configurations.items[0].name));
    y += LINE;
    write_text(plot, x, y, "faint",
               FORMAT("%s; %s; %u of %zu runs", processor ? processor : "Unknown processor",
                      record->started, record->runs.count, record_planned_runs(record)));
    y += LINE + GROUP_GAP;
    for (size_t i = 0; i < record->configurations.count; i++) {
        const char *name = record->configurations.items[i].name;
        double room = LINE + CHARACTER * text_width(name) + MARGIN;
        if (i && x + room > width) {
            x = MARGIN;
            y += LINE;
        }
        write_bar(plot, x, y, BAR, i);
        write_text(plot, x + LINE, y, "plain", name);
        x += room;
    }
    return y + LINE + MARGIN;
}

/* The axis ends at the largest ratio, or at an interval's end that is not far beyond it. */
static double axis_end(const struct summary *summary, enum metric metric)
{
    double ratio = 1, bound = 1;
    for (size_t row = 0; row < summary->row_count; row++) {
        for (size_t i = 0; i < summary->record->configurations.count; i++) {
            ratio = fmax(ratio, summary_cell(summary, metric, row, i)->ratio.value);
            bound = fmax(bound, summary_cell(summary, metric, row, i)->ratio.high);
        }
    }
    return fmax(ratio, fmin(bound, 2 * ratio));
}

static void write_axis(const struct plot *plot, double x, double top, double bottom, double end)
{
    double step = pow(10, floor(log10(end / MAX_TICKS)));
    step *= end / step <= 2 * MAX_TICKS ? 2 : end / step <= 5 * MAX_TICKS ? 5 : 10;
    for (int i = 0; i <= MAX_TICKS && i * step <= end; i++) {
        double at = x + i * step * AXIS / end;
        fprintf(plot->output, "<path class=\"grid\" d=\"M%.1f %.1fV%.1f\"/>\n", at, top, bottom);
        write_text(plot, at, bottom, "faint middle", FORMAT("%g", i * step));
    }
    fprintf(plot->output, "<path class=\"one\" d=\"M%.1f %.1fV%.1f\"/>\n", x + AXIS / end, top,
            bottom);
}

/* An interval that leaves the axis has no cap at that end. */
static void write_interval(const struct plot *plot, double x, double y, struct estimate ratio,
                           double end)
{
    fprintf(plot->output, "<path class=\"interval\" d=\"M%.1f %.1fv8m0 -4H%.1f%s\"/>\n",
            x + ratio.low * AXIS / end, y + BAR / 2.0 - 4, x + fmin(ratio.high, end) * AXIS / end,
            ratio.high <= end ? "m0 -4v8" : "");
}

static void write_cell(const struct plot *plot, double x, double y, enum metric metric, size_t row,
                       size_t configuration, double end)
{
    const struct cell *cell = summary_cell(plot->summary, metric, row, configuration);
    if (!isnan(cell->ratio.value))
        write_bar(plot, x, y, cell->ratio.value * AXIS / end, configuration);
    if (!isnan(cell->ratio.low))
        write_interval(plot, x, y, cell->ratio, end);
    write_text(plot, x + AXIS + RATIO, y, "end", ratio_text(cell->ratio.value));
    write_text(plot, x + AXIS + FIGURES, y, "faint end", mean_text(cell, metric));
    if (cell->failure_count)
        write_text(plot, x + AXIS + FIGURES + GROUP_GAP, y, "failed", failures_text(cell));
}

/* Returns the y below it. */
static double write_panel(const struct plot *plot, double x, double y, enum metric metric)
{
    const struct summary *summary = plot->summary;
    double end = axis_end(summary, metric), axis_x = x + plot->name_width;
    write_text(plot, x, y, "title", metrics[metric].title);
    double top = y += LINE + GROUP_GAP;
    for (size_t row = 0; row < summary->row_count; row++) {
        if (!summary_has_row(summary, metric, row))
            continue;
        write_text(plot, axis_x - GROUP_GAP, y, "end", summary_row_name(summary, row));
        for (size_t i = 0; i < summary->record->configurations.count; i++, y += LINE)
            write_cell(plot, axis_x, y, metric, row, i, end);
        y += GROUP_GAP;
    }
    write_axis(plot, axis_x, top - 4, y - GROUP_GAP, end);
    return y + LINE + MARGIN;
}

/* Returns the height. */
static double write_body(const struct plot *plot, double panel_width)
{
    double top = write_legend(plot, PANELS_ACROSS * panel_width), bottom = top;
    int column = 0;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!summary_has_metric(plot->summary, metric))
            continue;
        bottom = fmax(bottom, write_panel(plot, MARGIN + column * panel_width, top, metric));
        column = (column + 1) % PANELS_ACROSS;
        if (!column)
            top = bottom;
    }
    return bottom;
}

void plot_write(FILE *output, const struct summary *summary)
{
    char *body = NULL;
    size_t size = 0;
    struct plot plot = {open_memstream(&body, &size), summary, 0};
    for (size_t row = 0; row < summary->row_count; row++)
        plot.name_width = fmax(plot.name_width,
                               CHARACTER * text_width(summary_row_name(summary, row)) + GROUP_GAP);
    double panel_width = plot.name_width + AXIS + FIGURES + MARGIN;
    if (record_has_failure(summary->record))
        panel_width += FAILURES;
    double height = write_body(&plot, panel_width), width = PANELS_ACROSS * panel_width + MARGIN;
    fclose(plot.output);
    fprintf(
        output,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
        "viewBox=\"0 0 %.0f %.0f\">\n<style>\n"
        "text { font: 12px sans-serif; fill: #222 } .title { font-weight: bold; font-size: 14px }\n"
        ".faint { fill: #666 } .failed { fill: #c00 }\n"
        ".end { text-anchor: end } .middle { text-anchor: middle }\n"
        ".grid { stroke: #000; opacity: 0.12 } .one { stroke: #444; stroke-dasharray: 3 3 }\n"
        ".interval { stroke: #000; fill: none }\n"
        "</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
        width, height, width, height, body);
    free(body);
}
