// The algorithms that treat each element by itself.
#ifndef GFX_PAR_ELEMENTWISE_H
#define GFX_PAR_ELEMENTWISE_H

#include <gfx_par/loops.h>

namespace std {
inline namespace __gfx_par {
namespace __device {

template <class _It, class _Size, class _Fn>
_It for_each_n(_It __first, _Size __count, _Fn __f) {
  const long __n = std::max(long(__count), 0L);
  __device::__for_all(
      __n, [=, &__f](long __i) { __f(*__device::__after(__first, __i)); });
  return __device::__after(__first, __n);
}

template <class _It, class _Fn>
void for_each(_It __first, _It __last, _Fn __f) {
  __device::for_each_n(__first, __last - __first, std::move(__f));
}

template <class _It, class _Out, class _Fn>
_Out transform(_It __first, _It __last, _Out __out, _Fn __f) {
  const long __n = __last - __first;
  __device::__for_all(__n, [=, &__f](long __i) {
    *__device::__after(__out, __i) = __f(*__device::__after(__first, __i));
  });
  return __device::__after(__out, __n);
}

template <class _It, class _Other, class _Out, class _Fn>
_Out transform(_It __first, _It __last, _Other __second, _Out __out, _Fn __f) {
  const long __n = __last - __first;
  __device::__for_all(__n, [=, &__f](long __i) {
    *__device::__after(__out, __i) = __f(*__device::__after(__first, __i),
                                         *__device::__after(__second, __i));
  });
  return __device::__after(__out, __n);
}

template <class _It, class _Size, class _Fn>
_It generate_n(_It __first, _Size __count, _Fn __f) {
  const long __n = std::max(long(__count), 0L);
  __device::__for_all(
      __n, [=, &__f](long __i) { *__device::__after(__first, __i) = __f(); });
  return __device::__after(__first, __n);
}

template <class _It, class _Fn>
void generate(_It __first, _It __last, _Fn __f) {
  __device::generate_n(__first, __last - __first, std::move(__f));
}

template <class _It, class _Size, class _Tp>
_It fill_n(_It __first, _Size __count, const _Tp &__value) {
  auto __get = [&]() -> const _Tp & { return __value; };
  return __device::generate_n(__first, __count, __get);
}

template <class _It, class _Tp>
void fill(_It __first, _It __last, const _Tp &__value) {
  __device::fill_n(__first, __last - __first, __value);
}

template <class _It, class _Size, class _Out>
_Out copy_n(_It __first, _Size __count, _Out __out) {
  const long __n = std::max(long(__count), 0L);
  __device::__for_all(__n, [=](long __i) {
    *__device::__after(__out, __i) = *__device::__after(__first, __i);
  });
  return __device::__after(__out, __n);
}

template <class _It, class _Out>
_Out copy(_It __first, _It __last, _Out __out) {
  return __device::copy_n(__first, __last - __first, __out);
}

template <class _It, class _Out>
_Out move(_It __first, _It __last, _Out __out) {
  const long __n = __last - __first;
  __device::__for_all(__n, [=](long __i) {
    *__device::__after(__out, __i) =
        std::move(*__device::__after(__first, __i));
  });
  return __device::__after(__out, __n);
}

template <class _It, class _Out>
_Out rotate_copy(_It __first, _It __middle, _It __last, _Out __out) {
  return __device::copy(__first, __middle,
                        __device::copy(__middle, __last, __out));
}

template <class _It, class _Out>
_Out reverse_copy(_It __first, _It __last, _Out __out) {
  const long __n = __last - __first;
  __device::__for_all(__n, [=](long __i) {
    *__device::__after(__out, __i) = *__device::__after(__first, __n - 1 - __i);
  });
  return __device::__after(__out, __n);
}

template <class _It> void reverse(_It __first, _It __last) {
  const long __n = __last - __first;
  __device::__for_all(__n / 2, [=](long __i) {
    std::iter_swap(__device::__after(__first, __i),
                   __device::__after(__first, __n - 1 - __i));
  });
}

template <class _It, class _Other>
_Other swap_ranges(_It __first, _It __last, _Other __second) {
  const long __n = __last - __first;
  __device::__for_all(__n, [=](long __i) {
    std::iter_swap(__device::__after(__first, __i),
                   __device::__after(__second, __i));
  });
  return __device::__after(__second, __n);
}

/// The test of the algorithms that look for a value.
template <class _Tp> auto __equal_to(const _Tp &__value) {
  return [&](auto &&__element) { return bool(__element == __value); };
}

template <class _It, class _Test, class _Tp>
void replace_if(_It __first, _It __last, _Test __test, const _Tp &__new) {
  __device::__for_all(__last - __first, [=, &__test, &__new](long __i) {
    if (__test(*__device::__after(__first, __i)))
      *__device::__after(__first, __i) = __new;
  });
}

template <class _It, class _Tp>
void replace(_It __first, _It __last, const _Tp &__old, const _Tp &__new) {
  __device::replace_if(__first, __last, __device::__equal_to(__old), __new);
}

template <class _It, class _Out, class _Test, class _Tp>
_Out replace_copy_if(_It __first, _It __last, _Out __out, _Test __test,
                     const _Tp &__new) {
  const long __n = __last - __first;
  __device::__for_all(__n, [=, &__test, &__new](long __i) {
    if (__test(*__device::__after(__first, __i)))
      *__device::__after(__out, __i) = __new;
    else
      *__device::__after(__out, __i) = *__device::__after(__first, __i);
  });
  return __device::__after(__out, __n);
}

template <class _It, class _Out, class _Tp>
_Out replace_copy(_It __first, _It __last, _Out __out, const _Tp &__old,
                  const _Tp &__new) {
  return __device::replace_copy_if(__first, __last, __out,
                                   __device::__equal_to(__old), __new);
}

template <class _It, class _Out, class _Op = minus<>>
_Out adjacent_difference(_It __first, _It __last, _Out __out, _Op __op = {}) {
  const long __n = __last - __first;
  __device::__for_all(__n, [=, &__op](long __i) {
    if (__i > 0)
      *__device::__after(__out, __i) =
          __op(*__device::__after(__first, __i),
               *__device::__after(__first, __i - 1));
    else
      *__device::__after(__out, __i) = *__device::__after(__first, __i);
  });
  return __device::__after(__out, __n);
}

} // namespace __device
} // namespace __gfx_par
} // namespace std

#endif
