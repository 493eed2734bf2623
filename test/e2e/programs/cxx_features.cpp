// The parts of C++ and its library that make sense on a GPU.
// E2E: -D_GLIBCXX_ASSERTIONS
#include "check.h"
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <complex>
#include <numeric>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

constexpr int N = 40;

template <typename T> struct Vector {
  T x, y, z;
  Vector operator+(Vector other) const {
    return {x + other.x, y + other.y, z + other.z};
  }
  T dot(const Vector &other) const {
    return x * other.x + y * other.y + z * other.z;
  }
};

struct CountsExit {
  long &exits;
  ~CountsExit() { ++exits; }
};

static std::optional<int> half(int n) {
  return n % 2 ? std::nullopt : std::optional(n / 2);
}

template <typename F> static auto twice(F f, int n) { return f(f(n)); }

static void useLibrary(std::array<long, 12> &out, int value, int i) {
  CountsExit guard{out[0]};
  std::array<int, 6> digits;
  std::iota(digits.begin(), digits.end(), value);
  for (int &digit : digits)
    digit = digit * digit % 23;
  std::swap(digits[i % 6], digits[0]);
  out[1] = *std::max_element(digits.begin(), digits.end());
  std::sort(digits.begin(), digits.end());
  out[2] = digits[i % 6];
  std::reverse(digits.begin(), digits.end());
  out[3] = std::accumulate(digits.begin(), digits.begin() + 3, 0);
  out[4] = std::clamp(value, -20, 20) + std::min({value, i, 7});
  auto [low, high] = std::minmax(value, i);
  out[5] = std::pair(low, i) < std::pair(high, 3) ? low : high;
  out[6] = half(value).value_or(-1) + std::get<1>(std::tuple(1.0f, i));
  out[7] = twice([&](auto n) { return n * value + i; }, 3);
  out[8] = std::popcount(std::bit_cast<unsigned>(value * 0.5f)) +
           std::gcd(value, 12);
  constexpr static std::string_view words[] = {"one", "three", "eleven"};
  out[9] = words[i % 3].size() + words[i % 3].back();
  Vector<float> v{float(value), 2, float(i)};
  out[10] = long((v + v).dot(v));
}

template <typename T>
static void useComplex(std::array<std::complex<T>, 10> &out, int value, int i) {
  std::complex<T> z(T(value) / 64, T(i + 1) / 16), w(T(0.5), T(i) / 32);
  out = {z * w,
         z / w,
         {std::abs(z), std::arg(z)},
         std::conj(z) + std::norm(w),
         std::exp(z),
         std::log(z),
         std::sqrt(z),
         std::pow(z, w) + std::pow(z, 3),
         std::sin(z) + std::cos(w),
         std::polar(T(2), z.real())};
}

template <typename T>
static void check(const std::array<std::complex<T>, 10> &actual, int value,
                  int i, double tolerance) {
  std::array<std::complex<T>, 10> expected;
  useComplex(expected, value, i);
  for (int k = 0; k < 10; k++)
    expect_near("error", std::abs(actual[k] - expected[k]), 0, tolerance);
}

static int values[N];
static std::array<long, 12> results[N];
static std::array<std::complex<float>, 10> singles[N];
static std::array<std::complex<double>, 10> doubles[N];

int main() {
  FILL(values, N);
  std::atomic<long> total = 0;
  std::atomic<float> weight = 0;
  int largest = -1000;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    useLibrary(results[i], values[i], i);
    useComplex(singles[i], values[i], i);
    useComplex(doubles[i], values[i], i);
    total += values[i];
    weight.fetch_add(0.5f * i, std::memory_order_relaxed);
    std::atomic_ref<int> best(largest);
    int seen = best.load();
    while (seen < values[i] && !best.compare_exchange_weak(seen, values[i])) {
    }
  }
  SHOW(results);
  printf("%ld %g %d\n", total.load(), weight.load(), largest);
  for (int i = 0; i < N; i++) {
    check(singles[i], values[i], i, 1e-4);
    check(doubles[i], values[i], i, 1e-12);
  }
}
