// Lets a device run a loop whose spans may reach beyond its arrays.
//
// Such a span may hold unreadable pages, malloc's records or another thread's
// data. So the loop works on a copy of what is readable, and only the bytes
// that it changes there are written to the program's memory.
#pragma once

#include "runtime/launch/frame/Frame.h"
#include "runtime/launch/gpu/Placement.h"

namespace gfx {

/// While it lives, a launch's loose pointers, and all that overlap them, lead
/// to copies. Where the device can simply use the host's memory, it does.
class StandIns {
public:
  StandIns(Frame &Launch, Placement &Place, const Gpu &Where, bool ZeroCopy);
  StandIns(const StandIns &) = delete;
  StandIns &operator=(const StandIns &) = delete;
  ~StandIns() { restore(); }

  /// Once the loop is complete, gives the program what it has changed.
  void writeBack() const;

private:
  struct Copy {
    std::vector<std::byte> Storage;
    uint64_t Shift;                ///< From an original byte to its stand-in.
    Span Written;                  ///< Of the original.
    std::vector<std::byte> Before; ///< What Written held.
  };
  struct Move {
    size_t Parameter;
    uint64_t Value;
    Footprint Reached;
  };

  void restore();
  void replace(Span Original);
  bool isMoved(size_t Parameter) const;

  Frame &Launch;
  std::vector<Copy> Copies;
  std::vector<Move> Moves;
};

} // namespace gfx
