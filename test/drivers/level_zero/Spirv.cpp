// Walks the instructions of a SPIR-V module.
#include "test/drivers/level_zero/Spirv.h"
#include "test/drivers/level_zero/Call.h"
#include "test/drivers/level_zero/Role.h"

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
  OpFunctionParameter = 55
};

class Reader {
public:
  void read(uint16_t Code, std::vector<uint32_t> Operands) {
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
      addParameter(Operands[0]);
      break;
    default:
      break;
    }
  }

  const Signatures &kernels() const { return Kernels; }

private:
  static std::string text(const uint32_t *Words) {
    return reinterpret_cast<const char *>(Words);
  }

  static void checkDoubles(bool Used) {
    require(!Used || !role().NoFp64, "the SPIR-V uses doubles, without fp64");
  }

  void startFunction(uint32_t Id) {
    Current = EntryNames.contains(Id) ? &Kernels[EntryNames[Id]] : nullptr;
  }

  void addParameter(uint32_t Type) {
    if (!Current)
      return;
    require(ParameterTypes.contains(Type) && ParameterTypes[Type].Size <= 8,
            "a kernel's parameter is neither a number nor a global pointer");
    Current->push_back(ParameterTypes[Type]);
  }

  std::map<uint32_t, std::string> EntryNames;
  std::map<uint32_t, Parameter> ParameterTypes;
  Signatures Kernels;
  std::vector<Parameter> *Current = nullptr;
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
  return Module.kernels();
}

} // namespace gfx::test_driver
