// Walks the instructions of a SPIR-V module.
#include "test/drivers/level_zero/Spirv.h"
#include "test/drivers/level_zero/Call.h"
#include "test/drivers/level_zero/Role.h"

#include <set>

namespace gfx::test_driver {
namespace {

constexpr uint32_t Magic = 0x07230203;
constexpr uint32_t NewestVersion = 0x00010200;
constexpr size_t HeaderWords = 5;
constexpr uint32_t Float64Capability = 10;
constexpr uint32_t GlobalStorage = 5;

enum Opcode : uint16_t {
  OpExtension = 10,
  OpEntryPoint = 15,
  OpCapability = 17,
  OpTypeInt = 21,
  OpTypeFloat = 22,
  OpTypePointer = 32,
  OpFunction = 54,
  OpFunctionParameter = 55,
  OpVariable = 59,
  OpAccessChain = 65,
  OpInBoundsAccessChain = 66,
  OpPtrAccessChain = 67,
  OpInBoundsPtrAccessChain = 70,
  OpCopyObject = 83,
  OpPtrCastToGeneric = 121,
  OpGenericCastToPtr = 122,
  OpBitcast = 124,
  OpSelect = 169,
  OpAtomicLoad = 227,
  OpAtomicStore = 228,
  OpAtomicXor = 242,
  OpPhi = 245
};

class Reader {
public:
  void read(uint16_t Code, std::vector<uint32_t> Operands) {
    notePointers(Code, Operands);
    // Gives a short instruction its operands, and a string its end.
    Operands.resize(Operands.size() + 3);
    switch (Code) {
    case OpExtension:
      violation("the SPIR-V needs the extension " + text(&Operands[0]));
    case OpCapability:
      checkDoubles(Operands[0] == Float64Capability);
      break;
    case OpEntryPoint:
      EntryNames[Operands[1]] = text(&Operands[2]);
      break;
    case OpTypeFloat:
      checkDoubles(Operands[1] == 64);
      [[fallthrough]];
    case OpTypeInt:
      ParameterTypes[Operands[0]] = {false, Operands[1] / 8};
      break;
    case OpTypePointer:
      if (Operands[1] == GlobalStorage)
        ParameterTypes[Operands[0]] = {true, sizeof(void *)};
      break;
    case OpFunction:
      startFunction(Operands[1]);
      break;
    case OpFunctionParameter:
      addParameter(Operands[0], Operands[1]);
      break;
    default:
      break;
    }
  }

  const Signatures &finish() {
    std::set<uint32_t> Seen;
    while (!AtomicPointers.empty()) {
      uint32_t Id = AtomicPointers.back();
      AtomicPointers.pop_back();
      if (!Seen.insert(Id).second)
        continue;
      if (auto Known = Sources.find(Id); Known != Sources.end())
        std::ranges::copy(Known->second, std::back_inserter(AtomicPointers));
      else
        markAtomics(Id);
    }
    return Kernels;
  }

private:
  static std::string text(const uint32_t *Words) {
    return reinterpret_cast<const char *>(Words);
  }

  void notePointers(uint16_t Code, const std::vector<uint32_t> &Operands) {
    if (Code >= OpAtomicLoad && Code <= OpAtomicXor)
      AtomicPointers.push_back(Operands.at(Code == OpAtomicStore ? 0 : 2));
    switch (Code) {
    case OpVariable:
      Sources[Operands.at(1)] = {};
      break;
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
    case OpCopyObject:
    case OpPtrCastToGeneric:
    case OpGenericCastToPtr:
    case OpBitcast:
      Sources[Operands.at(1)] = {Operands.at(2)};
      break;
    case OpSelect:
      Sources[Operands.at(1)] = {Operands.at(3), Operands.at(4)};
      break;
    case OpPhi:
      for (size_t I = 2; I < Operands.size(); I += 2)
        Sources[Operands[1]].push_back(Operands[I]);
      break;
    default:
      break;
    }
  }

  /// A pointer that is no parameter may lead wherever those do.
  void markAtomics(uint32_t Root) {
    for (auto [Id, Place] : Places)
      if (Id == Root || !Places.contains(Root))
        (*Place.first)[Place.second].HasAtomics = true;
  }

  static void checkDoubles(bool Used) {
    require(!Used || !role().NoFp64, "the SPIR-V uses doubles, without fp64");
  }

  void startFunction(uint32_t Id) {
    Current = EntryNames.contains(Id) ? &Kernels[EntryNames[Id]] : nullptr;
  }

  void addParameter(uint32_t Type, uint32_t Id) {
    if (!Current)
      return;
    require(ParameterTypes.contains(Type) && ParameterTypes[Type].Size <= 8,
            "a kernel's parameter is neither a number nor a global pointer");
    Places[Id] = {Current, Current->size()};
    Current->push_back(ParameterTypes[Type]);
  }

  std::map<uint32_t, std::string> EntryNames;
  std::map<uint32_t, Parameter> ParameterTypes;
  Signatures Kernels;
  std::vector<Parameter> *Current = nullptr;
  /// By id: where a parameter is listed, and what a pointer is derived from.
  std::map<uint32_t, std::pair<std::vector<Parameter> *, size_t>> Places;
  std::map<uint32_t, std::vector<uint32_t>> Sources;
  std::vector<uint32_t> AtomicPointers;
};

} // namespace

std::optional<Signatures> inspectSpirv(std::span<const uint32_t> Words) {
  if (Words.size() < HeaderWords || Words[0] != Magic)
    return std::nullopt;
  require(Words[1] <= NewestVersion, "the SPIR-V is newer than 1.2");

  Reader Module;
  for (Words = Words.subspan(HeaderWords); !Words.empty();) {
    size_t Length = Words[0] >> 16;
    if (Length == 0 || Length > Words.size())
      return std::nullopt;
    Module.read(Words[0] & 0xffff, {Words.begin() + 1, Words.begin() + Length});
    Words = Words.subspan(Length);
  }
  return Module.finish();
}

} // namespace gfx::test_driver
