// Memory for the arrays of one launch, which stays off the heap when small.
#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>

namespace gfx {

class Scratch {
public:
  /// Count zeroed elements, which are never destroyed.
  template <typename T> std::span<T> array(size_t Count) {
    if (Count == 0)
      return {};
    T *First = static_cast<T *>(Memory.allocate(Count * sizeof(T), alignof(T)));
    std::uninitialized_value_construct_n(First, Count);
    return {First, Count};
  }

  std::pmr::memory_resource *resource() { return &Memory; }

private:
  std::byte Inline[2048];
  std::pmr::monotonic_buffer_resource Memory{Inline, sizeof Inline,
                                             std::pmr::new_delete_resource()};
};

} // namespace gfx
