"""Which servers to run: the desktop hosts' config files, and Quartet's own four."""
