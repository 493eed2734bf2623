// The loops and teams that the algorithms are made of.
//
// The pass knows the namespace __gfx_par. It copies the functions in there for
// each call of the program's, and gives their loops the place of that call.
#ifndef GFX_PAR_LOOPS_H
#define GFX_PAR_LOOPS_H

#include <algorithm>
#include <iterator>
#include <memory>
#include <type_traits>

// passes/loops/Marks.h describes these markers.
extern "C" {
unsigned long __gfx_loop(int, unsigned long, const char *, unsigned, unsigned);
long __gfx_team(int, long, long, long, long) __attribute__((__nothrow__));
int __gfx_offloads(int, const char *) __attribute__((__nothrow__));
}

#define __GFX_FOR(__i, __n)                                                    \
  _Pragma("offload target(gfx)") _Cilk_for (long __i = 0; __i < (__n); ++__i)
#define __GFX_UNROLLED(__k, __n)                                               \
  _Pragma("unroll") for (int __k = 0; __k < (__n); ++__k)

namespace std {
inline namespace __gfx_par {
namespace __device {

#if __cpp_lib_ranges
template <class _It> using __value_t = iter_value_t<_It>;
#else
template <class _It>
using __value_t = typename iterator_traits<_It>::value_type;
#endif

/// Whether a device may keep a copy in memory that no destructor visits. A team
/// keeps hundreds, which on the CPU must fit in a stack.
template <class _Tp>
constexpr bool __is_plain =
    is_trivially_copy_constructible_v<_Tp> &&
    is_trivially_destructible_v<_Tp> && sizeof(_Tp) <= 512;

template <class _Tp, class _Result = _Tp>
using __if_plain = enable_if_t<__is_plain<_Tp>, _Result>;

/// An element may live in its iterator, as a counting iterator's does. So use
/// it within the expression that calls this.
template <class _It> _It __after(_It __first, long __n) {
  return __first + typename iterator_traits<_It>::difference_type(__n);
}

/// For an index that comes from data: shows the compiler that it is below \p
/// __n.
inline long __within(long __i, long __n) {
  return (unsigned long)__i < (unsigned long)__n ? __i : 0;
}

inline long __divide_up(long __n, long __by) { return (__n + __by - 1) / __by; }

template <class _Tp, class _Up> void __put(_Tp &__place, _Up &&__value) {
  ::new ((void *)__builtin_addressof(__place))
      _Tp(static_cast<_Up &&>(__value));
}

/// Room for plain values, which need have no default constructor.
template <class _Tp, int _Size> struct __room {
  __room() {}
  _Tp &operator[](int __i) { return __items[__i]; }
  union {
    _Tp __items[_Size];
  };
};

/// The same in the shared heap. A block of this size has pages of its own,
/// which stay on the device when it is freed.
template <class _Tp> struct __buffer {
  explicit __buffer(long __n)
      : __size(std::max<long>(__n, 40000 / sizeof(_Tp) + 1)),
        __data(allocator<_Tp>().allocate(__size)) {}
  __buffer(const __buffer &) = delete;
  ~__buffer() { allocator<_Tp>().deallocate(__data, __size); }

  const long __size;
  _Tp *const __data;
};

/// An exception that leaves a user's function ends the program, as the standard
/// says.
template <class _Body> void __for_all(long __n, _Body __body) noexcept {
  __GFX_FOR(__i, __n) __body(__i);
}

constexpr int __team_size = 256;

inline void __barrier() { __gfx_team(3, 0, 0, 0, 0); }

/// Calls __body(team, thread, memory), where each team has one _Memory.
template <class _Memory, class _Body>
void __for_teams(const unsigned long __teams, _Body __body) noexcept {
  for (unsigned long __team = __gfx_loop(1, __teams, __FILE__, __LINE__, 1);
       __team < __teams; ++__team) {
    __gfx_team(0, __team, __teams, __team_size, __team_size);
    _Memory __memory;
    for (unsigned long __t = __gfx_loop(0, __team_size, __FILE__, __LINE__, 1);
         __t < __team_size; ++__t) {
      __gfx_team(1, __t, __team_size, 0, 0);
      __body(long(__team), int(__t), __memory);
    }
  }
}

} // namespace __device
} // namespace __gfx_par
} // namespace std

#endif
