/* Compares the offloaded loops with their serial versions. */
#include "loops.h"
#include <stdio.h>

enum { Count = 1000 };

int main(void) {
  static int values[Count];
  for (int i = 0; i < Count; i++)
    values[i] = i;
  scale(values, Count, 3);
  shift(values, Count, 7);
  negate(values, Count);

  int wrong = 0;
  long expected = 0;
  for (int i = 0; i < Count; i++) {
    wrong += values[i] != -(3 * i + 7);
    expected -= 3 * i + 7;
  }
  wrong += total(values, Count) != expected;
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
