# The sources of src/jit, one a line.
libwinnow_a_SOURCES += src/jit/code_site.h
libwinnow_a_SOURCES += src/jit/compilation.h
libwinnow_a_SOURCES += src/jit/directive.h
libwinnow_a_SOURCES += src/jit/ir.h
libwinnow_a_SOURCES += src/jit/method_record.h
libwinnow_a_SOURCES += src/jit/profile.h
libwinnow_a_SOURCES += src/jit/operations.def
libwinnow_a_SOURCES += src/jit/traps.def
libwinnow_a_SOURCES += src/jit/compilation.c
libwinnow_a_SOURCES += src/jit/facts.c
libwinnow_a_SOURCES += src/jit/facts.h
libwinnow_a_SOURCES += src/jit/graph.c
libwinnow_a_SOURCES += src/jit/graph_order.c
libwinnow_a_SOURCES += src/jit/ir_print.c
libwinnow_a_SOURCES += src/jit/ir_verify.c
libwinnow_a_SOURCES += src/jit/node.c
libwinnow_a_SOURCES += src/jit/profile.c
