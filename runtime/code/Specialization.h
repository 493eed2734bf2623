// Code is compiled for facts of a launch, such as its sizes. This decides when
// new facts get a variant of their own, and when an older one will do.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <string>
#include <vector>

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
    Piece,
    Member,
    Limit,
    Same,
    Finish,
    Required
  };

  Kind What;
  uint32_t Index; ///< Of a dimension or a parameter.
  uint64_t Number;

  bool operator==(const Fact &) const = default;
  bool isSize() const { return What == Kind::Count || What == Kind::Value; }
  /// No code can be made without it.
  bool isRequired() const {
    return What == Kind::Length || What == Kind::Piece ||
           What == Kind::Required;
  }
  std::string option() const;
};

using Facts = std::pmr::vector<Fact>;

/// Whether code for Assumed is right for a launch.
bool suits(const Facts &Assumed, const Facts &True);
/// Adds two words for each fact to a key.
void appendWords(std::vector<uint64_t> &Key, const Facts &All);

/// Numbers the variants of one loop on one device. Its answers depend on the
/// sequence of launches alone. Not thread-safe.
class Specializer {
public:
  /// A size that has had more values than this is a fact only in launches that
  /// have recurred enough to earn a variant.
  static constexpr size_t MostValues = 3;
  /// Beyond these there are only those, and the one that assumes nothing.
  static constexpr size_t MostVariants = 12;

  /// The number of a variant, perhaps a new one, that is right for a launch.
  /// Work is the launch's estimated instructions.
  size_t choose(Facts True, uint64_t Work = 0);
  const Facts &factsOf(size_t Variant) const { return Variants[Variant]; }

private:
  std::optional<size_t> find(const Facts &Wanted) const;
  bool hasEarnedVariant(const Facts &True, uint64_t Work);
  bool keepsChanging(const Fact &Size);
  size_t bestExisting(const Facts &True);

  std::vector<Facts> Variants;
  std::vector<Fact> SizesSeen;
  /// Recent facts that have no variant, each with the work of its repeats.
  std::vector<std::pair<Facts, uint64_t>> Contenders;
  size_t Earned = 0;
};

} // namespace gfx
