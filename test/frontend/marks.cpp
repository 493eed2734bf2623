// Each way to mark a declaration leaves the same annotation.
// RUN: %gfxcxx -std=c++20 -Werror -S -emit-llvm -Xclang -disable-llvm-passes %s -o - \
// RUN:   | grep '^@llvm.global.annotations' > %t
// RUN: grep -o 'yes_[a-z]*' %t | sort -u | count 12
// RUN: grep clEi %t
// RUN: not grep plain %t
// RUN: %gfxcxx -std=c++20 -DWRONG -fsyntax-only -Xclang -verify %s
#include <functional>

__declspec(target(gfx)) int yes_declared();
__attribute__((noinline, target(gfx), cold)) int yes_listed() { return 1; }
__attribute__((target("avx2"))) int plain_native() { return 1; }
template <typename T> __declspec(target(gfx)) T yes_template() { return 1; }
__declspec(target(gfx)) int yes_global;

struct Mixed {
  __attribute__((target(gfx))) static int yes_member() { return 1; }
  static int plain_member() { return 1; }
};
struct __declspec(target(gfx)) Whole {
  static int yes_inline() { return 1; }
  static int yes_elsewhere();
};
template <typename T> struct __declspec(target(gfx)) Generic {
  static T yes_instance() { return 1; }
};

namespace inner {
#pragma offload_attribute(push, target(gfx))
int yes_pushed();
int yes_table[4];
#pragma offload_attribute(push, target(none))
int plain_hole();
#pragma offload_attribute(pop)
int yes_again() { return 1; }
#pragma offload_attribute(pop)
int plain_after();
} // namespace inner

int user(std::function<int()> f) {
  [](int) __attribute__((target(gfx))) {}(1);
  return yes_declared() + yes_template<int>() + Mixed::yes_member() +
         Mixed::plain_member() + Whole::yes_inline() + Whole::yes_elsewhere() +
         Generic<int>::yes_instance() + inner::yes_pushed() +
         inner::plain_hole() + inner::plain_after() + !f.target<int (*)()>();
}

#ifdef WRONG
// expected-error@+1 {{has no matching push}}
#pragma offload_attribute(pop)
// expected-error@+1 {{takes '([push,] target(gfx))'}}
#pragma offload_attribute(target(mic))
// expected-error@+1 {{has no matching pop}}
#pragma offload_attribute(push, target(gfx))
#endif

#pragma offload_attribute(target(gfx))
int yes_last;
#pragma offload_attribute(target(none))
