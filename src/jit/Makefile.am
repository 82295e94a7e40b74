# The sources of src/jit, one a line.
