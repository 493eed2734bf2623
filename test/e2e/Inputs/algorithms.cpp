// Compares each parallel algorithm with its serial form, at several sizes. The
// argument is the largest.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <execution>
#include <numeric>
#include <random>
#include <ranges>
#include <vector>

static long n;

/// Ordered by its key alone, so that the tag shows what became of ties. It has
/// no default constructor.
struct Item {
  Item(int key, int tag) : key(key), tag(tag) {}
  bool operator==(const Item &other) const { return key == other.key; }
  bool operator<(const Item &other) const { return key < other.key; }
  int key, tag;
};

/// A function ax + b. To compose them is associative, but does not commute.
struct Line {
  unsigned a, b;
};
constexpr auto compose = [](Line f, Line g) {
  return Line{f.a * g.a, f.b * g.a + g.b};
};

/// A user's iterator, with no more than the algorithms need.
struct EveryOther {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = int;
  using difference_type = long;
  using pointer = int *;
  using reference = int &;
  int &operator*() const { return base[2 * index]; }
  int &operator[](long i) const { return *(*this + i); }
  EveryOther &operator+=(long i) { return index += i, *this; }
  EveryOther &operator++() { return *this += 1; }
  EveryOther &operator--() { return *this += -1; }
  EveryOther operator+(long i) const { return {base, index + i}; }
  EveryOther operator-(long i) const { return {base, index - i}; }
  long operator-(EveryOther other) const { return index - other.index; }
  auto operator<=>(const EveryOther &) const = default;
  int *base;
  long index;
};

/// Its element lives in it, as that of Boost's counting iterator does.
struct Counting {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = int;
  using difference_type = long;
  using pointer = const int *;
  using reference = const int &;
  const int &operator*() const { return value; }
  int operator[](long i) const { return value + i; }
  Counting &operator++() { return ++value, *this; }
  Counting operator+(long i) const { return {int(value + i)}; }
  long operator-(Counting other) const { return value - other.value; }
  auto operator<=>(const Counting &) const = default;
  int value;
};

template <class T> struct Data {
  /// \p make turns a random number and an index into an element.
  template <class Make> explicit Data(Make make) {
    std::mt19937_64 random(n);
    for (long i = 0; i < 5 * n; ++i)
      all.push_back(make(random(), i));
    a = all.begin(), end = b = a + n, bEnd = out = b + n, rest = out + 2 * n;
  }
  std::vector<T> all;
  typename std::vector<T>::iterator a, end, b, bEnd, out, rest;

  template <class U> auto plain(U result) { return result; }
  long plain(decltype(a) place) { return place - a; }
  template <class U> auto plain(std::pair<U, U> places) {
    return std::pair(plain(places.first), plain(places.second));
  }
  template <class Call, class... Policy> auto run(Call call, Policy... policy) {
    if constexpr (std::is_void_v<decltype(call(*this, policy...))>)
      return call(*this, policy...), 0;
    else
      return plain(call(*this, policy...));
  }
};

template <class Make, class Ours, class Serial>
static void compare(int line, Make make, Ours ours, Serial serial) {
  using T = decltype(make(0, 0));
  Data<T> first(make), second(make);
  if (first.run(ours, std::execution::par_unseq) != second.run(serial) ||
      (n && std::memcmp(&*first.a, &*second.a, 5 * n * sizeof(T)))) {
    std::printf("line %d is WRONG for %ld elements\n", line, n);
    std::exit(1);
  }
}

// In a call, P stands for the policy, or for nothing.
#define P policy...
#define CALL(...)                                                              \
  [](auto &data, auto... policy) {                                             \
    [[maybe_unused]] auto &[all, a, end, b, bEnd, out, rest] = data;           \
    return __VA_ARGS__;                                                        \
  }
#define SAME(make, ...)                                                        \
  compare(__LINE__, make, CALL(__VA_ARGS__), CALL(__VA_ARGS__))
/// Where the standard leaves the order open, ours is the stable one.
#define LIKE(make, ours, serial)                                               \
  compare(__LINE__, make, CALL(ours), CALL(serial))

constexpr auto ints = [](unsigned long r, long) { return int(r % 2001) - 999; };
constexpr auto items = [](unsigned long r, long i) { return Item(r % 7, i); };
/// Rises in steps, and starts again after each n.
constexpr auto rising = [](unsigned long, long i) {
  return Item(i % n / (2 + i / n), i);
};
/// The second n differ from the first in one late place.
constexpr auto twins = [](unsigned long, long i) {
  return int(i % n) + (i == n + n * 2 / 3);
};
constexpr auto lines = [](unsigned long r, long) {
  return Line{unsigned(r) | 1, unsigned(r >> 32)};
};
constexpr auto halves = [](unsigned long r, long) { return r % 9 * 0.5 - 2; };
template <class T>
constexpr auto any = [](unsigned long r, long) { return T(r); };
/// Has both zeros, which are equal, and both infinities.
template <class T>
constexpr auto reals = [](unsigned long r, long) {
  const T special[] = {0.0, -0.0, INFINITY, -INFINITY};
  return r % 16 < 4 ? special[r % 4] : std::ldexp(T(int(r >> 32)), r % 99 - 70);
};

constexpr auto isOdd = [](int x) { return x & 1; };
constexpr auto isRare = [](int x) { return x > 995; };
constexpr auto isLow = [](const Item &x) { return x.key < 3; };
constexpr auto triple = [](int x) { return 3L * x; };

static void elementwise() {
  SAME(ints, (void)std::for_each(P, a, end, [](int &x) { x *= 3; }));
  SAME(ints, std::for_each_n(P, a, n, [](int &x) { ++x; }));
  SAME(ints, std::transform(P, a, end, a, triple));
  SAME(ints, std::transform(P, a, end, b, out, std::minus<>()));
  SAME(ints, std::generate(P, a, end, [] { return 5; }));
  SAME(ints, std::generate_n(P, a, n - 1, [] { return 5; }));
  SAME(items, std::fill(P, a, end, Item(1, 2)));
  SAME(ints, std::fill_n(P, a, n, 7));
  SAME(items, std::copy(P, a, end, out));
  SAME(items, std::copy_n(P, a, n, out));
  SAME(items, std::move(P, a, end, out));
  SAME(ints, std::rotate_copy(P, a, a + n / 3, end, out));
  SAME(ints, std::reverse(P, a, end));
  SAME(ints, std::reverse_copy(P, a, end, out));
  SAME(items, std::swap_ranges(P, a, end, b));
  SAME(items, std::replace(P, a, end, Item(3, 0), Item(9, 9)));
  SAME(ints, std::replace_if(P, a, end, isOdd, 0));
  SAME(items, std::replace_copy(P, a, end, out, Item(3, 0), Item(9, 9)));
  SAME(ints, std::replace_copy_if(P, a, end, out, isOdd, 0));
  SAME(ints, std::adjacent_difference(P, a, end, out));
}

static void searches() {
  SAME(items, std::count(P, a, end, Item(3, 0)));
  SAME(ints, std::count_if(P, a, end, isOdd));
  SAME(ints, std::find(P, a, end, 17));
  SAME(ints, std::find_if(P, a, end, isRare));
  SAME(rising, std::find_if_not(P, a, end, isLow));
  SAME(ints, std::any_of(P, a, end, isRare));
  SAME(ints, std::none_of(P, a, end, isRare));
  SAME(rising, std::all_of(P, a, end, isLow));
  SAME(rising, std::is_partitioned(P, a, end, isLow));
  SAME(ints, std::adjacent_find(P, a, end));
  SAME(rising, std::is_sorted(P, a, end));
  SAME(rising, std::is_sorted_until(P, a, bEnd));
  SAME(twins, std::is_heap(P, a, end, std::greater<>()));
  SAME(twins, std::is_heap_until(P, a, bEnd, std::greater<>()));
  SAME(items, std::search(P, a, end, b, b + std::min(n, 3L)));
  SAME(items, std::search_n(P, a, end, 3, Item(3, 0)));
  SAME(items, std::find_end(P, a, end, b, b + std::min(n, 3L)));
  SAME(ints, std::find_first_of(P, a, end, b, b + std::min(n, 3L)));
  SAME(twins, std::mismatch(P, a, end, b));
  SAME(twins, std::mismatch(P, a, end, b, b + n / 2));
  SAME(twins, std::equal(P, a, end, b));
  SAME(twins, std::equal(P, a, end, out, out + n, std::equal_to<>()));
  SAME(twins, std::lexicographical_compare(P, a, end, b, bEnd));
  SAME(items, std::min_element(P, a, end));
  SAME(items, std::max_element(P, a, end));
  SAME(items, std::minmax_element(P, a, end));
}

/// A team's tile of these is larger than a GPU's group memory.
using Wide = std::array<long, 16>;
constexpr auto wide = [](unsigned long r, long i) {
  return Wide{long(r % 9), i};
};
constexpr auto addWide = [](Wide x, const Wide &y) {
  return x[0] += y[0], x[15] = x[1] += y[1], x;
};

static void sums() {
  SAME(wide, std::inclusive_scan(P, a, end, out, addWide, Wide()));
  SAME(halves, std::reduce(P, a, end));
  SAME(ints, std::reduce(P, a, end, 5, std::bit_xor<>()));
  SAME(halves, std::transform_reduce(P, a, end, b, 1.0));
  SAME(ints, std::transform_reduce(P, a, end, 4L, std::plus<>(), triple));
  SAME(ints, std::inclusive_scan(P, a, end, out));
  SAME(halves, std::exclusive_scan(P, a, end, a, 0.5));
  SAME(lines, std::inclusive_scan(P, a, end, out, compose, Line{3, 4}));
  SAME(ints,
       std::transform_inclusive_scan(P, a, end, a, std::plus<>(), triple));
  SAME(ints, std::transform_inclusive_scan(P, a, end, out, std::plus<>(),
                                           triple, 2L));
  SAME(ints, std::transform_exclusive_scan(P, a, end, out, 1L, std::plus<>(),
                                           triple));
}

/// What is left behind the new end is unspecified.
template <class It> static It clear(It from, It to) {
  std::fill(from, to, Item(0, 0));
  return from;
}

static void reorders() {
  SAME(items, std::copy_if(P, a, end, out, isLow));
  SAME(items, std::remove_copy_if(P, a, end, out, isLow));
  SAME(items, std::remove_copy(P, a, end, out, Item(3, 0)));
  SAME(items, std::unique_copy(P, a, end, out));
  SAME(items, std::partition_copy(P, a, end, out, rest, isLow));
  SAME(items, clear(std::remove_if(P, a, end, isLow), end));
  SAME(items, clear(std::remove(P, a, end, Item(3, 0)), end));
  SAME(items, clear(std::unique(P, a, end), end));
  SAME(items, std::stable_partition(P, a, end, isLow));
  SAME(rising, std::merge(P, a, end, b, bEnd, out));
  SAME(any<unsigned>, std::sort(P, a, end));
  SAME(any<long>, std::sort(P, a, end, std::greater<>()));
  SAME(any<short>, std::sort(P, a, end, std::less<short>()));
  SAME(any<char>, std::sort(P, a, end));
  SAME(reals<double>, std::stable_sort(P, a, end));
}

static void iterators() {
  SAME(ints, std::reduce(P, all.data(), all.data() + n));
  SAME(ints, std::copy(P, all.rbegin(), all.rbegin() + n, a));
  SAME(ints,
       std::sort(P, EveryOther{all.data(), 0}, EveryOther{all.data(), n}));
  SAME(ints, [&] {
    const auto indices = std::views::iota(0L, n);
    return std::transform(P, indices.begin(), indices.end(), data.out,
                          [&](long i) { return data.all[n - 1 - i] + i; });
  }());
  SAME(ints, [&] {
    // Only a copy of it can be called.
    const auto next = [](int i) mutable { return i + 1; };
    return std::transform(P, Counting{0}, Counting{int(n)}, data.out, next);
  }());
  SAME(ints, [&] {
    std::deque<int> queue(data.a, data.end);
    return std::transform(P, queue.begin(), queue.end(), data.out, triple);
  }());
  SAME(ints, [&] {
    std::array<int, 5> local = {5, 3, int(n), 1, 4};
    std::inclusive_scan(P, local.begin(), local.end(), local.begin());
    return local;
  }());
}

/// One call for each of the teams that all the others are made of.
static void teams() {
  SAME(ints, std::reduce(P, a, end, -2000,
                         [](int x, int y) { return std::max(x, y); }));
  SAME(lines, std::exclusive_scan(P, a, end, out, Line{3, 4}, compose));
  SAME(reals<float>, std::stable_sort(P, a, end, std::greater<float>()));
  SAME(items, std::stable_sort(P, a, end));
  LIKE(items, std::partition(P, a, end, isLow),
       std::stable_partition(P, a, end, isLow));
}

#ifndef GROUPS
#define GROUPS elementwise, searches, sums, reorders, iterators, teams
#endif

int main(int, char **argv) {
  for (void (*run)() : {GROUPS})
    for (long size : {0L, 1L, 2L, 777L, 3840L, std::atol(argv[1])})
      n = size, run();
}
