/* HotSpot's options that Winnow knows of but does not have. */
#pragma once

enum foreign_treatment {
    FOREIGN_ACCEPTED, /* It tunes or logs machinery that Winnow lacks. */
    FOREIGN_WARNED,   /* It would change what the user sees, but the program can run without. */
    FOREIGN_REFUSED
};

struct foreign_options {
    enum foreign_treatment treatment;
    const char *message;
    /* Shell patterns, separated by spaces. A -XX option is matched by its bare name. */
    const char *patterns;
};

/* `name` is a whole argument, or the bare name of a -XX option. Null if it is not known. */
const struct foreign_options *foreign_options_find(const char *name);
