"""Writes seeded loop programs that have no race and no undefined behaviour.

A seed chooses the dialect, the language and the optimisation level, one to
three loops with their shapes and effects, the layout and the clauses of their
data, and the host code between them. Sizes favour 0, 1 and the edges of tiles,
and about half of the programs are heavy enough to be specialised. Each module
here says what it adds. A comment above each loop says whether it may run on the
host, as one with a dependence may.

So that every byte can be compared, the programs call no inexact math function,
and their arrays hold no NaN or infinity. None calls omp_set_num_threads, or has
a loop that is left to libomp.
"""
