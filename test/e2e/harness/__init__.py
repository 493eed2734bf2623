"""Runs each end-to-end program on every device; see docs/internals/testing.md."""
