/* Arrays that begin and end at inaccessible pages, in C and C++. */
#ifndef FENCED_H
#define FENCED_H

#include "check.h"
#include <sys/mman.h>

/* N ints fill one page, as ROWS of COLUMNS. */
enum { ROWS = 16, COLUMNS = 64, N = ROWS * COLUMNS, PAGE = 4096 };

/* N filled ints between two pages with this protection. */
static inline int *between_pages(int protection) {
  char *pages = (char *)mmap(NULL, 3 * PAGE, protection,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int *values = (int *)(pages + PAGE);
  mprotect(values, PAGE, PROT_READ | PROT_WRITE);
  FILL(values, N);
  return values;
}

static inline int *fenced(void) { return between_pages(PROT_NONE); }

#endif
