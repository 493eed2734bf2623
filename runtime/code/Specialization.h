// The whole policy on which facts of a launch its code is compiled for.
#pragma once

#include "runtime/launch/frame/Frame.h"
#include "runtime/support/Options.h"

#include <optional>

namespace gfx {

/// One thing that code may assume: an option of gfx-jit.
struct Fact {
  enum class Kind : uint32_t {
    Small,
    Count,
    Value,
    Align,
    Disjoint,
    Near,
    Extent,
    Length,
    Piece
  };

  Kind What;
  uint32_t Index; ///< Of a dimension or a parameter.
  uint64_t Number;

  bool operator==(const Fact &) const = default;
  bool isSize() const { return What == Kind::Count || What == Kind::Value; }
  /// No code can be made without it.
  bool isRequired() const {
    return What == Kind::Length || What == Kind::Piece;
  }
  std::string option() const;
};

using Facts = std::pmr::vector<Fact>;

/// What is true of a launch and worth compiling for.
Facts gatherFacts(const Options &Settings, const Frame &Launch);

/// Numbers the variants of one loop on one device. Its answers depend on the
/// sequence of launches alone. Not thread-safe.
class Specializer {
public:
  /// Below this work in one launch, no size is worth a compile.
  static constexpr uint64_t LeastWorkForSizes = uint64_t{1} << 22;
  /// A size that has had more values than this is no longer a fact.
  static constexpr size_t MostValues = 3;
  /// Beyond these there is only the variant that assumes nothing.
  static constexpr size_t MostVariants = 12;

  /// The number of a variant, perhaps a new one, that is right for a launch.
  size_t choose(Facts True);
  const Facts &factsOf(size_t Variant) const { return Variants[Variant]; }

private:
  std::optional<size_t> find(const Facts &Wanted) const;
  bool keepsChanging(const Fact &Size);
  size_t bestExisting(const Facts &True);

  std::vector<Facts> Variants;
  std::vector<Fact> SizesSeen;
};

} // namespace gfx
