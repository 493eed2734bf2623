// A stable sort of numbers, by one byte at a time from the lowest.
//
// For each byte, every team counts the digits in its chunk, and the counts are
// scanned. Then a team sorts each tile in its own memory, so that it can write
// the tile out as runs of neighbours.
#ifndef GFX_PAR_RADIX_SORT_H
#define GFX_PAR_RADIX_SORT_H

#include <gfx_par/scan.h>

namespace std {
inline namespace __gfx_par {
namespace __device {

/// Turns numbers into unsigned keys that have the same order, or the reverse.
template <class _Tp, bool _Descends> struct __radix {
  using _Key =
      conditional_t<sizeof(_Tp) == 8, unsigned long,
                    conditional_t<sizeof(_Tp) == 4, unsigned, unsigned short>>;
  static constexpr _Key __sign = _Key(1) << (8 * sizeof(_Key) - 1);

  /// The two zeros are equal, and so keep their order.
  static _Key __key(_Key __bits) {
    if (is_floating_point_v<_Tp>)
      __bits = __bits & __sign ? -__bits : __bits | __sign;
    else if (is_signed_v<_Tp>)
      __bits ^= __sign;
    return _Descends ? ~__bits : __bits;
  }
  static unsigned __digit(_Key __bits, int __shift) {
    return unsigned(__key(__bits) >> __shift) & 255;
  }
  /// Some bits whose digit is the last.
  static _Key __last(int __shift) {
    for (const _Key __bits : {_Key(0), __sign, _Key(~__sign)})
      if (__digit(__bits, __shift) == 255)
        return __bits;
    return _Key(-1);
  }
};

template <class _Key> struct __sort_tile {
  /// A thread counts up to 15 of a digit in four bits.
  static constexpr int __run = 15, __size = __run * __team_size;
  /// With a gap after each 32, both rows and columns fall in different banks.
  static constexpr int __pitch = __team_size + __team_size / 32;

  _Key __keys[__size];
  /// For each thread, a word for the digits d and d + 8.
  unsigned __counters[8 * __pitch];
  __thread_sums<unsigned> __sums;
  /// For each byte: where its next key goes, and that less its place in the
  /// tile.
  unsigned __next[256], __shifted[256];
};

/// Sorts a tile by four bits of the digit. It begins with a barrier.
template <class _Key, class _Digit>
void __sort_by_nibble(__sort_tile<_Key> &__tile, unsigned __t,
                      _Digit __nibble) {
  constexpr int __run = __sort_tile<_Key>::__run,
                __pitch = __sort_tile<_Key>::__pitch;
  const _Key *const __keys = __tile.__keys + __t * __run;
  unsigned *const __column = __tile.__counters + (__t + __t / 32),
                  *const __row = __tile.__counters + (__t * 8 + __t / 4);
  _Key __own[__run];
  unsigned long __seen = 0, __ranks = 0;
  __barrier();
  __GFX_UNROLLED(__k, __run) {
    const unsigned __d = __nibble(__own[__k] = __keys[__k]);
    __ranks |= (__seen >> 4 * __d & 15) << 4 * __k;
    __seen += 1UL << 4 * __d;
  }
  __GFX_UNROLLED(__d, 8) {
    __column[__d * __pitch] = (unsigned(__seen) >> 4 * __d & 15) |
                              (unsigned(__seen >> 32) >> 4 * __d & 15) << 16;
  }
  __barrier();

  // The two halves of each word are scanned at once.
  unsigned __before[8], __sum = 0;
  __GFX_UNROLLED(__k, 8) {
    __before[__k] = __sum;
    __sum += __row[__k];
  }
  __tile.__sums[__t] = __sum;
  plus<> __add;
  __device::__scan_threads(__tile.__sums, __team_size, __t, __add);
  const unsigned __start =
      __tile.__sums[__t] - __sum + (__tile.__sums[__team_size - 1] << 16);
  __GFX_UNROLLED(__k, 8) { __row[__k] = __start + __before[__k]; }
  __barrier();

  __GFX_UNROLLED(__k, __run) {
    const unsigned __d = __nibble(__own[__k]),
                   __word = __column[(__d & 7) * __pitch];
    __tile.__keys[(__d & 8 ? __word >> 16 : __word & 0xffff) +
                  (unsigned(__ranks >> 4 * __k) & 15)] = __own[__k];
  }
}

/// \p __counts has a row for each digit, and a column for each chunk.
template <class _Radix, class _Key>
void __count_digits(const _Key *__in, long __n, long __chunk, int __shift,
                    unsigned *__counts) {
  const long __teams = __divide_up(__n, __chunk);
  __device::__for_teams<__room<unsigned, 256>>(
      __teams, [=](long __team, int __t, auto &__bins) {
        __bins[__t] = 0;
        __barrier();
        constexpr int __run = __sort_tile<_Key>::__run,
                      __size = __sort_tile<_Key>::__size;
        _Pragma("nounroll") for (long __round = 0; __round < __chunk / __size;
                                 ++__round) {
          const long __base = __team * __chunk + __round * __size + __t;
          _Key __own[__run];
          __GFX_UNROLLED(__k, __run) {
            const long __i = __base + __k * __team_size;
            __own[__k] = __i < __n ? __in[__i] : 0;
          }
          __GFX_UNROLLED(__k, __run) {
            if (__base + __k * __team_size < __n)
              __atomic_fetch_add(&__bins[_Radix::__digit(__own[__k], __shift)],
                                 1, __ATOMIC_RELAXED);
          }
        }
        __barrier();
        __counts[__t * __teams + __team] = __bins[__t];
      });
}

/// \p __counts has been scanned along its rows.
template <class _Radix, class _Key>
void __scatter(const _Key *__in, _Key *__out, long __n, long __chunk,
               int __shift, const unsigned *__counts) {
  const long __teams = __divide_up(__n, __chunk);
  const _Key __last = _Radix::__last(__shift);
  __device::__for_teams<__sort_tile<_Key>>(__teams, [=](long __team, int __t,
                                                        auto &__tile) {
    constexpr int __run = __sort_tile<_Key>::__run,
                  __size = __sort_tile<_Key>::__size;
    auto __digit = [=](_Key __bits) {
      return _Radix::__digit(__bits, __shift);
    };
    const unsigned __total = __counts[(__t + 1) * __teams - 1];
    __tile.__sums[__t] = __total;
    plus<> __add;
    __device::__scan_threads(__tile.__sums, __team_size, __t, __add);
    __tile.__next[__t] =
        __tile.__sums[__t] - __total +
        (__team > 0 ? __counts[__t * __teams + __team - 1] : 0);

    _Key *const __column = __tile.__keys + __t;
    const long __begin = __team * __chunk;
    const long __tiles = __divide_up(std::min(__chunk, __n - __begin), __size);
    for (long __round = 0; __round < __tiles; ++__round) {
      // The last tile is filled up with keys that belong after all the others.
      __GFX_UNROLLED(__k, __run) {
        const long __i = __begin + __round * __size + __t + __k * __team_size;
        __column[__k * __team_size] = __i < __n ? __in[__i] : __last;
      }
      __device::__sort_by_nibble(
          __tile, __t, [=](_Key __bits) { return __digit(__bits) & 15; });
      __device::__sort_by_nibble(
          __tile, __t, [=](_Key __bits) { return __digit(__bits) >> 4; });
      __barrier();

      // Where the digit changes, one run ends and the next begins.
      _Key __own[__run];
      __GFX_UNROLLED(__k, __run) {
        const int __j = __k * __team_size + __t;
        const unsigned __d = __digit(__own[__k] = __column[__k * __team_size]);
        if (__j == 0 || __digit(__column[__k * __team_size - 1]) != __d)
          __tile.__shifted[__d] = __tile.__next[__d] - __j;
      }
      __barrier();
      __GFX_UNROLLED(__k, __run) {
        const int __j = __k * __team_size + __t;
        const unsigned __d = __digit(__own[__k]),
                       __to = __tile.__shifted[__d] + __j;
        if (long(__to) < __n)
          __out[__to] = __own[__k];
        if (__j == __size - 1 ||
            __digit(__column[__k * __team_size + 1]) != __d)
          __tile.__next[__d] = __to + 1;
      }
      __barrier();
    }
  });
}

/// Places are counted in 32 bits, and so is the rest of the last tile.
constexpr long __most_radix_keys = 4'000'000'000;

/// For numbers of 2, 4 or 8 bytes.
template <bool _Descends, class _Tp> void __radix_sort(_Tp *__data, long __n) {
  using _Radix = __radix<_Tp, _Descends>;
  using _Key = typename _Radix::_Key;
  const long __chunk = __chunk_for(__n, __sort_tile<_Key>::__size);
  const long __teams = __divide_up(__n, __chunk);
  const __buffer<_Key> __other(__n);
  const __buffer<unsigned> __counts(256 * __teams);
  // Only launches touch them as keys, and no load moves across one.
  _Key *__from = reinterpret_cast<_Key *>(__data), *__to = __other.__data;
  plus<> __add;
  for (int __shift = 0; __shift < int(8 * sizeof(_Key)); __shift += 8) {
    __device::__count_digits<_Radix>(__from, __n, __chunk, __shift,
                                     __counts.__data);
    __device::__scan_rows(__counts.__data, 256, __teams, __add);
    __device::__scatter<_Radix>(__from, __to, __n, __chunk, __shift,
                                __counts.__data);
    std::swap(__from, __to);
  }
}

} // namespace __device
} // namespace __gfx_par
} // namespace std

#endif
