// Compares results bit for bit, except where a right program may vary.
#include "runtime/launch/verify/Results.h"

#include "runtime/data/Reduction.h"
#include "runtime/support/HostMemory.h"
#include "runtime/support/Numbers.h"

#include <charconv>
#include <cmath>
#include <cstring>

namespace gfx {
namespace {

/// The shortest text that tells the number from all others, except that NaNs
/// are all alike, and so are the two zeros.
std::string show(uint32_t Type, const std::byte *Bits) {
  std::string Text;
  withType(Type, [&](auto Number) {
    std::memcpy(&Number, Bits, sizeof Number);
    if (std::isnan(Number)) {
      Text = "nan";
      return;
    }
    char Digits[32];
    Text.assign(Digits, std::to_chars(Digits, std::end(Digits), +Number).ptr);
  });
  return Text == "-0" ? "0" : Text;
}

/// The first offset, from From on, at which they differ; or else their size.
size_t nextMismatch(const std::vector<std::byte> &A,
                    const std::vector<std::byte> &B, size_t From) {
  while (From < A.size() && A[From] == B[From])
    ++From;
  return From;
}

int64_t floorDivide(int64_t A, int64_t B) { return A / B - (A % B < 0); }

} // namespace

std::optional<uint64_t> Results::Field::placeOf(uint64_t Address) const {
  auto Distance = static_cast<int64_t>(Address - Pointer - Offset);
  uint64_t Place = Distance - floorDivide(Distance, Stride) * Stride;
  if (!contains(Bytes, Address) || Place >= Size)
    return std::nullopt;
  return Place;
}

Results::Results(const Frame &Launch, std::span<const GfxField> Described)
    : Launch(Launch) {
  auto Add = [&](const GfxField &New) {
    Fields.push_back({New, Launch.Args[New.Param].Value,
                      Launch.Footprints[New.Param].Written});
  };
  std::ranges::for_each(Described, Add);
  for (uint32_t I = 0; I < Launch.params().size(); ++I) {
    Written.add(Launch.Footprints[I].Written);
    if (Launch.params()[I].Kind == GFX_PARAM_REDUCTION)
      addReduction(I);
    else if (!isEmpty(Launch.Footprints[I].Written))
      Add({I, GFX_TYPE_U8, 1, 0, 1});
  }
  for (const GfxVariable &Variable : Launch.variables())
    Written.add(Variable.Bytes);
}

void Results::addReduction(uint32_t Param) {
  GfxVariable Total =
      reductionVariable(Launch.params()[Param], Launch.Args[Param]);
  Written.add(Total.Bytes);
  // With cancellation, no tolerance holds for every order of the terms.
  bool Rounds = Total.Type >= GFX_TYPE_F32 &&
                (Total.Op == GFX_OP_ADD || Total.Op == GFX_OP_MUL);
  uint32_t Size = sizeOfType(Total.Type);
  if (!Rounds && Total.Op != GFX_OP_PRIVATE)
    Fields.push_back(
        {{Param, Total.Type, Size, 0, Size}, Total.Bytes.Begin, Total.Bytes});
}

Snapshot Results::take() const {
  Snapshot Copies;
  for (Span Run : Written) {
    Launch.Ranges.download(Run, Launch.Spent);
    copyReadable(Copies.emplace_back(sizeOf(Run)).data(), Run);
  }
  return Copies;
}

void Results::restore(const Snapshot &Current, const Snapshot &Wanted) const {
  size_t Number = 0;
  for (Span Run : Written) {
    const auto &Now = Current[Number], &Then = Wanted[Number];
    auto *Memory = static_cast<std::byte *>(pointerTo(Run.Begin));
    for (size_t At = 0; (At = nextMismatch(Now, Then, At)) < Now.size(); ++At)
      Memory[At] = Then[At];
    ++Number;
  }
}

std::string Results::nameOf(const Field &Owner, uint64_t Address) const {
  std::string Name = Launch.paramName(Owner.Param);
  auto Distance = static_cast<int64_t>(Address - Owner.Pointer);
  if (Distance == 0 && sizeOf(Owner.Bytes) == sizeOfType(Owner.Type))
    return "'" + Name + "'";
  int64_t Index = floorDivide(Distance, Owner.Stride);
  Name = "'" + Name + "[" + std::to_string(Index) + "]'";
  if (Owner.Stride == sizeOfType(Owner.Type))
    return Name;
  return "the member at byte " +
         std::to_string(Distance - Index * Owner.Stride) + " of " + Name;
}

std::string Results::locate(uint64_t Address) const {
  std::string Place = "a byte";
  uint64_t Nearest = UINT64_MAX;
  for (size_t I = 0; I < Launch.params().size(); ++I) {
    auto Distance = static_cast<int64_t>(Address - Launch.Args[I].Value);
    auto Length = static_cast<uint64_t>(std::abs(Distance));
    if (Launch.params()[I].Kind == GFX_PARAM_SCALAR || Length >= Nearest ||
        !(Launch.params()[I].Flags & GFX_PARAM_WRITTEN))
      continue;
    Nearest = Length;
    Place = "byte " + std::to_string(Distance) + " of " +
            (Launch.params()[I].Kind == GFX_PARAM_REDUCTION ? "the section of '"
                                                            : "'") +
            Launch.paramName(I) + "'";
  }
  return Place;
}

/// Expected and Found are copies of Run, and differ at Address.
std::optional<Difference> Results::judge(uint64_t Address, Span Run,
                                         const std::byte *Expected,
                                         const std::byte *Found) const {
  const Field *Owner = nullptr;
  uint64_t Start = 0;
  for (const Field &Each : Fields) {
    std::optional<uint64_t> Place = Each.placeOf(Address);
    if (!Place)
      continue;
    if (Each.Type == GFX_TYPE_OTHER)
      return std::nullopt;
    uint64_t Size = sizeOfType(Each.Type), Begin = Address - *Place % Size;
    if (!covers(Run, {Begin, Begin + Size}))
      continue;
    if (show(Each.Type, Expected + (Begin - Run.Begin)) ==
        show(Each.Type, Found + (Begin - Run.Begin)))
      return std::nullopt;
    if (!Owner) {
      Owner = &Each;
      Start = Begin;
    }
  }
  if (!Owner)
    return std::nullopt;
  return Difference{nameOf(*Owner, Start),
                    show(Owner->Type, Expected + (Start - Run.Begin)),
                    show(Owner->Type, Found + (Start - Run.Begin))};
}

std::optional<Difference> Results::compare(const Snapshot &Expected,
                                           const Snapshot &Found) const {
  size_t Number = 0;
  for (Span Run : Written) {
    const auto &A = Expected[Number], &B = Found[Number];
    for (size_t At = 0; (At = nextMismatch(A, B, At)) < A.size(); ++At)
      if (auto Real = judge(Run.Begin + At, Run, A.data(), B.data()))
        return Real;
    ++Number;
  }
  return std::nullopt;
}

} // namespace gfx
