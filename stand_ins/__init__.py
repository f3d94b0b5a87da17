"""Loopback stand-ins for outside services, and made-up inputs, for both `tests` and `bench`."""
