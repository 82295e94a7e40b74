/* The processors that this process may use. */
#pragma once

int processor_count(void);
