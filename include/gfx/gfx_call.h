/* Part of <gfx/gfx_rt.h>: describes the arguments of _GFX_enqueue and
   _GFX_offload, so that the runtime can check and convert them. */
#ifndef GFX_GFX_CALL_H
#define GFX_GFX_CALL_H
#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif

enum __gfx_kind {
  __GFX_UNKNOWN, /* A pointee of which nothing is known. */
  __GFX_SIGNED,
  __GFX_UNSIGNED,
  __GFX_FLOAT,
  __GFX_POINTER,
  __GFX_ARRAY,
  __GFX_BYTES,
  __GFX_UNCOPYABLE
};

/* A type is its size and its kind, in one number. */
#define __GFX_KINDS 8
#define __GFX_TYPE(kind, size) (__GFX_KINDS * (uint64_t)(size) + (kind))

struct __gfx_actual {
  const volatile void *__object;
  uint64_t __type;
  uint64_t __pointee;
};

/* The unit is the caller's __BASE_FILE__. */
GfxTaskId __gfx_enqueue(const char *__name, const char *__unit,
                        const struct __gfx_actual *__actuals, size_t __count);
GfxTaskId __gfx_offload(void (*__function)(void),
                        const struct __gfx_actual *__actuals, size_t __count);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
extern "C++" {
#include <type_traits>

namespace __gfx_call {

template <class _T, bool = std::is_enum<_T>::value> struct __number {
  typedef _T type;
};
template <class _T> struct __number<_T, true> : std::underlying_type<_T> {};

template <class _T, class _N = typename __number<_T>::type>
constexpr uint64_t __type_of() {
  return __GFX_TYPE(std::is_floating_point<_N>::value ? __GFX_FLOAT
                    : std::is_signed<_N>::value       ? __GFX_SIGNED
                    : std::is_integral<_N>::value     ? __GFX_UNSIGNED
                    : std::is_array<_N>::value        ? __GFX_ARRAY
                    : std::is_pointer<_N>::value      ? __GFX_POINTER
                    : (std::is_same<_N, decltype(nullptr)>::value)
                        ? __GFX_POINTER
                    : std::is_trivially_copyable<_N>::value ? __GFX_BYTES
                                                            : __GFX_UNCOPYABLE,
                    sizeof(_T));
}

/* The first applies to pointers to complete types. */
template <class _T, class _E = typename std::remove_all_extents<_T>::type,
          size_t = sizeof(_E),
          class = typename std::enable_if<std::is_object<_E>::value>::type>
constexpr uint64_t __pointee_of(_T **) {
  return __type_of<_E>();
}
constexpr uint64_t __pointee_of(const void *) { return __GFX_UNKNOWN; }

template <class _T> __gfx_actual __describe(const _T &__value) {
  typedef typename std::decay<_T>::type *_Decayed;
  return {__builtin_addressof(__value), __type_of<_T>(),
          __pointee_of(_Decayed())};
}
template <class _T> __gfx_actual __describe(_T (&__array)[]) {
  return {__array, __GFX_ARRAY, __GFX_UNKNOWN};
}

template <class _T> struct __exactly {
  typedef _T type;
};

} /* namespace __gfx_call */

template <class... _Args>
GfxTaskId __gfx_enqueue_from(const char *__unit, const char *__name,
                             const _Args &...__args) {
  const __gfx_actual __list[] = {__gfx_call::__describe(__args)..., {}};
  return __gfx_enqueue(__name, __unit, __list, sizeof...(_Args));
}

/* For one function, whose parameters the compiler converts the arguments to. */
template <class... _Params>
GfxTaskId
__gfx_offload_to(int, void (*__function)(_Params...),
                 typename __gfx_call::__exactly<_Params>::type... __args) {
  const __gfx_actual __list[] = {__gfx_call::__describe(__args)..., {}};
  return __gfx_offload(reinterpret_cast<void (*)(void)>(__function), __list,
                       sizeof...(_Params));
}

/* For a template or an overloaded name, which the arguments choose from. */
template <class... _Args>
GfxTaskId __gfx_offload_to(
    long, typename __gfx_call::__exactly<void (*)(_Args...)>::type __function,
    _Args... __args) {
  return __gfx_offload_to(0, __function, __args...);
}
}

#define _GFX_enqueue(...) __gfx_enqueue_from(__BASE_FILE__, __VA_ARGS__)
#define _GFX_offload(...) __gfx_offload_to(0, __VA_ARGS__)

#elif !defined(__cplusplus)

/* "+ 0" turns an empty list into an id of 0. */
#define _GFX_wait(...) __GFX_WAIT(__VA_ARGS__ + 0, -1, unused)
#define __GFX_WAIT(id, milliseconds, ...) (_GFX_wait)(id, milliseconds)

#define _GFX_enqueue(...) __GFX_IF_FEW(__GFX_ENQUEUE, __VA_ARGS__)(__VA_ARGS__)
#define _GFX_offload(...) __GFX_IF_FEW(__GFX_OFFLOAD, __VA_ARGS__)(__VA_ARGS__)

#define __GFX_ENQUEUE(...)                                                     \
  __GFX_CALL(__gfx_enqueue, (__GFX_FIRST(__VA_ARGS__, unused), __BASE_FILE__), \
             __GFX_COUNT(__VA_ARGS__), __VA_ARGS__)
#define __GFX_OFFLOAD(...)                                                     \
  __GFX_CALL(__gfx_offload,                                                    \
             ((void (*)(void))(__GFX_FIRST(__VA_ARGS__, unused))),             \
             __GFX_COUNT(__VA_ARGS__), __VA_ARGS__)
#define __GFX_TOO_MANY(...)                                                    \
  __extension__({                                                              \
    _Static_assert(0, "in C, _GFX_enqueue and _GFX_offload give a kernel at "  \
                      "most 32 arguments: pass the others in a struct");       \
    (GfxTaskId)0;                                                              \
  })

/* Gives m, unless the list has a 34th item. Then that takes the place of
   __GFX_FEW, and makes no comma. */
#define __GFX_IF_FEW(m, ...)                                                   \
  __GFX_THIRD(__GFX_OR_34TH(__GFX_FEW, __VA_ARGS__)(m), unused,                \
              __GFX_TOO_MANY, unused)
#define __GFX_FEW(m) unused, unused, m
#define __GFX_THIRD(...) __GFX_THIRD_OF(__VA_ARGS__)
#define __GFX_THIRD_OF(first, second, third, ...) third
#define __GFX_OR_34TH(x, ...)                                                  \
  __GFX_PICK(__VA_ARGS__, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x,   \
             x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, unused)

/* Evaluates each argument once, into a variable, and passes their addresses. */
#define __GFX_CALL(function, leading, count, ...)                              \
  __extension__({                                                              \
    __GFX_EACH(count, __GFX_DECLARE, __VA_ARGS__)                              \
    const struct __gfx_actual __gfx_list[] = {                                 \
        __GFX_EACH(count, __GFX_DESCRIBE, __VA_ARGS__){0, 0, 0}};              \
    function(__GFX_SPREAD leading, __gfx_list, count - 1);                     \
  })

/* The comma decays arrays and drops qualifiers. */
#define __GFX_DECLARE(n, x) __typeof__(((void)0, (x))) __gfx_value##n = (x);
#define __GFX_DESCRIBE(n, x)                                                   \
  {&__gfx_value##n, __GFX_TYPE_OF(__gfx_value##n),                             \
   __GFX_POINTEE_OF(__gfx_value##n)},

/* clang-format off */
#define __GFX_NUMBERS(m)                                                       \
  m(_Bool, __GFX_UNSIGNED)                                                     \
  m(char, (char)-1 < 0 ? __GFX_SIGNED : __GFX_UNSIGNED)                        \
  m(signed char, __GFX_SIGNED) m(unsigned char, __GFX_UNSIGNED)                \
  m(short, __GFX_SIGNED) m(unsigned short, __GFX_UNSIGNED)                     \
  m(int, __GFX_SIGNED) m(unsigned, __GFX_UNSIGNED)                             \
  m(long, __GFX_SIGNED) m(unsigned long, __GFX_UNSIGNED)                       \
  m(long long, __GFX_SIGNED) m(unsigned long long, __GFX_UNSIGNED)             \
  m(float, __GFX_FLOAT) m(double, __GFX_FLOAT) m(long double, __GFX_FLOAT)
#define __GFX_VALUE_CASE(t, kind) t : kind,
#define __GFX_POINTER_CASE(t, kind)                                            \
  t * : __GFX_TYPE(kind, sizeof(t)), const t * : __GFX_TYPE(kind, sizeof(t)),

#define __GFX_IS_POINTER(v)                                                    \
  (__builtin_classify_type(v) == __builtin_classify_type((void *)0))
#define __GFX_TYPE_OF(v)                                                       \
  __GFX_TYPE(_Generic(v, __GFX_NUMBERS(__GFX_VALUE_CASE) default:              \
                      __GFX_IS_POINTER(v) ? __GFX_POINTER : __GFX_BYTES),      \
             sizeof(v))
#define __GFX_POINTEE_OF(v)                                                    \
  _Generic(v, __GFX_NUMBERS(__GFX_POINTER_CASE) default: __GFX_UNKNOWN)
/* clang-format on */

#define __GFX_FIRST(first, ...) first
#define __GFX_SPREAD(...) __VA_ARGS__
#define __GFX_COUNT(...)                                                       \
  __GFX_PICK(__VA_ARGS__, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21,  \
             20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3,  \
             2, 1, 0)
#define __GFX_PICK(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, \
                   a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, a24, a25, \
                   a26, a27, a28, a29, a30, a31, a32, count, ...)              \
  count

/* Applies m to each item but the first. */
#define __GFX_EACH(count, m, ...) __GFX_EACH_##count(m, __VA_ARGS__, unused)
/* clang-format off */
#define __GFX_EACH_1(m, x, ...)
#define __GFX_EACH_2(m, x, y, ...) m(2, y) __GFX_EACH_1(m, x, __VA_ARGS__)
#define __GFX_EACH_3(m, x, y, ...) m(3, y) __GFX_EACH_2(m, x, __VA_ARGS__)
#define __GFX_EACH_4(m, x, y, ...) m(4, y) __GFX_EACH_3(m, x, __VA_ARGS__)
#define __GFX_EACH_5(m, x, y, ...) m(5, y) __GFX_EACH_4(m, x, __VA_ARGS__)
#define __GFX_EACH_6(m, x, y, ...) m(6, y) __GFX_EACH_5(m, x, __VA_ARGS__)
#define __GFX_EACH_7(m, x, y, ...) m(7, y) __GFX_EACH_6(m, x, __VA_ARGS__)
#define __GFX_EACH_8(m, x, y, ...) m(8, y) __GFX_EACH_7(m, x, __VA_ARGS__)
#define __GFX_EACH_9(m, x, y, ...) m(9, y) __GFX_EACH_8(m, x, __VA_ARGS__)
#define __GFX_EACH_10(m, x, y, ...) m(10, y) __GFX_EACH_9(m, x, __VA_ARGS__)
#define __GFX_EACH_11(m, x, y, ...) m(11, y) __GFX_EACH_10(m, x, __VA_ARGS__)
#define __GFX_EACH_12(m, x, y, ...) m(12, y) __GFX_EACH_11(m, x, __VA_ARGS__)
#define __GFX_EACH_13(m, x, y, ...) m(13, y) __GFX_EACH_12(m, x, __VA_ARGS__)
#define __GFX_EACH_14(m, x, y, ...) m(14, y) __GFX_EACH_13(m, x, __VA_ARGS__)
#define __GFX_EACH_15(m, x, y, ...) m(15, y) __GFX_EACH_14(m, x, __VA_ARGS__)
#define __GFX_EACH_16(m, x, y, ...) m(16, y) __GFX_EACH_15(m, x, __VA_ARGS__)
#define __GFX_EACH_17(m, x, y, ...) m(17, y) __GFX_EACH_16(m, x, __VA_ARGS__)
#define __GFX_EACH_18(m, x, y, ...) m(18, y) __GFX_EACH_17(m, x, __VA_ARGS__)
#define __GFX_EACH_19(m, x, y, ...) m(19, y) __GFX_EACH_18(m, x, __VA_ARGS__)
#define __GFX_EACH_20(m, x, y, ...) m(20, y) __GFX_EACH_19(m, x, __VA_ARGS__)
#define __GFX_EACH_21(m, x, y, ...) m(21, y) __GFX_EACH_20(m, x, __VA_ARGS__)
#define __GFX_EACH_22(m, x, y, ...) m(22, y) __GFX_EACH_21(m, x, __VA_ARGS__)
#define __GFX_EACH_23(m, x, y, ...) m(23, y) __GFX_EACH_22(m, x, __VA_ARGS__)
#define __GFX_EACH_24(m, x, y, ...) m(24, y) __GFX_EACH_23(m, x, __VA_ARGS__)
#define __GFX_EACH_25(m, x, y, ...) m(25, y) __GFX_EACH_24(m, x, __VA_ARGS__)
#define __GFX_EACH_26(m, x, y, ...) m(26, y) __GFX_EACH_25(m, x, __VA_ARGS__)
#define __GFX_EACH_27(m, x, y, ...) m(27, y) __GFX_EACH_26(m, x, __VA_ARGS__)
#define __GFX_EACH_28(m, x, y, ...) m(28, y) __GFX_EACH_27(m, x, __VA_ARGS__)
#define __GFX_EACH_29(m, x, y, ...) m(29, y) __GFX_EACH_28(m, x, __VA_ARGS__)
#define __GFX_EACH_30(m, x, y, ...) m(30, y) __GFX_EACH_29(m, x, __VA_ARGS__)
#define __GFX_EACH_31(m, x, y, ...) m(31, y) __GFX_EACH_30(m, x, __VA_ARGS__)
#define __GFX_EACH_32(m, x, y, ...) m(32, y) __GFX_EACH_31(m, x, __VA_ARGS__)
#define __GFX_EACH_33(m, x, y, ...) m(33, y) __GFX_EACH_32(m, x, __VA_ARGS__)
/* clang-format on */

#endif

#endif
