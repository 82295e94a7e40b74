# The sources of src/vm/mm, one a line.
libwinnow_a_SOURCES += src/vm/mm/allocation_site.h
libwinnow_a_SOURCES += src/vm/mm/barrier.h
libwinnow_a_SOURCES += src/vm/mm/heap.h
libwinnow_a_SOURCES += src/vm/mm/local_heap.h
libwinnow_a_SOURCES += src/vm/mm/object.h
libwinnow_a_SOURCES += src/vm/mm/roots.h
