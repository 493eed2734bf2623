"""Runs each end-to-end program on every device; see docs/testing.md."""
