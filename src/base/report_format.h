/* What marks a file as an escape report: see docs/report-format.md. */
#pragma once

#define REPORT_FORMAT "winnow-escape-report"

enum {
    /* Raise it only for a change that an older reader would misread. New members need none. */
    REPORT_VERSION = 1
};
