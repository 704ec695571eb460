"""The bundle's entry point."""

import os
import sys

from recomposer_app.cli import main

if sys.platform == "linux":
    # The loader has read it by now. A file manager that the window starts must not be given our libraries.
    del os.environ["LD_LIBRARY_PATH"]
    if users_path := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = users_path

main()
