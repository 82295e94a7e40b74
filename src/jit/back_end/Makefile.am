# The sources of src/jit/back_end, one a line.
libwinnow_a_SOURCES += src/jit/back_end/allocation_checker.c
libwinnow_a_SOURCES += src/jit/back_end/allocator.h
libwinnow_a_SOURCES += src/jit/back_end/block_layout.c
libwinnow_a_SOURCES += src/jit/back_end/liveness.c
libwinnow_a_SOURCES += src/jit/back_end/liveness.h
libwinnow_a_SOURCES += src/jit/back_end/loop_entry.c
libwinnow_a_SOURCES += src/jit/back_end/machine_code.c
libwinnow_a_SOURCES += src/jit/back_end/machine_code.h
libwinnow_a_SOURCES += src/jit/back_end/merges.c
libwinnow_a_SOURCES += src/jit/back_end/parallel_move.c
libwinnow_a_SOURCES += src/jit/back_end/parallel_move.h
libwinnow_a_SOURCES += src/jit/back_end/register_allocator.c
libwinnow_a_SOURCES += src/jit/back_end/spill_slots.c
