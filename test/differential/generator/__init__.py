"""Writes seeded loop programs that have no race and no undefined behaviour."""
