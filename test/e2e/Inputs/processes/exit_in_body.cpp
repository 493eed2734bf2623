// Iterations that end the program, in the way that the argument names. The
// status is always 7.
#include "each_thread.h"
#include <mutex>
#include <string_view>
#include <sys/mman.h>

enum { Rows = 256, Fatal = 150 };
static std::string_view mode;

// An iteration that touches it after its destructor faults.
static struct Table {
  Numbers *rows = static_cast<Numbers *>(
      mmap(nullptr, Rows * sizeof(Numbers), PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ~Table() {
    munmap(rows, Rows * sizeof(Numbers));
    usleep(20000);
    fputs("destroyed\n", stderr);
  }
} table;

static void fillRow(int row) {
  cilk_for (int i = 0; i < Length; i++)
    table.rows[row].values[i] = row + 1;
}

// Keeps that loop a launch of its own.
static void (*volatile fill)(int) = fillRow;

static void checkEarlierRows() {
  for (int row = 0; row < Fatal; row++)
    REQUIRE(table.rows[row].areAll(row + 1));
  usleep(20000);
  fputs("earlier rows are done\n", stderr);
}

// The serial program stops at the first of these.
static void visit(int row) {
  if (row >= Fatal)
    (mode == "quick" ? quick_exit : exit)(row == Fatal ? 7 : 8);
  usleep(100);
  fill(row);
}

__declspec(target(gfx_kernel)) void visitAll() {
#pragma cilk grainsize = 1
  cilk_for (int row = 0; row < Rows; row++)
    visit(row);
}

static void visitNested() {
#pragma cilk grainsize = 1
  cilk_for (int block = 0; block < 4; block++) {
    usleep(100);
#pragma cilk grainsize = 1
    cilk_for (int row = 0; row < Rows / 4; row++)
      visit(block * (Rows / 4) + row);
  }
}

static void exitOn(int chosen) {
  onEachThread([chosen](int number) {
    if (number == chosen)
      exit(7);
    for (int time = 0; time < 20; time++, usleep(500))
      fill(number);
  });
}

// One iteration waits for a lock that is never released, and one never ends.
static void exitAmongStuck() {
  std::mutex lock;
  onEachThread([&](int number) {
    while (number == 0)
      ++*static_cast<volatile int *>(table.rows->values);
    std::lock_guard held(lock);
    exit(7);
  });
}

int main(int, char **argv) {
  limitTime();
  mode = argv[1];
  if (mode == "caller" || mode == "worker")
    exitOn(mode == "worker");
  if (mode == "stuck")
    exitAmongStuck();
  atexit(checkEarlierRows);
  at_quick_exit(checkEarlierRows);
  if (mode == "nested")
    visitNested();
  else if (mode == "queued")
    _GFX_offload(visitAll);
  else if (mode == "thread")
    std::thread(visitAll).join();
  else
    visitAll();
}
