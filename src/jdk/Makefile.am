# The sources of src/jdk, one a line.
libwinnow_a_SOURCES += src/jdk/binding.h
