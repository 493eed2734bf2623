// The algorithms that select elements or put them in order. All are stable.
#ifndef GFX_PAR_REORDER_H
#define GFX_PAR_REORDER_H

#include <gfx_par/searches.h>
#include <gfx_par/sort.h>

namespace std {
inline namespace __gfx_par {
namespace __device {

/// Copies the element at one index to the place at another.
template <class _It, class _Out> auto __copier(_It __first, _Out __out) {
  return [=](long __i, long __k) {
    *__device::__after(__out, __k) = *__device::__after(__first, __i);
  };
}

template <class _It, class _Test> auto __by_index(_It __first, _Test &__test) {
  return [=, &__test](long __i) {
    return bool(__test(*__device::__after(__first, __i)));
  };
}

template <class _It, class _Same>
auto __starts_run(_It __first, _Same &__same) {
  return [=, &__same](long __i) {
    return __i <= 0 || !__same(*__device::__after(__first, __i - 1),
                               *__device::__after(__first, __i));
  };
}

template <class _It, class _Out, class _Test>
_Out copy_if(_It __first, _It __last, _Out __out, _Test __test) {
  return __device::__after(
      __out, __device::__select(
                 __last - __first, __device::__by_index(__first, __test),
                 __device::__copier(__first, __out), [](long, long) {}));
}

template <class _It, class _Out, class _Test>
_Out remove_copy_if(_It __first, _It __last, _Out __out, _Test __test) {
  return __device::copy_if(__first, __last, __out, __device::__not(__test));
}

template <class _It, class _Out, class _Tp>
_Out remove_copy(_It __first, _It __last, _Out __out, const _Tp &__value) {
  return __device::remove_copy_if(__first, __last, __out,
                                  __device::__equal_to(__value));
}

template <class _It, class _Out, class _Same = equal_to<>>
_Out unique_copy(_It __first, _It __last, _Out __out, _Same __same = {}) {
  return __device::__after(
      __out, __device::__select(
                 __last - __first, __device::__starts_run(__first, __same),
                 __device::__copier(__first, __out), [](long, long) {}));
}

template <class _It, class _Out, class _Rest, class _Test>
pair<_Out, _Rest> partition_copy(_It __first, _It __last, _Out __out,
                                 _Rest __rest, _Test __test) {
  const long __n = __last - __first;
  const long __kept = __device::__select(
      __n, __device::__by_index(__first, __test),
      __device::__copier(__first, __out), __device::__copier(__first, __rest));
  return {__device::__after(__out, __kept),
          __device::__after(__rest, __n - __kept)};
}

template <class _It, class _Test>
__if_plain<__value_t<_It>, _It> remove_if(_It __first, _It __last,
                                          _Test __test) {
  auto __stays = __device::__not(__test);
  return __device::__compact<false>(__first, __last - __first,
                                    __device::__by_index(__first, __stays));
}

template <class _It, class _Tp>
__if_plain<__value_t<_It>, _It> remove(_It __first, _It __last,
                                       const _Tp &__value) {
  return __device::remove_if(__first, __last, __device::__equal_to(__value));
}

template <class _It, class _Same = equal_to<>>
__if_plain<__value_t<_It>, _It> unique(_It __first, _It __last,
                                       _Same __same = {}) {
  return __device::__compact<false>(__first, __last - __first,
                                    __device::__starts_run(__first, __same));
}

template <class _It, class _Test>
__if_plain<__value_t<_It>, _It> stable_partition(_It __first, _It __last,
                                                 _Test __test) {
  return __device::__compact<true>(__first, __last - __first,
                                   __device::__by_index(__first, __test));
}

template <class _It, class _Test>
__if_plain<__value_t<_It>, _It> partition(_It __first, _It __last,
                                          _Test __test) {
  return __device::stable_partition(__first, __last, __test);
}

template <class _It, class _Less = less<>>
__if_plain<__value_t<_It>, void> stable_sort(_It __first, _It __last,
                                             _Less __less = {}) {
  __device::__sort(__first, __last - __first, __less);
}

template <class _It, class _Less = less<>>
__if_plain<__value_t<_It>, void> sort(_It __first, _It __last,
                                      _Less __less = {}) {
  __device::__sort(__first, __last - __first, __less);
}

/// Several iterations compare each element, so to move it must not change it.
template <class _It, class _Other, class _Out, class _Less = less<>>
__if_plain<__value_t<_It>, __if_plain<__value_t<_Other>, _Out>>
merge(_It __first, _It __last, _Other __begin, _Other __end, _Out __out,
      _Less __less = {}) {
  const long __n = __last - __first, __m = __end - __begin;
  __device::__for_all(
      __divide_up(__n + __m, __merge_run), [=, &__less](long __r) {
        __device::__merge_part(
            [=](long __i) {
              return __device::__after(__first, __within(__i, __n));
            },
            __n,
            [=](long __i) {
              return __device::__after(__begin, __within(__i, __m));
            },
            __m, __r * __merge_run, __less,
            [=](long __k, auto __place) {
              *__device::__after(__out, __k) = *__place;
            });
      });
  return __device::__after(__out, __n + __m);
}

} // namespace __device
} // namespace __gfx_par
} // namespace std

#endif
