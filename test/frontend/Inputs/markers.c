/* Stand-ins for the markers: loops run serially, and the rest is printed. */
#include <stdio.h>

unsigned long last_count;

unsigned long __gfx_loop(int offload, unsigned long count, const char *file,
                         unsigned line, unsigned column) {
  last_count = count;
  return count > 100000 ? count : 0; /* Skips a loop too long to run. */
}

void __gfx_clause(int kind, int flags, const char *name, const void *base,
                  long first, long count, long size) {
  static const char *const kinds[] = {"none", "target", "if", "in", "out", "inout",
                                      "pin", "nocopy", "signal", "wait", "grainsize"};
  printf("%s %s flags=%d first=%ld count=%ld size=%ld%s\n", kinds[kind], name ? name : "-",
         flags, first, count, size, base ? " base" : "");
}

void __gfx_variable(int op, int type, const void *base, long first, long count, long size) {
  printf("variable op=%d type=%d first=%ld count=%ld size=%ld\n", op, type, first, count, size);
}

void __gfx_simd(void) { puts("simd"); }

void __gfx_transfer(const char *file, unsigned line, unsigned column) {
  printf("transfer line=%u\n", line);
}
