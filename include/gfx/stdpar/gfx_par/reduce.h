// Reductions, whose terms may be combined in any order.
#ifndef GFX_PAR_REDUCE_H
#define GFX_PAR_REDUCE_H

#include <functional>
#include <gfx_par/loops.h>

namespace std {
inline namespace __gfx_par {
namespace __device {

template <class _Op, class _Tp, template <class> class... _Known>
constexpr bool __is_one_of =
    ((is_same_v<_Op, _Known<_Tp>> || is_same_v<_Op, _Known<void>>) || ...);

/// Whether it is an operator that the compiler knows as a reduction's.
template <class _Op, class _Tp>
constexpr bool __is_arithmetic_on =
    is_arithmetic_v<_Tp> && !is_same_v<_Tp, bool> && sizeof(_Tp) <= 8 &&
    __is_one_of<_Op, _Tp, plus, multiplies, bit_and, bit_or, bit_xor>;

template <class _Tp> struct __load_from {
  const _Tp &operator()(long __i) const { return __data[__i]; }
  const _Tp *__data;
};

/// Leaves the total of each \p __chunk terms in \p __totals.
template <class _Tp, class _Op, class _Term>
void __reduce_chunks(long __n, long __chunk, _Tp *__totals, _Op &__op,
                     _Term __term) {
  __device::__for_teams<__room<_Tp, __team_size>>(
      __divide_up(__n, __chunk),
      [=, &__op](long __team, int __t, auto &__part) mutable {
        const long __begin = __team * __chunk;
        const long __length = std::min(__chunk, __n - __begin);
        if (__t < __length) {
          __room<_Tp, 1> __own;
          __device::__put(__own[0], __term(__begin + __t));
          const long __rounds = (__length - __t - 1) / __team_size;
          _Pragma("unroll 8") for (long __k = 1; __k <= __rounds; ++__k)
              __device::__put(__own[0],
                              _Tp(__op(__own[0], __term(__begin + __t +
                                                        __k * __team_size))));
          __device::__put(__part[__t], __own[0]);
        }
        for (int __half = __team_size / 2; __half > 0; __half /= 2) {
          __barrier();
          if (__t < __half && __t + __half < __length)
            __device::__put(__part[__t],
                            _Tp(__op(__part[__t], __part[__t + __half])));
        }
        if (__t == 0)
          __device::__put(__totals[__team], __part[0]);
      });
}

/// For any operator, and at least one term.
template <class _Tp, class _Op, class _Term>
_Tp __reduce_by_teams(long __n, _Op &__op, _Term __term) {
  // A chunk stays in a CPU's cache, and a GPU gets a thousand teams if it can.
  constexpr long __most_rounds = 16, __enough_teams = 1024;
  constexpr long __largest = __most_rounds * __team_size;
  const long __chunk =
      __team_size *
      std::clamp(__n / (__team_size * __enough_teams), 1L, __most_rounds);
  const long __teams = __divide_up(__n, __chunk);
  __room<_Tp, 1> __total;
  const __buffer<_Tp> __totals(__teams + __divide_up(__teams, __largest));
  _Tp *__from = __totals.__data, *__to = __from + __teams;
  __device::__reduce_chunks(__n, __chunk, __teams == 1 ? &__total[0] : __from,
                            __op, __term);
  for (long __left = __teams; __left > 1; std::swap(__from, __to)) {
    __device::__reduce_chunks(__left, __largest,
                              __left <= __largest ? &__total[0] : __to, __op,
                              __load_from<_Tp>{__from});
    __left = __divide_up(__left, __largest);
  }
  return __total[0];
}

template <class _Tp, class _Op, class _Term>
_Tp __reduce_by_loop(long __n, _Tp __total, _Term __term) noexcept {
  __GFX_FOR(__i, __n) __total = _Op()(__total, _Tp(__term(__i)));
  return __total;
}

template <class _Tp, class _Op, class _Term>
_Tp __reduce(long __n, _Tp __init, _Op &__op, _Term __term) {
  using _Up = decay_t<decltype(__term(0L))>;
  // To convert a term first must not change the sum.
  if constexpr (__is_arithmetic_on<_Op, _Tp> &&
                (is_integral_v<_Up> ||
                 (is_floating_point_v<_Up> && is_floating_point_v<_Tp>)))
    return __device::__reduce_by_loop<_Tp, _Op>(__n, __init, __term);
  else
    return __n <= 0
               ? __init
               : _Tp(__op(__init,
                          __device::__reduce_by_teams<_Tp>(__n, __op, __term)));
}

template <class _Test> long __count(long __n, _Test __test) {
  return __device::__reduce_by_loop<long, plus<>>(
      __n, 0, [=](long __i) mutable { return bool(__test(__i)); });
}

/// The first index that passes, or else \p __n.
template <class _Test> long __find(const long __n, _Test __test) noexcept {
  long __first = __n;
  __GFX_FOR(__i, __n) {
    const long __found = __test(__i) ? __i : __n;
    __first = __found < __first ? __found : __first;
  }
  return __first;
}

/// The index of the first element than which none is less.
template <class _Less> long __find_least(long __n, _Less __less) {
  auto __better = [=](long __i, long __j) mutable {
    const long __early = __within(std::min(__i, __j), __n),
               __late = __within(std::max(__i, __j), __n);
    return __less(__late, __early) ? __late : __early;
  };
  return __n <= 0 ? 0
                  : __device::__reduce_by_teams<long>(
                        __n, __better, [](long __i) { return __i; });
}

} // namespace __device
} // namespace __gfx_par
} // namespace std

#endif
