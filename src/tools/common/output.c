/* Writes text so that it stays text: see output.h. */
#include "tools/common/output.h"

void html_text(FILE *output, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(output, "&#%d;", *text);
        else
            putc_unlocked(*text, output);
    }
}

/* A spreadsheet takes a field with one of these first characters for a formula. */
void csv_text(FILE *output, const char *text)
{
    text = text ? text : "";
    char first = text[strspn(text, " ")];
    fputs(first && strchr("=+-@", first) ? "\"'" : "\"", output);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', output);
        putc(*text, output);
    }
    fputs("\",", output);
}

const char *size_text(double bytes)
{
    static const char *const units[] = {"B", "KB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= KILOBYTE && unit + 1 < COUNT_OF(units); unit++)
        bytes /= KILOBYTE;
    return FORMAT("%.*f %s", unit ? 1 : 0, bytes, units[unit]);
}
