"""Benchmarks. Run them all with `uv run --group bench python -m bench`."""
