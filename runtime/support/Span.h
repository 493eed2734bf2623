// Arithmetic on spans of host addresses, and on sets of them.
#pragma once

#include "gfx/abi.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>
#include <vector>

namespace gfx {

using Span = GfxSpan;

inline constexpr Span AllMemory = {0, UINT64_MAX};
inline constexpr uint64_t PageSize = 4096;

inline uint64_t addressOf(const void *Pointer) {
  return reinterpret_cast<uint64_t>(Pointer);
}
inline void *pointerTo(uint64_t Address) {
  return reinterpret_cast<void *>(Address);
}

inline Span spanOf(const void *Start, uint64_t Size) {
  return {addressOf(Start), addressOf(Start) + Size};
}

inline bool isEmpty(Span S) { return S.Begin >= S.End; }
inline uint64_t sizeOf(Span S) { return isEmpty(S) ? 0 : S.End - S.Begin; }
inline bool same(Span A, Span B) {
  return A.Begin == B.Begin && A.End == B.End;
}
inline Span intersect(Span A, Span B) {
  return {std::max(A.Begin, B.Begin), std::min(A.End, B.End)};
}
inline bool overlap(Span A, Span B) { return !isEmpty(intersect(A, B)); }
inline bool contains(Span S, uint64_t Address) {
  return S.Begin <= Address && Address < S.End;
}
inline bool covers(Span Outer, Span Inner) {
  return isEmpty(Inner) ||
         (Outer.Begin <= Inner.Begin && Inner.End <= Outer.End);
}

/// The smallest span that covers both.
inline Span hull(Span A, Span B) {
  if (isEmpty(A) || isEmpty(B))
    return isEmpty(A) ? B : A;
  return {std::min(A.Begin, B.Begin), std::max(A.End, B.End)};
}

inline Span roundOutward(Span S, uint64_t Unit) {
  return {roundDown(S.Begin, Unit), roundUp(S.End, Unit)};
}

/// A set of addresses, as sorted spans that neither overlap nor touch.
class SpanSet {
public:
  bool empty() const { return Spans.empty(); }
  auto begin() const { return Spans.begin(); }
  auto end() const { return Spans.end(); }
  void add(Span S);
  void remove(Span S);

  /// The first run of addresses in Window that are in the set. May be empty.
  Span firstIn(Span Window) const;
  /// The first run of addresses in Window that are not. May be empty.
  Span firstGapIn(Span Window) const;

  template <typename Fn> void forEachGapIn(Span Window, Fn Visit) const {
    for (Span Gap = firstGapIn(Window); !isEmpty(Gap);
         Gap = firstGapIn({Gap.End, Window.End}))
      Visit(Gap);
  }

private:
  std::vector<Span> Spans;
};

} // namespace gfx
