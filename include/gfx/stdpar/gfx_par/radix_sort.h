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
  static constexpr _Key __sign = _Key(1) << (8 * sizeof(_Key) - 1),
                        __all = _Key(-1);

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
};

template <class _Key> struct __sort_tile {
  /// A thread counts up to 15 of a digit in four bits.
  static constexpr int __run = 15, __size = __run * __team_size;
  static constexpr int __words = 8 * __team_size;

  /// With a gap after each 32, both rows and columns fall in different banks.
  unsigned &__counter(unsigned __i) { return __counters[__i + __i / 32]; }

  _Key __keys[__size];
  /// For each thread, a word for the digits d and d + 8.
  unsigned __counters[__words + __words / 32];
  __thread_sums<unsigned> __sums;
  /// For each byte: where its next key goes, and that less its place in the
  /// tile.
  unsigned __next[256], __shifted[256];
};

/// Sorts a tile by four bits of the digit. It begins and ends with a barrier.
template <class _Key, class _Digit>
void __sort_by_nibble(__sort_tile<_Key> &__tile, unsigned __t, int __length,
                      _Digit __nibble) {
  constexpr int __run = __sort_tile<_Key>::__run;
  _Key __own[__run];
  unsigned __where[__run];
  unsigned long __seen = 0;
  __barrier();
  _Pragma("unroll") for (int __k = 0; __k < __run; ++__k) {
    __own[__k] = __tile.__keys[__t * __run + __k];
    // What lies beyond the end stays there.
    const unsigned __d =
        int(__t * __run + __k) < __length ? __nibble(__own[__k]) : 15;
    __where[__k] = __d << 4 | (unsigned(__seen >> 4 * __d) & 15);
    __seen += 1UL << 4 * __d;
  }
  _Pragma("unroll") for (unsigned __d = 0; __d < 8; ++__d) __tile.__counter(
      __d * __team_size + __t) = (unsigned(__seen) >> 4 * __d & 15) |
                                 (unsigned(__seen >> 32) >> 4 * __d & 15) << 16;
  __barrier();

  // The two halves of each word are scanned at once.
  unsigned __before[8], __sum = 0;
  _Pragma("unroll") for (unsigned __k = 0; __k < 8; ++__k) {
    __before[__k] = __sum;
    __sum += __tile.__counter(__t * 8 + __k);
  }
  __tile.__sums[__t] = __sum;
  plus<> __add;
  __device::__scan_threads(__tile.__sums, __team_size, __t, __add);
  const unsigned __start =
      __tile.__sums[__t] - __sum + (__tile.__sums[__team_size - 1] << 16);
  _Pragma("unroll") for (unsigned __k = 0; __k < 8; ++__k)
      __tile.__counter(__t * 8 + __k) = __start + __before[__k];
  __barrier();

  _Pragma("unroll") for (int __k = 0; __k < __run; ++__k) {
    const unsigned __word =
        __tile.__counter((__where[__k] >> 4 & 7) * __team_size + __t);
    __tile.__keys[(__where[__k] & 128 ? __word >> 16 : __word & 0xffff) +
                  (__where[__k] & 15)] = __own[__k];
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
        for (long __round = 0; __round < __chunk / __size; ++__round) {
          const long __base = __team * __chunk + __round * __size + __t;
          _Key __own[__run];
          _Pragma("unroll") for (int __k = 0; __k < __run; ++__k) __own[__k] =
              __base + __k * __team_size < __n
                  ? __in[__base + __k * __team_size]
                  : 0;
          _Pragma("unroll") for (int __k = 0; __k < __run;
                                 ++__k) if (__base + __k * __team_size < __n)
              __atomic_fetch_add(&__bins[_Radix::__digit(__own[__k], __shift)],
                                 1, __ATOMIC_RELAXED);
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

    const long __begin = __team * __chunk;
    const long __tiles = __divide_up(std::min(__chunk, __n - __begin), __size);
    for (long __round = 0; __round < __tiles; ++__round) {
      const long __base = __begin + __round * __size;
      const int __length = int(std::min<long>(__size, __n - __base));
      _Pragma("unroll") for (int __k = 0; __k < __run; ++__k) {
        const int __j = __k * __team_size + __t;
        __tile.__keys[__j] = __base + __j < __n ? __in[__base + __j] : 0;
      }
      __device::__sort_by_nibble(__tile, __t, __length, [=](_Key __bits) {
        return __digit(__bits) & 15;
      });
      __device::__sort_by_nibble(__tile, __t, __length, [=](_Key __bits) {
        return __digit(__bits) >> 4;
      });
      __barrier();

      // Where the digit changes, one run ends and the next begins.
      _Key __own[__run];
      unsigned __ended[__run];
      _Pragma("unroll") for (int __k = 0; __k < __run; ++__k) {
        const int __j = __k * __team_size + __t;
        __own[__k] = __tile.__keys[__j];
        const unsigned __d = __digit(__own[__k]);
        __ended[__k] = __digit(__tile.__keys[__j > 0 ? __j - 1 : 0]);
        if (__j < __length && (__j == 0 || __ended[__k] != __d))
          __tile.__shifted[__d] = __tile.__next[__d] - __j;
      }
      __barrier();
      _Pragma("unroll") for (int __k = 0; __k < __run; ++__k) {
        const int __j = __k * __team_size + __t;
        const unsigned __d = __digit(__own[__k]),
                       __to = __tile.__shifted[__d] + __j;
        if (__j < __length && long(__to) < __n)
          __out[__to] = __own[__k];
        // Only the last tile is cut short, and nothing follows that.
        if (__ended[__k] != __d && __j < __length)
          __tile.__next[__ended[__k]] = __tile.__shifted[__ended[__k]] + __j;
        if (__j == __size - 1)
          __tile.__next[__d] = __to + 1;
      }
    }
  });
}

/// For fewer than 2^32 numbers of 2, 4 or 8 bytes.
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
