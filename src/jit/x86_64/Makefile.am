# The sources of src/jit/x86_64, one a line.
