// The algorithms that count, search and compare. Each tests every element.
#ifndef GFX_PAR_SEARCHES_H
#define GFX_PAR_SEARCHES_H

#include <gfx_par/elementwise.h>
#include <gfx_par/reduce.h>

namespace std {
inline namespace __gfx_par {
namespace __device {

template <class _It, class _Test>
typename iterator_traits<_It>::difference_type count_if(_It __first, _It __last,
                                                        _Test __test) {
  return __device::__count(__last - __first, [=, &__test](long __i) {
    return bool(__test(*__device::__after(__first, __i)));
  });
}

template <class _It, class _Tp>
typename iterator_traits<_It>::difference_type count(_It __first, _It __last,
                                                     const _Tp &__value) {
  return __device::count_if(__first, __last, __device::__equal_to(__value));
}

template <class _It, class _Test>
_It find_if(_It __first, _It __last, _Test __test) {
  return __device::__after(
      __first, __device::__find(__last - __first, [=, &__test](long __i) {
        return bool(__test(*__device::__after(__first, __i)));
      }));
}

template <class _Test> auto __not(_Test &__test) {
  return [&](auto &&__element) { return !bool(__test(__element)); };
}

template <class _It, class _Test>
_It find_if_not(_It __first, _It __last, _Test __test) {
  return __device::find_if(__first, __last, __device::__not(__test));
}

template <class _It, class _Tp>
_It find(_It __first, _It __last, const _Tp &__value) {
  return __device::find_if(__first, __last, __device::__equal_to(__value));
}

template <class _It, class _Test>
bool none_of(_It __first, _It __last, _Test __test) {
  return __device::find_if(__first, __last, __test) == __last;
}

template <class _It, class _Test>
bool any_of(_It __first, _It __last, _Test __test) {
  return !__device::none_of(__first, __last, __test);
}

template <class _It, class _Test>
bool all_of(_It __first, _It __last, _Test __test) {
  return __device::find_if_not(__first, __last, __test) == __last;
}

template <class _It, class _Test>
bool is_partitioned(_It __first, _It __last, _Test __test) {
  return __device::none_of(__device::find_if_not(__first, __last, __test),
                           __last, __test);
}

/// The first place from which \p __length elements pass, or else the end.
template <class _It, class _Test>
_It __find_run(_It __first, _It __last, long __length, _Test __test) {
  const long __places = __last - __first - __length + 1;
  if (__length <= 0 || __places <= 0)
    return __length <= 0 ? __first : __last;
  const long __found = __device::__find(__places, [=](long __i) mutable {
    for (long __k = 0; __k < __length; ++__k)
      if (!__test(__i, __k))
        return false;
    return true;
  });
  return __found == __places ? __last : __device::__after(__first, __found);
}

template <class _It, class _Same = equal_to<>>
_It adjacent_find(_It __first, _It __last, _Same __same = {}) {
  const long __pairs = std::max<long>(__last - __first - 1, 0);
  const long __found = __device::__find(__pairs, [=, &__same](long __i) {
    return bool(__same(*__device::__after(__first, __i),
                       *__device::__after(__first, __i + 1)));
  });
  return __found == __pairs ? __last : __device::__after(__first, __found);
}

template <class _It, class _Less = less<>>
_It is_sorted_until(_It __first, _It __last, _Less __less = {}) {
  const _It __found =
      __device::adjacent_find(__first, __last, [&](auto &&__a, auto &&__b) {
        return bool(__less(__b, __a));
      });
  return __found == __last ? __last : __device::__after(__found, 1);
}

template <class _It, class _Less = less<>>
bool is_sorted(_It __first, _It __last, _Less __less = {}) {
  return __device::is_sorted_until(__first, __last, __less) == __last;
}

template <class _It, class _Less = less<>>
_It is_heap_until(_It __first, _It __last, _Less __less = {}) {
  return __device::__after(
      __first, __device::__find(__last - __first, [=, &__less](long __i) {
        return __i > 0 && __less(*__device::__after(__first, (__i - 1) / 2),
                                 *__device::__after(__first, __i));
      }));
}

template <class _It, class _Less = less<>>
bool is_heap(_It __first, _It __last, _Less __less = {}) {
  return __device::is_heap_until(__first, __last, __less) == __last;
}

template <class _It, class _Other, class _Same = equal_to<>>
_It search(_It __first, _It __last, _Other __begin, _Other __end,
           _Same __same = {}) {
  return __device::__find_run(
      __first, __last, __end - __begin, [=, &__same](long __i, long __k) {
        return bool(__same(*__device::__after(__first, __i + __k),
                           *__device::__after(__begin, __k)));
      });
}

template <class _It, class _Size, class _Tp, class _Same = equal_to<>>
_It search_n(_It __first, _It __last, _Size __count, const _Tp &__value,
             _Same __same = {}) {
  return __device::__find_run(
      __first, __last, long(__count),
      [=, &__same, &__value](long __i, long __k) {
        return bool(__same(*__device::__after(__first, __i + __k), __value));
      });
}

template <class _It, class _Other, class _Same = equal_to<>>
_It find_end(_It __first, _It __last, _Other __begin, _Other __end,
             _Same __same = {}) {
  const long __length = __end - __begin, __latest = __last - __first - __length;
  const _It __back = __device::__find_run(
      __first, __last, __length, [=, &__same](long __i, long __k) {
        return bool(__same(*__device::__after(__first, __latest - __i + __k),
                           *__device::__after(__begin, __k)));
      });
  return __length == 0 || __back == __last
             ? __last
             : __device::__after(__first, __latest - long(__back - __first));
}

template <class _It, class _Other, class _Same = equal_to<>>
_It find_first_of(_It __first, _It __last, _Other __begin, _Other __end,
                  _Same __same = {}) {
  const long __length = __end - __begin;
  return __device::find_if(__first, __last, [=, &__same](auto &&__element) {
    for (long __k = 0; __k < __length; ++__k)
      if (__same(__element, *__device::__after(__begin, __k)))
        return true;
    return false;
  });
}

template <class _It, class _Other, class _Same = equal_to<>>
pair<_It, _Other> mismatch(_It __first, _It __last, _Other __begin,
                           _Other __end, _Same __same = {}) {
  const long __found =
      __device::__find(std::min<long>(__last - __first, __end - __begin),
                       [=, &__same](long __i) {
                         return !__same(*__device::__after(__first, __i),
                                        *__device::__after(__begin, __i));
                       });
  return {__device::__after(__first, __found),
          __device::__after(__begin, __found)};
}

template <class _It, class _Other, class _Same = equal_to<>>
enable_if_t<!is_same_v<_Other, _Same>, pair<_It, _Other>>
mismatch(_It __first, _It __last, _Other __begin, _Same __same = {}) {
  return __device::mismatch(__first, __last, __begin,
                            __device::__after(__begin, __last - __first),
                            __same);
}

template <class _It, class _Other, class _Same = equal_to<>>
bool equal(_It __first, _It __last, _Other __begin, _Other __end,
           _Same __same = {}) {
  return long(__last - __first) == long(__end - __begin) &&
         __device::mismatch(__first, __last, __begin, __end, __same).first ==
             __last;
}

template <class _It, class _Other, class _Same = equal_to<>>
enable_if_t<!is_same_v<_Other, _Same>, bool>
equal(_It __first, _It __last, _Other __begin, _Same __same = {}) {
  return __device::mismatch(__first, __last, __begin, __same).first == __last;
}

template <class _It, class _Other, class _Less = less<>>
bool lexicographical_compare(_It __first, _It __last, _Other __begin,
                             _Other __end, _Less __less = {}) {
  const auto __found = __device::mismatch(
      __first, __last, __begin, __end, [&](auto &&__a, auto &&__b) {
        return !__less(__a, __b) && !__less(__b, __a);
      });
  return __found.second != __end &&
         (__found.first == __last || __less(*__found.first, *__found.second));
}

template <class _It, class _Less = less<>>
_It min_element(_It __first, _It __last, _Less __less = {}) {
  return __device::__after(
      __first, __device::__find_least(
                   __last - __first, [=, &__less](long __i, long __j) {
                     return bool(__less(*__device::__after(__first, __i),
                                        *__device::__after(__first, __j)));
                   }));
}

template <class _It, class _Less = less<>>
_It max_element(_It __first, _It __last, _Less __less = {}) {
  return __device::min_element(__first, __last, [&](auto &&__a, auto &&__b) {
    return bool(__less(__b, __a));
  });
}

/// Of equal greatest elements, this one gives the last.
template <class _It, class _Less = less<>>
pair<_It, _It> minmax_element(_It __first, _It __last, _Less __less = {}) {
  const long __end = __last - __first - 1;
  if (__end < 0)
    return {__first, __first};
  const long __back =
      __device::__find_least(__end + 1, [=, &__less](long __i, long __j) {
        return bool(__less(*__device::__after(__first, __end - __j),
                           *__device::__after(__first, __end - __i)));
      });
  return {__device::min_element(__first, __last, __less),
          __device::__after(__first, __end - __back)};
}

} // namespace __device
} // namespace __gfx_par
} // namespace std

#endif
