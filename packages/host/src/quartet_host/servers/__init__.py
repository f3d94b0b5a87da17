"""The running servers, and the calls to them. Start with `host.py`."""
