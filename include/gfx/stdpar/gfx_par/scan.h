// Scans, whose operator is only associative, and the selections built on them.
//
// Each team takes a chunk, a tile at a time. One launch finds the chunks'
// totals, a second scans those, and a third scans each chunk from its start.
#ifndef GFX_PAR_SCAN_H
#define GFX_PAR_SCAN_H

#include <gfx_par/reduce.h>

namespace std {
inline namespace __gfx_par {
namespace __device {

template <class _Tp> using __thread_sums = __room<_Tp, 2 * __team_size>;

/// Scans the first \p __count of \p __sums in place, a thread for each. It
/// begins and ends with a barrier.
template <class _Tp, class _Op>
void __scan_threads(__thread_sums<_Tp> &__sums, int __count, int __t,
                    _Op &__op) {
  static_assert(__team_size == 4 * 4 * 4 * 4);
  auto __step = [&](int __from, int __to, int __distance) {
    __barrier();
    if (__t >= __count)
      return;
    __room<_Tp, 1> __sum;
    __device::__put(__sum[0], __sums[__from + __t]);
    for (int __k = 1; __k < 4; ++__k)
      if (__t >= __k * __distance)
        __device::__put(
            __sum[0],
            _Tp(__op(__sums[__from + __t - __k * __distance], __sum[0])));
    __device::__put(__sums[__to + __t], __sum[0]);
  };
  __step(0, __team_size, 1);
  __step(__team_size, 0, 4);
  __step(0, __team_size, 16);
  __step(__team_size, 0, 64);
  __barrier();
}

template <class _Tp> struct __scan_tile {
  /// The neighbours that one thread takes. An odd number keeps the threads to
  /// different banks of their memory.
  static constexpr int __run = sizeof(_Tp) <= 4    ? 15
                               : sizeof(_Tp) <= 8  ? 7
                               : sizeof(_Tp) <= 24 ? 3
                                                   : 1;
  static constexpr int __size = __run * __team_size;

  __room<_Tp, __size> __items;
  __thread_sums<_Tp> __sums;
  /// The total of all before the tile.
  __room<_Tp, 1> __carry;
};

/// Calls __f(place, i) for each of a thread's elements in the tile at \p
/// __base. Without tests between them, a whole tile's loads are under way at
/// once.
template <int _Run, class _Fn>
void __for_column(long __base, long __end, int __t, _Fn __f) {
  if (__base + _Run * __team_size <= __end) {
    __GFX_UNROLLED(__k, _Run) {
      __f(__k * __team_size, __base + __t + __k * __team_size);
    }
  } else {
    _Pragma("nounroll") for (int __k = 0; __k < _Run; ++__k) {
      if (const long __i = __base + __t + __k * __team_size; __i < __end)
        __f(__k * __team_size, __i);
    }
  }
}

/// Scans a team's chunk. Calls __store(i, total) with the total up to i, or
/// \p _Exclusive up to the one before, and leaves that of all in the carry.
template <bool _Exclusive, class _Tp, class _Op, class _Term, class _Store>
void __scan_chunk(__scan_tile<_Tp> &__tile, int __t, long __begin, long __end,
                  bool __has_carry, _Op &__op, _Term &__term, _Store &__store) {
  constexpr int __run = __scan_tile<_Tp>::__run,
                __size = __scan_tile<_Tp>::__size;
  // From these, a place is at a constant distance, and so takes no register.
  _Tp *const __column = __tile.__items.__items + __t,
             *const __row = __tile.__items.__items + __t * __run;
  const long __tiles = __divide_up(__end - __begin, __size);
  for (long __round = 0; __round < __tiles; ++__round) {
    const long __base = __begin + __round * __size;
    const int __length = int(std::min<long>(__size, __end - __base));
    __device::__for_column<__run>(
        __base, __end, __t, [&](int __place, long __i) {
          __device::__put(__column[__place], __term(__i));
        });
    __barrier();

    if (const int __left = __length - __t * __run; __left > 0) {
      __room<_Tp, 1> __sum;
      __device::__put(__sum[0], __row[0]);
      if (__t == 0 && (__has_carry || __round != 0)) {
        __device::__put(__sum[0], _Tp(__op(__tile.__carry[0], __sum[0])));
        __device::__put(__row[0], __sum[0]);
      }
      __GFX_UNROLLED(__k, __run) {
        if (__k > 0 && __k < __left) {
          __device::__put(__sum[0], _Tp(__op(__sum[0], __row[__k])));
          __device::__put(__row[__k], __sum[0]);
        }
      }
      __device::__put(__tile.__sums[__t], __sum[0]);
    }
    const int __runs = (__length + __run - 1) / __run;
    __device::__scan_threads(__tile.__sums, __runs, __t, __op);

    __device::__for_column<__run>(
        __base, __end, __t, [&](int __place, long __i) {
          const int __last = __place + __t - _Exclusive;
          __store(__i,
                  __last < 0 ? __tile.__carry[0]
                  : __last < __run
                      ? __column[__place - _Exclusive]
                      : _Tp(__op(__tile.__sums[unsigned(__last) / __run - 1],
                                 __column[__place - _Exclusive])));
        });
    __barrier();
    if (__t == 0)
      __device::__put(__tile.__carry[0], __tile.__sums[__runs - 1]);
  }
}

/// Scans each of \p __rows rows of \p __length values in place.
template <class _Tp, class _Op>
void __scan_rows(_Tp *__data, long __rows, long __length, _Op &__op) {
  __device::__for_teams<__scan_tile<_Tp>>(
      __rows, [=, &__op](long __row, int __t, auto &__tile) {
        __load_from<_Tp> __term = {__data};
        auto __store = [=](long __i, const _Tp &__total) {
          __device::__put(__data[__i], __total);
        };
        __device::__scan_chunk<false>(__tile, __t, __row * __length,
                                      (__row + 1) * __length, false, __op,
                                      __term, __store);
      });
}

/// Leaves the total of each chunk in \p __totals, with its terms in order.
template <class _Tp, class _Op, class _Term>
void __fold_chunks(long __n, long __chunk, _Tp *__totals, _Op &__op,
                   _Term __term) {
  if constexpr (__is_arithmetic_on<_Op, _Tp>)
    __device::__reduce_chunks(__n, __chunk, __totals, __op, __term);
  else
    __device::__for_teams<__scan_tile<_Tp>>(
        __divide_up(__n, __chunk),
        [=, &__op](long __team, int __t, auto &__tile) mutable {
          auto __ignore = [](long, const _Tp &) {};
          __device::__scan_chunk<false>(__tile, __t, __team * __chunk,
                                        std::min(__n, (__team + 1) * __chunk),
                                        false, __op, __term, __ignore);
          if (__t == 0)
            __device::__put(__totals[__team], __tile.__carry[0]);
        });
}

/// A multiple of \p __tile that gives a GPU enough teams, whose totals still
/// fit in about one tile.
inline long __chunk_for(long __n, long __tile) {
  constexpr long __most_teams = 3840;
  return __tile * __divide_up(__n, __tile * __most_teams);
}

/// \p __init is null if there is none. A term may be worked out twice, and
/// \p __store may overwrite what its own came from.
template <bool _Exclusive, class _Tp, class _Op, class _Term, class _Store>
void __scan(long __n, const _Tp *__init, _Op &__op, _Term __term,
            _Store __store) {
  if (__n <= 0)
    return;
  const long __chunk = __chunk_for(__n, __scan_tile<_Tp>::__size);
  const long __teams = __divide_up(__n, __chunk);
  const __buffer<_Tp> __held(__teams);
  _Tp *const __totals = __held.__data;
  if (__teams > 1) {
    __device::__fold_chunks((__teams - 1) * __chunk, __chunk, __totals, __op,
                            __term);
    __device::__scan_rows(__totals, 1, __teams - 1, __op);
  }
  const bool __has_init = __init;
  __room<_Tp, 1> __start;
  __builtin_memset((void *)&__start, 0, sizeof __start);
  if (__has_init)
    __device::__put(__start[0], *__init);
  __device::__for_teams<__scan_tile<_Tp>>(__teams, [=, &__op, &__start](
                                                       long __team, int __t,
                                                       auto &__tile) mutable {
    if (__t == 0)
      __device::__put(__tile.__carry[0],
                      __team == 0  ? __start[0]
                      : __has_init ? _Tp(__op(__start[0], __totals[__team - 1]))
                                   : __totals[__team - 1]);
    __device::__scan_chunk<_Exclusive>(
        __tile, __t, __team * __chunk, std::min(__n, (__team + 1) * __chunk),
        __has_init || __team != 0, __op, __term, __store);
  });
}

/// Tests each index once. Then calls __keep(i, k) for the one that is number k
/// among those that pass, and __drop(i, k) likewise for the others. Returns how
/// many have passed.
template <class _Test, class _Keep, class _Drop>
long __select(long __n, _Test __test, _Keep __keep, _Drop __drop) {
  if (__n <= 0)
    return 0;
  const __buffer<bool> __held(__n);
  bool *const __passes = __held.__data;
  const long __kept = __device::__count(
      __n, [=](long __i) mutable { return __passes[__i] = bool(__test(__i)); });
  const long __none = 0;
  plus<> __add;
  __device::__scan<true>(
      __n, &__none, __add, [=](long __i) { return long(__passes[__i]); },
      [=](long __i, long __before) mutable {
        // These tests never fail. They bound what the loop may write.
        if (__passes[__i] && __before >= 0 && __before < __kept)
          __keep(__i, __before);
        if (const long __k = __i - __before;
            !__passes[__i] && __k >= 0 && __k < __n - __kept)
          __drop(__i, __k);
      });
  return __kept;
}

/// Moves the elements that pass to the front, in order. With \p _KeepsRest the
/// others follow them, also in order.
template <bool _KeepsRest, class _It, class _Test>
_It __compact(_It __first, long __n, _Test __test) {
  const __buffer<__value_t<_It>> __held(__n);
  const auto __copy = __held.__data;
  const long __kept = __device::__select(
      __n, __test,
      [=](long __i, long __k) {
        __device::__put(__copy[__k], *__device::__after(__first, __i));
      },
      [=](long __i, long __k) {
        if (_KeepsRest)
          __device::__put(__copy[__n - 1 - __k],
                          *__device::__after(__first, __i));
      });
  __device::__for_all(_KeepsRest ? __n : __kept, [=](long __i) {
    *__device::__after(__first, __i) =
        std::move(__copy[!_KeepsRest || __i < __kept
                             ? __i
                             : __within(__n - 1 - (__i - __kept), __n)]);
  });
  return __device::__after(__first, __kept);
}

} // namespace __device
} // namespace __gfx_par
} // namespace std

#endif
