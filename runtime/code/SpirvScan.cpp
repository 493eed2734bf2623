// One pass is enough, because SPIR-V defines each type before it is used.
#include "runtime/code/SpirvScan.h"

#include "runtime/support/Arithmetic.h"

#include <cstring>
#include <map>
#include <vector>

namespace gfx {
namespace {

enum Opcode : uint16_t {
  TypeBool = 20,
  TypeInt = 21,
  TypeFloat = 22,
  TypeVector = 23,
  TypeArray = 28,
  TypeStruct = 30,
  TypePointer = 32,
  Constant = 43,
  Variable = 59,
  FirstAtomic = 227,
  LastAtomic = 242
};

constexpr size_t HeaderWords = 5;
constexpr uint32_t FunctionStorage = 7;

/// Calls Visit with each instruction's opcode and words.
template <typename Function>
void forEachInstruction(Bytes Module, Function Visit) {
  std::vector<uint32_t> Words(Module.size() / sizeof(uint32_t) + 1);
  std::memcpy(Words.data(), Module.data(), Module.size());
  for (size_t At = HeaderWords, Length = 0; At < Words.size(); At += Length) {
    Length = Words[At] >> 16;
    if (Length == 0 || At + Length > Words.size())
      break;
    Visit(static_cast<uint16_t>(Words[At]),
          std::span<const uint32_t>(Words).subspan(At, Length));
  }
}

} // namespace

bool hasAtomics(Bytes Module) {
  bool Found = false;
  forEachInstruction(Module, [&](uint16_t Code, std::span<const uint32_t>) {
    Found |= Code >= FirstAtomic && Code <= LastAtomic;
  });
  return Found;
}

uint64_t countLocalBytes(Bytes Module) {
  // By id: of types, of constants and of pointer types.
  std::map<uint32_t, uint64_t> Size, Value, PointeeSize;
  uint64_t Total = 0;
  forEachInstruction(
      Module, [&](uint16_t Code, std::span<const uint32_t> Words) {
        auto Word = [&](size_t I) { return I < Words.size() ? Words[I] : 0; };
        switch (Code) {
        case TypeBool:
          Size[Word(1)] = 1;
          break;
        case TypeInt:
        case TypeFloat:
          Size[Word(1)] = Word(2) / 8;
          break;
        case TypeVector:
          Size[Word(1)] = Size[Word(2)] * Word(3);
          break;
        case TypeArray:
          Size[Word(1)] = saturatingProduct(Size[Word(2)], Value[Word(3)]);
          break;
        case TypeStruct:
          for (size_t Member = 2; Member < Words.size(); ++Member)
            Size[Word(1)] = saturatingSum(Size[Word(1)], Size[Word(Member)]);
          break;
        case TypePointer:
          Size[Word(1)] = sizeof(uint64_t);
          PointeeSize[Word(1)] = Size[Word(3)];
          break;
        case Constant:
          Value[Word(2)] = uint64_t{Word(4)} << 32 | Word(3);
          break;
        case Variable:
          if (Word(3) == FunctionStorage)
            Total = saturatingSum(Total, PointeeSize[Word(1)]);
          break;
        default:
          break;
        }
      });
  return Total;
}

} // namespace gfx
