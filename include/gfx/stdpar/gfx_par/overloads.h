// Puts our algorithms in front of the library's, for par and par_unseq.
//
// Neither overload is more specialised: ours names the policy, and theirs the
// other parameters. clang then takes the one that has an enable_if attribute.
#ifndef GFX_PAR_OVERLOADS_H
#define GFX_PAR_OVERLOADS_H

#include <gfx_par/numeric.h>
#include <gfx_par/reorder.h>
#include <numeric>
#include <vector>

namespace std {
inline namespace __gfx_par {
namespace __device {

/// Whether an argument is no iterator, or one whose elements iterations may
/// reach in any order. Neighbours in a vector<bool> share a word.
template <class _Tp, class = void> constexpr bool __suits = true;
template <class _It>
constexpr bool
    __suits<_It, void_t<typename iterator_traits<_It>::iterator_category>> =
        !is_same_v<typename iterator_traits<_It>::reference,
                   vector<bool>::reference> &&
        (is_base_of_v<random_access_iterator_tag,
                      typename iterator_traits<_It>::iterator_category>
#if __cpp_lib_ranges
         || random_access_iterator<_It>
#endif
        );

/// The library cannot compile a call with such an iterator, as that of a
/// views::iota of long is in strict C++20.
template <class _Tp, class = void> constexpr bool __is_ours_alone = false;
#if __cpp_lib_ranges
template <random_access_iterator _It>
constexpr bool __is_ours_alone<_It> =
    is_void_v<typename iterator_traits<_It>::reference>;
#endif

/// Keeps a call to the library, also where one of its algorithms calls another.
template <class _Policy> struct __on_host : _Policy {};

template <class _Ours, class _Theirs, class _Policy, class... _Args>
auto __choose(_Ours __ours, _Theirs __theirs, _Policy __how,
              _Args &&...__args) {
  // Before C++20, it is an error to ask for the traits of a pointer to void.
  constexpr bool __are_suitable =
      (__suits<conditional_t<is_pointer_v<decay_t<_Args>>, char *,
                             decay_t<_Args>>> &&
       ...);
  if constexpr (!conjunction_v<bool_constant<__are_suitable>,
                               is_invocable<_Ours, _Args...>>) {
    __gfx_offloads(
        0, __are_suitable
               ? "its values cannot be copied as bytes, are too large, or do "
                 "not fit its total"
               : "an iterator has no random access, or is a vector<bool>'s");
    return __theirs(__how);
  } else if constexpr ((__is_ours_alone<decay_t<_Args>> || ...)) {
    __gfx_offloads(1, "");
    return __ours(std::forward<_Args>(__args)...);
  } else {
    return __gfx_offloads(1, "") ? __ours(std::forward<_Args>(__args)...)
                                 : __theirs(__how);
  }
}

} // namespace __device

#define __GFX_OVERLOAD(__name, __policy, ...)                                  \
  template <class _First, class... _Rest>                                      \
  __attribute__((__enable_if__(true, ""))) auto __name(                        \
      execution::__policy __how, _First &&__first, _Rest &&...__rest) {        \
    auto __theirs = [&](auto __own) {                                          \
      return __gfx_par::__name(__device::__on_host<decltype(__own)>(),         \
                               std::forward<_First>(__first),                  \
                               std::forward<_Rest>(__rest)...);                \
    };                                                                         \
    __VA_ARGS__                                                                \
  }
// An explicit first argument of the template leaves only the library's.
#define __GFX_OVERLOADS(__name, ...)                                           \
  template <class _First, class _Policy, class... _Rest>                       \
  __attribute__((__enable_if__(true, ""))) auto __name(                        \
      __device::__on_host<_Policy> __how, _First &&__first,                    \
      _Rest &&...__rest) {                                                     \
    return std::__name<decltype(__how) &>(                                     \
        __how, std::forward<_First>(__first), std::forward<_Rest>(__rest)...); \
  }                                                                            \
  __GFX_OVERLOAD(__name, parallel_policy, __VA_ARGS__)                         \
  __GFX_OVERLOAD(__name, parallel_unsequenced_policy, __VA_ARGS__)

#define __GFX_OURS(__name)                                                     \
  __GFX_OVERLOADS(                                                             \
      __name,                                                                  \
      return __device::__choose(                                               \
          [](auto &&...__args) -> decltype(__device::__name(__args...)) {      \
            return __device::__name(decltype(__args)(__args)...);              \
          },                                                                   \
          __theirs, __how, std::forward<_First>(__first),                      \
          std::forward<_Rest>(__rest)...);)
#define __GFX_THEIRS(__name)                                                   \
  __GFX_OVERLOADS(__name, __gfx_offloads(0, "'std::" #__name                   \
                                            "' has no version for a device");  \
                  return __theirs(__how);)

// clang-format off
__GFX_OURS(adjacent_difference) __GFX_OURS(adjacent_find) __GFX_OURS(all_of)
__GFX_OURS(any_of) __GFX_OURS(copy) __GFX_OURS(copy_if) __GFX_OURS(copy_n)
__GFX_OURS(count) __GFX_OURS(count_if) __GFX_OURS(equal)
__GFX_OURS(exclusive_scan) __GFX_OURS(fill) __GFX_OURS(fill_n) __GFX_OURS(find)
__GFX_OURS(find_end) __GFX_OURS(find_first_of) __GFX_OURS(find_if)
__GFX_OURS(find_if_not) __GFX_OURS(for_each) __GFX_OURS(for_each_n)
__GFX_OURS(generate) __GFX_OURS(generate_n) __GFX_OURS(inclusive_scan)
__GFX_OURS(is_heap) __GFX_OURS(is_heap_until) __GFX_OURS(is_partitioned)
__GFX_OURS(is_sorted) __GFX_OURS(is_sorted_until)
__GFX_OURS(lexicographical_compare) __GFX_OURS(max_element) __GFX_OURS(merge)
__GFX_OURS(min_element) __GFX_OURS(minmax_element) __GFX_OURS(mismatch)
__GFX_OURS(move) __GFX_OURS(none_of) __GFX_OURS(partition)
__GFX_OURS(partition_copy) __GFX_OURS(reduce) __GFX_OURS(remove)
__GFX_OURS(remove_copy) __GFX_OURS(remove_copy_if) __GFX_OURS(remove_if)
__GFX_OURS(replace) __GFX_OURS(replace_copy) __GFX_OURS(replace_copy_if)
__GFX_OURS(replace_if) __GFX_OURS(reverse) __GFX_OURS(reverse_copy)
__GFX_OURS(rotate_copy) __GFX_OURS(search) __GFX_OURS(search_n) __GFX_OURS(sort)
__GFX_OURS(stable_partition) __GFX_OURS(stable_sort) __GFX_OURS(swap_ranges)
__GFX_OURS(transform) __GFX_OURS(transform_exclusive_scan)
__GFX_OURS(transform_inclusive_scan) __GFX_OURS(transform_reduce)
__GFX_OURS(unique) __GFX_OURS(unique_copy)

__GFX_THEIRS(destroy) __GFX_THEIRS(destroy_n) __GFX_THEIRS(includes)
__GFX_THEIRS(inplace_merge) __GFX_THEIRS(nth_element) __GFX_THEIRS(partial_sort)
__GFX_THEIRS(partial_sort_copy) __GFX_THEIRS(rotate)
__GFX_THEIRS(set_difference) __GFX_THEIRS(set_intersection)
__GFX_THEIRS(set_symmetric_difference) __GFX_THEIRS(set_union)
__GFX_THEIRS(uninitialized_copy) __GFX_THEIRS(uninitialized_copy_n)
__GFX_THEIRS(uninitialized_default_construct)
__GFX_THEIRS(uninitialized_default_construct_n) __GFX_THEIRS(uninitialized_fill)
__GFX_THEIRS(uninitialized_fill_n) __GFX_THEIRS(uninitialized_move)
__GFX_THEIRS(uninitialized_move_n) __GFX_THEIRS(uninitialized_value_construct)
__GFX_THEIRS(uninitialized_value_construct_n)
// clang-format on

#undef __GFX_OURS
#undef __GFX_THEIRS
#undef __GFX_OVERLOADS
#undef __GFX_OVERLOAD
#undef __GFX_FOR
#undef __GFX_UNROLLED

} // namespace __gfx_par
} // namespace std

template <class _Policy>
struct __pstl::execution::is_execution_policy<std::__device::__on_host<_Policy>>
    : std::true_type {};

#endif
