// What parts.c offers to main.c. Both are C and C++.
#ifndef PARTS_H
#define PARTS_H

#include <cilk/cilk.h>
#include <stdio.h>
#include <string.h>
#ifdef SERIAL
#define DEVICE
#define KERNEL
#else
#include <gfx/gfx_rt.h>
#define DEVICE __declspec(target(gfx))
#define KERNEL __declspec(target(gfx_kernel))
#endif

enum { SIDE = 32, CELLS = SIDE * SIDE };

DEVICE int blend(int x);
// These two have the same machine code, so a linker may fold them.
DEVICE long same_number(long x);
DEVICE const int *same_place(const int *p);

// Host code that a link-time optimiser inlines.
int peek(const int *cells, int index);
void poke(int *cells, int index, int value);

#endif
