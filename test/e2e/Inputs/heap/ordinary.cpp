// What a program may do with any memory, it does here with blocks that a loop
// has just written on the device. With an argument, it does nothing.
#include "../require.h"
#include <atomic>
#include <malloc.h>
#include <string.h>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

// From a library that was built without gfx-offload.
extern "C" void *foreign_malloc(size_t size);
extern "C" void *foreign_realloc(void *block, size_t size);
extern "C" void foreign_free(void *block);

constexpr int N = 100000;

static int *fill(void *block, int first, int n = N) {
  int *a = static_cast<int *>(block);
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] = first + i;
  return a;
}

static bool holds(const int *a, int first, int n = N) {
  for (int i = 0; i < n; i++)
    if (a[i] != first + i)
      return false;
  return true;
}

static int *make(int first) { return fill(malloc(N * sizeof(int)), first); }

static void foreignCode() {
  int *a = static_cast<int *>(foreign_realloc(make(1), 8 * N * sizeof(int)));
  REQUIRE(holds(a, 1) && holds(fill(a, 2, 8 * N), 2, 8 * N));
  a = static_cast<int *>(realloc(a, 10 * sizeof(int)));
  REQUIRE(holds(a, 2, 10) && malloc_usable_size(a) >= 10 * sizeof(int));
  foreign_free(a);
  free(fill(foreign_malloc(N * sizeof(int)), 3));
  REQUIRE(holds(fill(realloc(strdup("libc's"), N * sizeof(int)), 4), 4));

  // The C library grows and replaces one of ours.
  std::string text(5000, 'x');
  FILE *file = fmemopen(text.data(), text.size(), "r");
  size_t size = 16;
  char *line = static_cast<char *>(malloc(size));
  REQUIRE(getline(&line, &size, file) == 5000 && text == line);
  free(line);

  // A block that was on the device is used again.
  free(make(5));
  a = static_cast<int *>(calloc(N, sizeof(int)));
  REQUIRE(a[0] == 0 && a[N / 2] == 0 && a[N - 1] == 0);
  for (size_t alignment = 8; alignment <= 1 << 22; alignment *= 8) {
    void *volatile block = aligned_alloc(alignment, alignment);
    REQUIRE(block && size_t(block) % alignment == 0);
    free(block);
  }
  volatile size_t huge = size_t(1) << 62;
  void *volatile refused[] = {malloc(huge), calloc(huge, 8), realloc(a, huge)};
  REQUIRE(!refused[0] && !refused[1] && !refused[2] && a[N - 1] == 0);
}

static void systemCalls() {
  int *from = make(1), *to = make(2);
  const int file = fileno(tmpfile());
  REQUIRE(write(file, from, N * sizeof(int)) == N * sizeof(int));
  REQUIRE(pread(file, to, N * sizeof(int), 0) == N * sizeof(int));
  long wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
  for (int i = 0; i < N; i++)
    wrong += to[i] != 1 + i;
  REQUIRE(wrong == 0);
}

static void forks() {
  int *a = make(1), status = -1;
  std::string small(100, 's');
  if (fork() == 0) {
    REQUIRE(holds(a, 1) && small == std::string(100, 's'));
    memset(a, 0, N * sizeof(int));
    small[0] = 'c';
    free(a);
    std::vector<int> more(10 * N, 7);
    _exit(more.back());
  }
  REQUIRE(wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 7);
  REQUIRE(holds(a, 1) && small[0] == 's' && holds(fill(a, 2), 2));
  REQUIRE(system(std::string("exit 3 # from the heap").c_str()) == 3 << 8);
}

// They share no page with an array, so using them brings none of it back.
static void hotObjects() {
  long *before = new long(), *after = nullptr;
  int *a = make(1);
  after = new long();
  for (long *counter : {before, after})
    REQUIRE(size_t(counter) / 4096 < size_t(a) / 4096 ||
            size_t(counter) / 4096 > size_t(a + N) / 4096);

  std::atomic<bool> stops = false;
  std::thread other([&] {
    while (!stops)
      delete new std::string(++*after % 100, 'x');
  });
  for (int round = 0; round < 5; round++)
    REQUIRE(holds(fill(a, round), round));
  stops = true;
  other.join();
}

// Another thread counts in a part of the block that the loop leaves alone.
static void neighbours() {
  constexpr int Used = 30000, Other = 60000;
  int *a = make(0), *index = make(0), counted = 0;
  std::atomic<bool> stops = false;
  std::thread other([&] {
    for (; !stops; counted++, std::this_thread::yield())
      __atomic_add_fetch(&a[Other], 1, __ATOMIC_RELAXED);
  });
  for (int round = 0; round < 10; round++)
#pragma omp parallel for
    for (int i = 0; i < Used; i++)
      a[index[i] & 0xffff]++;
  stops = true;
  other.join();
  REQUIRE(holds(a, 10, Used) && a[Other] == Other + counted);
}

// It is made before any driver starts, and destroyed after.
static struct Last {
  std::vector<int> values;
  ~Last() {
    REQUIRE(holds(values.data(), 9, values.size()));
    values.resize(20 * values.size());
    fprintf(stderr, "done\n");
  }
} last;

int main(int argc, char **) {
  if (argc > 1)
    return 0;
  foreignCode();
  systemCalls();
  forks();
  hotObjects();
  neighbours();
  last.values.resize(N);
  fill(last.values.data(), 9);
}
