// Every reduction operator, for every type.
#include "runtime/data/Reduction.h"

#include "runtime/support/Numbers.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace gfx {
namespace {

constexpr uint32_t ClearIfAny = 0x100, SetIfAny = 0x101;

/// A loop may hold a null pointer to a reduction that it never updates.
bool isAbsent(Span Bytes) { return isEmpty(Bytes) || Bytes.Begin < PageSize; }

template <typename T> T identity(uint32_t Op) {
  switch (Op) {
  case GFX_OP_ADD:
    return -T{0};
  case GFX_OP_MUL:
  case GFX_OP_LOGICAL_AND:
  case ClearIfAny:
    return 1;
  case GFX_OP_AND:
  case GFX_OP_RECORD:
    return static_cast<T>(-1);
  default:
    return 0;
  }
}

/// Integers of every type wrap, as unsigned ones do.
uint64_t applyArithmetic(uint32_t Op, uint64_t Total, uint64_t Part) {
  switch (Op) {
  case GFX_OP_ADD:
    return Total + Part;
  case GFX_OP_MUL:
    return Total * Part;
  case GFX_OP_AND:
    return Total & Part;
  case GFX_OP_OR:
    return Total | Part;
  default:
    return Total ^ Part;
  }
}

template <typename T> T applyToFloats(uint32_t Op, T Total, T Part) {
  if (Op == GFX_OP_ADD)
    return Total + Part;
  if (Op == GFX_OP_MUL)
    return Total * Part;
  // With -0 below +0, the order of the parts does not matter.
  if (Total == Part)
    return std::signbit(Total) == (Op == GFX_OP_FMIN) ? Total : Part;
  return Op == GFX_OP_FMIN ? std::fmin(Total, Part) : std::fmax(Total, Part);
}

template <typename T> T apply(uint32_t Op, T Total, T Part) {
  switch (Op) {
  case GFX_OP_LOGICAL_AND:
    return Total != 0 && Part != 0;
  case GFX_OP_LOGICAL_OR:
    return Total != 0 || Part != 0;
  case ClearIfAny:
    return Part == 0 ? 0 : Total;
  case SetIfAny:
    return Part != 0 ? 1 : Total;
  case GFX_OP_MIN:
    return Part < Total ? Part : Total;
  case GFX_OP_MAX:
    return Part > Total ? Part : Total;
  default:
    if constexpr (std::is_integral_v<T>)
      return static_cast<T>(applyArithmetic(Op, Total, Part));
    else
      return applyToFloats(Op, Total, Part);
  }
}

/// A variable may be a member of a packed struct.
template <typename T> T load(const std::byte *From) {
  T Value;
  std::memcpy(&Value, From, sizeof Value);
  return Value;
}

using RecordKey = std::array<uint64_t, GFX_RECORD_KEY_WORDS>;

/// Precedes a record's variable, which itself never changes.
struct RecordHeader {
  std::span<const GfxVariable> Fields;
  /// So far: a launch in pieces combines several times.
  RecordKey Least = {UINT64_MAX, UINT64_MAX};
};

void combineRecords(RecordHeader &Header, const std::byte *Copies, size_t Count,
                    size_t Stride) {
  const std::byte *Winner = nullptr;
  for (size_t Part = 0; Part < Count; ++Part)
    if (auto Key = load<RecordKey>(Copies + Part * Stride);
        Key < Header.Least) {
      Header.Least = Key;
      Winner = Copies + Part * Stride + sizeof Key;
    }
  for (size_t I = 0; Winner && I < Header.Fields.size(); ++I)
    std::memcpy(pointerTo(Header.Fields[I].Bytes.Begin),
                Winner + I * sizeof(uint64_t), sizeOf(Header.Fields[I].Bytes));
}

} // namespace

const uint64_t *startRecord(std::span<const GfxVariable> Fields,
                            Scratch &Memory) {
  constexpr size_t HeaderWords = sizeof(RecordHeader) / sizeof(uint64_t);
  std::span<uint64_t> Words = Memory.array<uint64_t>(
      HeaderWords + GFX_RECORD_KEY_WORDS + Fields.size());
  new (Words.data()) RecordHeader{Fields};
  for (size_t I = 0; I < Fields.size(); ++I)
    if (!isAbsent(Fields[I].Bytes))
      std::memcpy(&Words[HeaderWords + GFX_RECORD_KEY_WORDS + I],
                  pointerTo(Fields[I].Bytes.Begin), sizeOf(Fields[I].Bytes));
  return &Words[HeaderWords];
}

bool isReduction(uint32_t Op, uint32_t Type) {
  if (Op == GFX_OP_RECORD)
    return Type == GFX_TYPE_U64;
  if (Type == GFX_TYPE_OTHER || Type > GFX_TYPE_F64)
    return false;
  bool Float = Type >= GFX_TYPE_F32;
  if (Op == GFX_OP_AND || Op == GFX_OP_OR || Op == GFX_OP_XOR)
    return !Float;
  if (Op == GFX_OP_FMIN || Op == GFX_OP_FMAX)
    return Float;
  return (Op >= GFX_OP_ADD && Op <= GFX_OP_MAX) || Op == ClearIfAny ||
         Op == SetIfAny;
}

uint32_t keepingSeed(uint32_t Op) {
  if (Op == GFX_OP_LOGICAL_AND)
    return ClearIfAny;
  return Op == GFX_OP_LOGICAL_OR ? SetIfAny : Op;
}

bool obeysSeedRule(Span Bytes, uint32_t Type, uint32_t Rule) {
  bool Obeys = true;
  if (isAbsent(Bytes))
    return Obeys;
  const auto *Seeds = static_cast<const std::byte *>(pointerTo(Bytes.Begin));
  withType(Type, [&]<typename T>(T) {
    for (size_t At = 0; At + sizeof(T) <= sizeOf(Bytes); At += sizeof(T)) {
      T Seed = load<T>(Seeds + At);
      Obeys &= Rule == GFX_SEED_NUMBER
                   ? !std::isnan(Seed)
                   : Seed == 0 || (Seed == 1 && Rule != GFX_SEED_ZERO);
    }
  });
  return Obeys;
}

GfxVariable reductionVariable(const GfxParam &Param, const GfxArg &Arg) {
  Span Fixed = {Arg.Value, Arg.Value + accumulatorBytes(Param, Arg)};
  return {Param.Op, Param.Type, Param.Count ? Fixed : Arg.Written};
}

uint64_t accumulatorLength(const GfxParam &Param, const GfxArg &Arg) {
  return Param.Count
             ? Param.Count
             : std::bit_ceil(sizeOf(Arg.Written) / sizeOfType(Param.Type));
}

uint64_t accumulatorBytes(const GfxParam &Param, const GfxArg &Arg) {
  return accumulatorLength(Param, Arg) * sizeOfType(Param.Type);
}

void initializeCopy(const GfxVariable &Variable, std::byte *Copy) {
  size_t Size = sizeOf(Variable.Bytes);
  if (isAbsent(Variable.Bytes) || Variable.Op == GFX_OP_PRIVATE)
    return;
  // The identity of a minimum is an infinity or a NaN, which -ffast-math code
  // cannot take. Counting the first value again does no harm.
  if (Variable.Op == GFX_OP_LAST || Variable.Op == GFX_OP_MIN ||
      Variable.Op == GFX_OP_MAX || Variable.Op == GFX_OP_FMIN ||
      Variable.Op == GFX_OP_FMAX) {
    std::memcpy(Copy, pointerTo(Variable.Bytes.Begin), Size);
    return;
  }
  withType(Variable.Type, [&]<typename T>(T) {
    T Identity = identity<T>(Variable.Op);
    for (size_t At = 0; At + sizeof(T) <= Size; At += sizeof(T))
      std::memcpy(Copy + At, &Identity, sizeof(T));
  });
}

void combineCopies(const GfxVariable &Variable, const std::byte *Copies,
                   size_t Count, size_t Stride) {
  size_t Size = sizeOf(Variable.Bytes);
  auto *Result = static_cast<std::byte *>(pointerTo(Variable.Bytes.Begin));
  if (isAbsent(Variable.Bytes) || Variable.Op == GFX_OP_PRIVATE)
    return;
  if (Variable.Op == GFX_OP_RECORD)
    return combineRecords(reinterpret_cast<RecordHeader *>(Result)[-1], Copies,
                          Count, Stride);
  if (Variable.Op == GFX_OP_LAST) {
    std::memcpy(Result, Copies + (Count - 1) * Stride, Size);
    return;
  }
  withType(Variable.Type, [&]<typename T>(T) {
    for (size_t At = 0; At + sizeof(T) <= Size; At += sizeof(T)) {
      T Total = load<T>(Result + At);
      for (size_t Part = 0; Part < Count; ++Part)
        Total = apply(Variable.Op, Total, load<T>(Copies + Part * Stride + At));
      // What no iteration has updated may be read-only, or another thread's.
      const auto *Bits = reinterpret_cast<const std::byte *>(&Total);
      if (!std::equal(Bits, Bits + sizeof(T), Result + At))
        std::memcpy(Result + At, &Total, sizeof(T));
    }
  });
}

} // namespace gfx
