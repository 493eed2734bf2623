// Converts arguments as a call would, from the types that both sides describe.
#include "runtime/queue/Arguments.h"

#include "runtime/support/Numbers.h"

#include "runtime/support/Span.h"

#include <cstring>

namespace gfx {
namespace {

enum class Fit { Exact, Converted, None };

uint64_t kindOf(uint64_t Type) { return Type % __GFX_KINDS; }
uint64_t bytesOf(uint64_t Type) { return Type / __GFX_KINDS; }
bool isInteger(uint64_t Type) {
  return kindOf(Type) == __GFX_SIGNED || kindOf(Type) == __GFX_UNSIGNED;
}
bool isNumber(uint64_t Type) {
  return kindOf(Type) == __GFX_FLOAT ? bytesOf(Type) >= sizeof(float)
                                     : isInteger(Type) && bytesOf(Type) <= 8;
}
bool isPointer(uint64_t Type) {
  return kindOf(Type) == __GFX_POINTER || kindOf(Type) == __GFX_ARRAY;
}

/// A parameter's type, or its pointee's, in the form that arguments have.
uint64_t typeOf(const GfxFormal &Formal) {
  if (Formal.Kind == GFX_FORMAL_BOOL)
    return __GFX_TYPE(__GFX_UNSIGNED, sizeof(bool));
  uint64_t Type = __GFX_TYPE(__GFX_BYTES, Formal.Size);
  withType(Formal.Type, [&]<typename T>(T) {
    Type = __GFX_TYPE(std::is_floating_point_v<T> ? __GFX_FLOAT
                      : std::is_signed_v<T>       ? __GFX_SIGNED
                                                  : __GFX_UNSIGNED,
                      sizeof(T));
  });
  return Type;
}

const void *objectOf(const Actual &Given) {
  return const_cast<const void *>(Given.__object);
}

template <typename T> T load(const Actual &Given) {
  T Value;
  std::memcpy(&Value, objectOf(Given), sizeof Value);
  return Value;
}

/// x86's long double holds every 64-bit integer exactly.
long double numberOf(const Actual &Given) {
  uint64_t Size = bytesOf(Given.__type);
  if (kindOf(Given.__type) == __GFX_FLOAT)
    return Size == sizeof(float)    ? load<float>(Given)
           : Size == sizeof(double) ? load<double>(Given)
                                    : load<long double>(Given);
  uint64_t Bits = 0;
  std::memcpy(&Bits, objectOf(Given), Size);
  if (kindOf(Given.__type) == __GFX_UNSIGNED)
    return Bits;
  uint64_t Spare = 64 - 8 * Size;
  return static_cast<int64_t>(Bits << Spare) >> Spare;
}

uint64_t pointerOf(const Actual &Given) {
  if (kindOf(Given.__type) == __GFX_ARRAY)
    return addressOf(objectOf(Given));
  return isPointer(Given.__type) ? load<uint64_t>(Given) : 0;
}

Fit fitPointer(const GfxFormal &Formal, const Actual &Given) {
  if (!isPointer(Given.__type)) {
    bool IsNull = isInteger(Given.__type) && isNumber(Given.__type) &&
                  numberOf(Given) == 0;
    return IsNull ? Fit::Converted : Fit::None;
  }
  uint64_t Wanted = typeOf(Formal);
  uint64_t Has = Given.__pointee;
  if (Has == __GFX_UNKNOWN)
    return isNumber(Wanted) ? Fit::Converted : Fit::Exact;
  if (Has == Wanted)
    return Fit::Exact;
  if (Formal.Size == 0)
    return Fit::Converted;
  if (bytesOf(Has) != bytesOf(Wanted))
    return Fit::None;
  if (!isNumber(Has) && !isNumber(Wanted))
    return Fit::Exact;
  return isInteger(Has) && isInteger(Wanted) ? Fit::Converted : Fit::None;
}

Fit fitValue(const GfxFormal &Formal, const Actual &Given) {
  uint64_t Type = Given.__type;
  if (Formal.Kind == GFX_FORMAL_POINTER)
    return fitPointer(Formal, Given);
  if (Formal.Kind != GFX_FORMAL_BYTES) {
    if (Type == typeOf(Formal))
      return Fit::Exact;
    bool IsTest = Formal.Kind == GFX_FORMAL_BOOL && isPointer(Type);
    return isNumber(Type) || IsTest ? Fit::Converted : Fit::None;
  }
  if (bytesOf(Type) != Formal.Size)
    return Fit::None;
  if (kindOf(Type) == __GFX_UNCOPYABLE || kindOf(Type) == __GFX_ARRAY)
    return Formal.Flags & GFX_FORMAL_REFERENCE ? Fit::Exact : Fit::None;
  // What remains is structs, and numbers and pointers that have no other kind.
  bool HasOtherKind = (isNumber(Type) && Formal.Size <= 8) ||
                      (isPointer(Type) && Given.__pointee != __GFX_UNKNOWN);
  return HasOtherKind ? Fit::None : Fit::Exact;
}

bool isMutableReference(const GfxFormal &Formal) {
  return (Formal.Flags & GFX_FORMAL_REFERENCE) &&
         !(Formal.Flags & GFX_FORMAL_CONST);
}

Fit fit(const GfxFormal &Formal, const Actual &Given) {
  Fit Result = fitValue(Formal, Given);
  return Result != Fit::Exact && isMutableReference(Formal) ? Fit::None
                                                            : Result;
}

void convert(const GfxFormal &Formal, const Actual &Given, void *To) {
  auto Store = [&](auto Value) { std::memcpy(To, &Value, sizeof Value); };
  if (Formal.Kind == GFX_FORMAL_POINTER)
    return Store(pointerOf(Given));
  if (Formal.Kind == GFX_FORMAL_BOOL)
    return Store(isPointer(Given.__type) ? pointerOf(Given) != 0
                                         : numberOf(Given) != 0);
  if (Formal.Kind == GFX_FORMAL_BYTES || Given.__type == typeOf(Formal)) {
    std::memcpy(To, objectOf(Given), bytesOf(Given.__type));
    return;
  }
  long double Value = numberOf(Given);
  withType(Formal.Type, [&]<typename T>(T) {
    if (std::is_floating_point_v<T>)
      Store(static_cast<T>(Value));
    else // Wraps round, as a conversion between integers does.
      Store(static_cast<T>(static_cast<__int128_t>(Value)));
  });
}

std::string nameArgument(const GfxKernelFunction &Function, size_t Index) {
  return "argument " + std::to_string(Index + 1) + " of '" +
         fullNameOf(Function) + "'";
}

} // namespace

std::string fullNameOf(const GfxKernelFunction &Function) {
  return Function.FullName ? Function.FullName : Function.Name;
}

unsigned countConversions(const GfxKernelFunction &Function,
                          std::span<const Actual> Actuals) {
  if (Actuals.size() != Function.FormalCount)
    throw Refusal(GFX_WRONG_ARGUMENT_COUNT,
                  "'" + fullNameOf(Function) + "' takes " +
                      std::to_string(Function.FormalCount) +
                      " arguments, not " + std::to_string(Actuals.size()));
  unsigned Count = 0;
  for (size_t I = 0; I < Actuals.size(); ++I) {
    Fit How = fit(Function.Formals[I], Actuals[I]);
    if (How == Fit::None)
      throw Refusal(GFX_WRONG_ARGUMENT_TYPE,
                    nameArgument(Function, I) +
                        " does not convert to its parameter's type");
    Count += How == Fit::Converted;
  }
  return Count;
}

BoundCall::BoundCall(const GfxKernelFunction &Function,
                     std::span<const Actual> Actuals,
                     const SharedTest &IsShared)
    : Function(Function) {
  std::span Formals(Function.Formals, Function.FormalCount);
  auto BlocksFor = [](const GfxFormal &Formal) {
    return 1 +
           (Formal.Kind == GFX_FORMAL_BYTES ? Formal.Size / sizeof(Block) : 0);
  };
  auto BindsInPlace = [&](size_t I) {
    return (Formals[I].Flags & GFX_FORMAL_REFERENCE) &&
           fit(Formals[I], Actuals[I]) == Fit::Exact &&
           (Formals[I].Kind == GFX_FORMAL_BYTES ||
            kindOf(Actuals[I].__type) != __GFX_ARRAY) &&
           IsShared(addressOf(objectOf(Actuals[I])));
  };
  size_t Blocks = 0;
  for (size_t I = 0; I < Formals.size(); ++I)
    Blocks += BindsInPlace(I) ? 0 : BlocksFor(Formals[I]);
  Storage.resize(Blocks);

  Block *Next = Storage.data();
  for (size_t I = 0; I < Formals.size(); ++I) {
    const GfxFormal &Formal = Formals[I];
    const Actual &Given = Actuals[I];
    if (BindsInPlace(I)) {
      Addresses.push_back(const_cast<void *>(objectOf(Given)));
      continue;
    }
    uint64_t Pointer = Formal.Kind == GFX_FORMAL_POINTER ? pointerOf(Given) : 0;
    if (isMutableReference(Formal) ||
        kindOf(Given.__type) == __GFX_UNCOPYABLE ||
        (Pointer && !IsShared(Pointer)))
      throw Refusal(GFX_NOT_SHARED,
                    nameArgument(Function, I) +
                        " is not in shared memory: call _GFX_share first");
    convert(Formal, Given, Next);
    Addresses.push_back(Next);
    Next += BlocksFor(Formal);
  }
}

} // namespace gfx
