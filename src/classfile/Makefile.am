# The sources of src/classfile, one a line.
libwinnow_a_SOURCES += src/classfile/bytecode.h
libwinnow_a_SOURCES += src/classfile/bytecodes.def
libwinnow_a_SOURCES += src/classfile/class_file.h
libwinnow_a_SOURCES += src/classfile/descriptor.h
libwinnow_a_SOURCES += src/classfile/flow.h
