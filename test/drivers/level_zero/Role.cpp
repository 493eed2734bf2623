// Reads the TEST_ZE_ variables.
#include "test/drivers/level_zero/Role.h"
#include "test/drivers/level_zero/Call.h"

#include <map>
#include <sstream>

namespace gfx::test_driver {

static std::string setting(const char *Name, const char *Default = "") {
  const char *Value = std::getenv(Name);
  return Value ? Value : Default;
}

static std::vector<std::string> split(const std::string &Text, char Separator) {
  std::vector<std::string> Words;
  std::istringstream Stream(Text);
  for (std::string Word; std::getline(Stream, Word, Separator);)
    Words.push_back(Word);
  return Words;
}

static uint64_t number(const std::string &Text) {
  char *End = nullptr;
  uint64_t Value = std::strtoull(Text.c_str(), &End, 0);
  if (Text.empty() || *End)
    violation("'" + Text + "' in a TEST_ZE_ variable is not a number");
  return Value;
}

static ze_result_t parseResult(const std::string &Word) {
  if (Word == "lost")
    return ZE_RESULT_ERROR_DEVICE_LOST;
  if (Word == "memory")
    return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  if (Word == "unknown")
    return ZE_RESULT_ERROR_UNKNOWN;
  return static_cast<ze_result_t>(number(Word));
}

static Fault parseFault(const std::string &Text) {
  std::vector<std::string> Parts = split(Text, ':');
  if (Parts.size() != 3)
    violation("'" + Text + "' in TEST_ZE_FAIL is not CALL:N:RESULT");
  bool AndLater = Parts[1].ends_with('+');
  uint64_t First = number(Parts[1].substr(0, Parts[1].size() - AndLater));
  return {Parts[0], First, AndLater ? UINT64_MAX : First,
          parseResult(Parts[2])};
}

static Role readRole() {
  const std::map<std::string, bool Role::*> Traits = {
      {"discrete", &Role::Discrete},
      {"no-fp64", &Role::NoFp64},
      {"no-relaxed-limits", &Role::NoRelaxedLimits},
      {"usm", &Role::SystemUsm},
      {"memmap", &Role::Memmap},
      {"memmap-ignored", &Role::MemmapIgnored},
      {"import", &Role::Import},
      {"import-pages", &Role::ImportPages},
      {"import-moved", &Role::ImportMoved},
      {"import-copies-only", &Role::ImportCopiesOnly}};

  Role Played;
  for (const std::string &Word : split(setting("TEST_ZE_ROLE"), ',')) {
    if (!Traits.contains(Word))
      violation("TEST_ZE_ROLE has the unknown word '" + Word + "'");
    Played.*Traits.at(Word) = true;
  }
  Played.DeviceId = number(setting("TEST_ZE_DEVICE_ID", "0xfff0"));
  Played.Memory = number(setting("TEST_ZE_MEMORY", "0x400000000"));
  Played.MaxAllocation =
      std::min(Played.Memory, number(setting("TEST_ZE_LIMIT", "0xffffe000")));
  Played.PrintsCounts = number(setting("TEST_ZE_COUNTS", "0"));
  for (const std::string &Text : split(setting("TEST_ZE_FAIL"), ','))
    Played.Faults.push_back(parseFault(Text));
  return Played;
}

const Role &role() {
  static const Role &Played = *new Role(readRole());
  return Played;
}

} // namespace gfx::test_driver
