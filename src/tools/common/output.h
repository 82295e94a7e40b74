/* Writes text so that it stays text, whatever reads it. */
#pragma once

#include "tools/common/tool.h"
#include <stdio.h>

/* Fit for an element of HTML or SVG, or for an attribute in double quotes. */
void html_text(FILE *output, const char *text);
/* A quoted field, which is empty for null, and the comma after it. */
void csv_text(FILE *output, const char *text);
/* Like "1.5 MB". */
const char *size_text(double bytes);
