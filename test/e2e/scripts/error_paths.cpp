// An iteration that exits or throws on a device ends as the serial loop's first
// such iteration does.
//
// E2E: real-driver
// RUN: %gfxcxx -O2 -Werror -Wno-exceptions %s -o %t
// RUN: %clangxx -w -I%include %s -o %t.serial
// DEFINE: %{each} = sh -c 'for end in exit die stream terminate; do \
// DEFINE:   ("$0" $end 2>&1); echo status $?; done'
// RUN: %{each} %t.serial > %t.expected
// RUN: env GFX_LOG_OFFLOAD=0 %{each} %t | diff %t.expected -
// RUN: env GFX_LOG_OFFLOAD=0 GFX_ZERO_COPY=0 GFX_LAUNCH_WORK=2000 %{each} %t \
// RUN:   | diff %t.expected -
#include <cilk/cilk.h>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

constexpr int N = 3000;
static int in[N], out[N];

[[noreturn]] static void die(const char *format, ...) {
  va_list values;
  va_start(values, format);
  vprintf(format, values);
  exit(7);
}

struct Announcer {
  int number;
  bool armed = true;
  ~Announcer() {
    if (armed)
      printf("unwinding %d\n", number);
  }
};

static int checked(int i) noexcept {
  if (in[i] < 0)
    throw i;
  return in[i];
}

static void throwing() {
  std::vector<int> table(100, 5);
  for (int pass = 0; pass < 3; pass++)
    try {
      long sum = 0;
      int shift = pass == 1 ? 60 : 0;
#pragma offload target(gfx)
      cilk_for (int i = 0; i < N; i++)
        sum += table.at(i % 50 + shift);
      printf("sum %ld\n", sum);
    } catch (const std::out_of_range &error) {
      puts(error.what());
    }

  // The handler and the message see what the iteration has stored.
  try {
#pragma offload target(gfx)
    cilk_for (int i = 0; i < N; i++) {
      Announcer guard{i};
      out[i] = 3 * i;
      float half = in[i] / 2.0f;
      if (half < 0)
        throw std::runtime_error(std::to_string(half) + " at " +
                                 std::to_string(out[i]));
      out[i] = 0;
      guard.armed = false;
    }
  } catch (const std::runtime_error &error) {
    printf("%s, %d\n", error.what(), out[1234]);
  }

  try {
#pragma offload target(gfx)
    cilk_for (int row = 0; row < 30; row++)
      cilk_for (int column = 0; column < 100; column++)
        if (in[row * 100 + column] < 0)
          throw std::pair(row, column);
  } catch (std::pair<int, int> place) {
    printf("row %d, column %d\n", place.first, place.second);
  }
}

int main(int, char **argv) {
  setvbuf(stdout, nullptr, _IONBF, 0);
  in[1234] = -3, in[1235] = -4, in[2900] = -5;
  const std::string end = argv[1];
  const char *name = argv[1];
  if (end == "exit") {
    throwing();
    atexit([] { printf("at exit %d\n", out[1234]); });
#pragma offload target(gfx)
    cilk_for (int i = 0; i < N; i++) {
      out[i] = i + 1;
      if (i % 1000 == 0)
        printf("iteration %d\n", i);
      if (in[i] < 0)
        exit(-in[i]);
    }
  } else if (end == "die") {
#pragma offload target(gfx)
    cilk_for (int i = 0; i < N; i++)
      if (in[i] < 0)
        die("%s: %d is %g\n", name, i, in[i] * 1.5);
  } else if (end == "stream") {
#pragma offload target(gfx)
    cilk_for (int i = 0; i < N; i++)
      if (in[i] < 0) {
        std::cerr << end << ": " << in[i] << " at " << i << std::endl;
        std::quick_exit(9);
      }
  } else {
    try {
#pragma offload target(gfx)
      cilk_for (int i = 0; i < N; i++)
        out[i] = checked(i);
    } catch (...) {
    }
  }
  puts("not reached");
}
