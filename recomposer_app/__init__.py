"""The window and the command line."""

import os

# Our matrices are small, and the threads that NumPy and OpenCV would each start for them slow the program's start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
