// Doubles that are only moved keep every bit.
#include "check.h"
#include "moves_doubles.h"

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++)
    from[i] = 1.0 / (i + 3);
  move_doubles(argc * 0.7);
  SHOW(reversed);
  SHOW(chosen);
  SHOW(looked_up);
  SHOW(staged);
  SHOW(points);
}
