"""Timings beside what users would otherwise write. docs/speed.md has the latest figures."""
