# The sources of src/jit/optimizing/escape, one a line.
