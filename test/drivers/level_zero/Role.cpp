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

static void addTrait(Role &Played, const std::string &Word) {
  const std::map<std::string, bool Role::*> Traits = {
      {"discrete", &Role::Discrete},
      {"no-fp64", &Role::NoFp64},
      {"no-relaxed-limits", &Role::NoRelaxedLimits},
      {"no-host-atomics", &Role::NoHostAtomics},
      {"usm", &Role::SystemUsm},
      {"memmap", &Role::Memmap},
      {"memmap-ignored", &Role::MemmapIgnored},
      {"memmap-writable", &Role::MemmapWritable},
      {"residency-ignored", &Role::ResidencyIgnored},
      {"reuse-cache", &Role::ReuseCache},
      {"reuse-cache-later", &Role::ReuseCacheLater},
      {"import", &Role::Import},
      {"import-pages", &Role::ImportPages},
      {"import-moved", &Role::ImportMoved},
      {"import-copies-only", &Role::ImportCopiesOnly},
      {"timeout", &Role::Timeout},
      {"timeout-silent", &Role::TimeoutSilent}};
  if (!Traits.contains(Word))
    violation("TEST_ZE_ROLE has the unknown word '" + Word + "'");
  Played.*Traits.at(Word) = true;
}

/// A profile is a machine that users have.
static void addWord(Role &Played, const std::string &Word) {
  struct Profile {
    uint32_t DeviceId;
    uint32_t Build;
    const char *Traits;
  };
  const std::map<std::string, Profile> Profiles = {
      {"meteor-lake", {0x7d55, 31294, "import,timeout"}},
      {"arrow-lake", {0x7d51, 36015, "import,memmap,memmap-writable,timeout"}},
      {"lunar-lake",
       {0x64a0, 36015, "import,memmap,memmap-writable,reuse-cache"}},
      {"arc-a",
       {0x56a0, 31294, "discrete,import,no-fp64,no-host-atomics,timeout"}},
      {"battlemage", {0xe20b, 36015, "discrete,import,memmap,reuse-cache"}},
      {"ponte-vecchio", {0x0bd5, 31294, "discrete,import,no-host-atomics"}}};
  auto Found = Profiles.find(Word);
  if (Found == Profiles.end())
    return addTrait(Played, Word);
  Played.DeviceId = Found->second.DeviceId;
  Played.Build = Found->second.Build;
  for (const std::string &Trait : split(Found->second.Traits, ','))
    addTrait(Played, Trait);
}

static Role readRole() {
  Role Played;
  Played.DeviceId = 0xfff0;
  for (const std::string &Word : split(setting("TEST_ZE_ROLE"), ','))
    addWord(Played, Word);
  if (std::string Id = setting("TEST_ZE_DEVICE_ID"); !Id.empty())
    Played.DeviceId = number(Id);
  Played.IpVersion = number(setting("TEST_ZE_IP_VERSION", "0"));
  Played.IterationTime = number(setting("TEST_ZE_ITERATION_TIME", "0"));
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
