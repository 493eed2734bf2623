// Calls two copies of library.cpp that are linked into the program.
#include "add.h"

extern "C" int first(int *), second(int *);

int main() {
  Numbers a, b;
  first(a.values);
  second(b.values);
  REQUIRE(a.areAll(12) && b.areAll(22));
}
