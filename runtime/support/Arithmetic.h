// Unsigned arithmetic that saturates or rounds.
#pragma once

#include <algorithm>
#include <cstdint>

namespace gfx {

inline uint64_t saturatingSum(uint64_t A, uint64_t B) {
  return A + std::min(B, UINT64_MAX - A);
}

inline uint64_t saturatingProduct(uint64_t A, uint64_t B) {
  uint64_t Product = 0;
  return __builtin_mul_overflow(A, B, &Product) ? UINT64_MAX : Product;
}

/// For a positive A.
inline uint64_t divideRoundingUp(uint64_t A, uint64_t B) {
  return (A - 1) / B + 1;
}

inline uint64_t roundDown(uint64_t Number, uint64_t Unit) {
  return Number / Unit * Unit;
}

inline uint64_t roundUp(uint64_t Number, uint64_t Unit) {
  return roundDown(Number + Unit - 1, Unit);
}

} // namespace gfx
