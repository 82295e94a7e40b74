# The sources of src/jit/optimizing, one a line.
