// Stable sorts and merges, for any order.
#ifndef GFX_PAR_SORT_H
#define GFX_PAR_SORT_H

#include <gfx_par/radix_sort.h>

namespace std {
inline namespace __gfx_par {
namespace __device {

/// The elements that one iteration of a merge writes.
constexpr long __merge_run = 8;

/// Calls __emit(k, iterator) for that many places of the merge of two sorted
/// ranges, from \p __begin. A search finds how far each range has come by then.
template <class _Left, class _Right, class _Less, class _Emit>
void __merge_part(_Left __left, long __n, _Right __right, long __m,
                  long __begin, _Less &__less, _Emit __emit) {
  long __i = std::max(__begin - __m, 0L);
  for (long __high = std::min(__begin, __n); __i < __high;) {
    const long __middle = (__i + __high) / 2;
    if (__less(*__right(__begin - 1 - __middle), *__left(__middle)))
      __high = __middle;
    else
      __i = __middle + 1;
  }
  for (long __k = __begin; __k < __begin + __merge_run && __k < __n + __m;
       ++__k)
    if (const long __j = __k - __i;
        __i == __n || (__j < __m && __less(*__right(__j), *__left(__i))))
      __emit(__k, __right(__j));
    else
      __emit(__k, __left(__i++));
}

template <class _It, class _Less>
void __merge_sort(_It __first, long __n, _Less &__less) {
  using _Tp = __value_t<_It>;
  const __buffer<_Tp> __one(__n), __other(__n);
  _Tp *__from = __one.__data, *__to = __other.__data;
  const long __runs = __divide_up(__n, __merge_run);
  __device::__for_all(__runs, [=, &__less](long __r) {
    const long __begin = __r * __merge_run;
    __room<_Tp, __merge_run> __own;
    for (int __k = 0; __k < __merge_run && __begin + __k < __n; ++__k) {
      _Tp __new(*__device::__after(__first, __begin + __k));
      int __place = __k;
      for (; __place > 0 && __less(__new, __own[__place - 1]); --__place)
        __device::__put(__own[__place], __own[__place - 1]);
      __device::__put(__own[__place], __new);
    }
    for (int __k = 0; __k < __merge_run && __begin + __k < __n; ++__k)
      __device::__put(__from[__begin + __k], __own[__k]);
  });
  for (long __width = __merge_run; __width < __n;
       __width *= 2, std::swap(__from, __to))
    __device::__for_all(__runs, [=, &__less](long __r) {
      const long __begin = __r * __merge_run, __pair = __begin & -(2 * __width);
      const long __middle = std::min(__pair + __width, __n);
      auto __starting = [=](long __base) {
        return [=](long __i) { return __from + __within(__base + __i, __n); };
      };
      __device::__merge_part(
          __starting(__pair), __middle - __pair, __starting(__middle),
          std::min(__width, __n - __middle), __begin - __pair, __less,
          [=](long __k, _Tp *__element) {
            __device::__put(__to[__within(__pair + __k, __n)], *__element);
          });
    });
  __device::__for_all(__n, [=](long __i) {
    *__device::__after(__first, __i) = std::move(__from[__i]);
  });
}

template <class _It> constexpr bool __is_contiguous = is_pointer_v<_It>;
template <class _Tp, class _Container>
constexpr bool
    __is_contiguous<__gnu_cxx::__normal_iterator<_Tp *, _Container>> = true;

template <class _It, class _Less>
void __sort(_It __first, long __n, _Less &__less) {
  using _Tp = __value_t<_It>;
  if (__n < 2)
    return;
  if constexpr (__is_contiguous<_It> && is_arithmetic_v<_Tp> &&
                sizeof(_Tp) >= 2 && sizeof(_Tp) <= 8 &&
                __is_one_of<_Less, _Tp, less, greater>) {
    constexpr bool __descends = __is_one_of<_Less, _Tp, greater>;
    if (__n <= __most_radix_keys)
      return __device::__radix_sort<__descends>(&*__first, __n);
    const _It __middle = __first + __n / 2;
    __device::__sort(__first, __n / 2, __less);
    __device::__sort(__middle, __n - __n / 2, __less);
    const __buffer<_Tp> __merged(__n);
    std::merge(__first, __middle, __middle, __first + __n, __merged.__data,
               __less);
    std::copy_n(__merged.__data, __n, __first);
  } else {
    __device::__merge_sort(__first, __n, __less);
  }
}

} // namespace __device
} // namespace __gfx_par
} // namespace std

#endif
