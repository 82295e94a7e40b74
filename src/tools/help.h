/* The text of winnow --help. */
#pragma once

void print_help(void);
