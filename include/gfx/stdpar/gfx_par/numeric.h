// The reductions and scans of <numeric>.
#ifndef GFX_PAR_NUMERIC_H
#define GFX_PAR_NUMERIC_H

#include <gfx_par/scan.h>

namespace std {
inline namespace __gfx_par {
namespace __device {

struct __same_element {
  template <class _Tp> _Tp operator()(_Tp &&__element) const {
    return static_cast<_Tp &&>(__element);
  }
};

template <class _Tp, class _Term> constexpr bool __truncates() {
  if constexpr (is_integral_v<_Tp> && is_arithmetic_v<_Term>)
    return is_floating_point_v<_Term> || sizeof(_Term) > sizeof(_Tp);
  return false;
}

/// \p _Result, if a device can start a total of \p _Tp with such a term. To
/// truncate the term first would change a minimum, say, but not a sum.
template <class _Tp, class _Op, class _Term, class _Result>
using __if_total =
    enable_if_t<__is_plain<_Tp> && is_convertible_v<_Term, _Tp> &&
                    (__is_arithmetic_on<_Op, _Tp> ||
                     !__truncates<_Tp, decay_t<_Term>>()),
                _Result>;

/// A term is a value, since an element may be a temporary.
template <class _Fn, class _It>
using __term_t = decay_t<decltype(declval<_Fn &>()(*declval<_It>()))>;

template <class _It, class _Tp, class _Op, class _Fn>
__if_total<_Tp, _Op, __term_t<_Fn, _It>, _Tp>
transform_reduce(_It __first, _It __last, _Tp __init, _Op __op, _Fn __f) {
  return __device::__reduce(
      __last - __first, __init, __op,
      [=, &__f](long __i) { return __f(*__device::__after(__first, __i)); });
}

template <class _It, class _Other, class _Tp, class _Op = plus<>,
          class _Fn = multiplies<>>
auto transform_reduce(_It __first, _It __last, _Other __second, _Tp __init,
                      _Op __op = {}, _Fn __f = {})
    -> __if_total<_Tp, _Op, decltype(__f(*__first, *__second)), _Tp> {
  return __device::__reduce(__last - __first, __init, __op,
                            [=, &__f](long __i) {
                              return __f(*__device::__after(__first, __i),
                                         *__device::__after(__second, __i));
                            });
}

template <class _It, class _Tp = __value_t<_It>, class _Op = plus<>>
__if_total<_Tp, _Op, __value_t<_It>, _Tp>
reduce(_It __first, _It __last, _Tp __init = {}, _Op __op = {}) {
  return __device::__reduce(__last - __first, __init, __op, [=](long __i) {
    return __value_t<_It>(*__device::__after(__first, __i));
  });
}

template <bool _Exclusive, class _It, class _Out, class _Tp, class _Op,
          class _Fn>
_Out __scan_into(_It __first, _It __last, _Out __out, const _Tp *__init,
                 _Op &__op, _Fn &__f) {
  const long __n = __last - __first;
  __device::__scan<_Exclusive>(
      __n, __init, __op,
      [=, &__f](long __i) -> _Tp {
        return __f(*__device::__after(__first, __i));
      },
      [=](long __i, const _Tp &__total) {
        *__device::__after(__out, __i) = __total;
      });
  return __device::__after(__out, __n);
}

template <class _It, class _Out, class _Op, class _Fn, class _Tp>
__if_total<_Tp, _Op, __term_t<_Fn, _It>, _Out>
transform_inclusive_scan(_It __first, _It __last, _Out __out, _Op __op, _Fn __f,
                         _Tp __init) {
  return __device::__scan_into<false>(__first, __last, __out,
                                      __builtin_addressof(__init), __op, __f);
}

template <class _It, class _Out, class _Op, class _Fn>
__if_plain<__term_t<_Fn, _It>, _Out>
transform_inclusive_scan(_It __first, _It __last, _Out __out, _Op __op,
                         _Fn __f) {
  return __device::__scan_into<false>(
      __first, __last, __out, (const __term_t<_Fn, _It> *)nullptr, __op, __f);
}

template <class _It, class _Out, class _Tp, class _Op, class _Fn>
__if_total<_Tp, _Op, __term_t<_Fn, _It>, _Out>
transform_exclusive_scan(_It __first, _It __last, _Out __out, _Tp __init,
                         _Op __op, _Fn __f) {
  return __device::__scan_into<true>(__first, __last, __out,
                                     __builtin_addressof(__init), __op, __f);
}

template <class _It, class _Out, class _Op = plus<>>
__if_plain<__value_t<_It>, _Out> inclusive_scan(_It __first, _It __last,
                                                _Out __out, _Op __op = {}) {
  __same_element __f;
  return __device::__scan_into<false>(
      __first, __last, __out, (const __value_t<_It> *)nullptr, __op, __f);
}

template <class _It, class _Out, class _Op, class _Tp>
__if_total<_Tp, _Op, __value_t<_It>, _Out>
inclusive_scan(_It __first, _It __last, _Out __out, _Op __op, _Tp __init) {
  return __device::transform_inclusive_scan(__first, __last, __out, __op,
                                            __same_element(), __init);
}

template <class _It, class _Out, class _Tp, class _Op = plus<>>
__if_total<_Tp, _Op, __value_t<_It>, _Out>
exclusive_scan(_It __first, _It __last, _Out __out, _Tp __init, _Op __op = {}) {
  return __device::transform_exclusive_scan(__first, __last, __out, __init,
                                            __op, __same_element());
}

} // namespace __device
} // namespace __gfx_par
} // namespace std

#endif
