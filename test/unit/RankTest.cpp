// Which of three devices a rank of an MPI job takes.
#include "test/unit/Fixture.h"

namespace gfx::test {
namespace {

constexpr const char *OpenMpi = "OMPI_COMM_WORLD_LOCAL_RANK";
constexpr const char *Mpich = "MPI_LOCALRANKID";
constexpr const char *Mvapich = "MV2_COMM_WORLD_LOCAL_RANK";
constexpr const char *Pals = "PALS_LOCAL_RANKID";
constexpr const char *Pmi = "PMI_LOCAL_RANK";
constexpr const char *Slurm = "SLURM_LOCALID";

class Ranks : public RuntimeTest {
protected:
  using Variables = std::vector<std::pair<const char *, const char *>>;

  /// The device of target(gfx:Number) in a new process.
  std::string choose(const Variables &Given, int64_t Number = -1) {
    restart();
    for (const char *Name :
         {OpenMpi, Mpich, Mvapich, Pals, Pmi, Slurm, "GFX_DEVICE"})
      unsetenv(Name);
    for (auto [Name, Value] : Given)
      setenv(Name, Value, 1);
    Settings = readOptions();
    for (auto [Name, Value] : Given)
      unsetenv(Name);
    DeviceCount = 3;
    const Gpu *Found = runtime().Devices.find(Number);
    return Found ? Found->label() : "none";
  }
};

TEST_F(Ranks, EachLauncherSpreadsThemAndWrapsRound) {
  EXPECT_EQ(choose({}), "fake:0");
  for (const char *Name : {OpenMpi, Mpich, Mvapich, Pals, Pmi, Slurm}) {
    EXPECT_EQ(choose({{Name, "2"}}), "fake:2") << Name;
    EXPECT_EQ(choose({{Name, "4"}}), "fake:1") << Name;
  }
  EXPECT_EQ(choose({{OpenMpi, "2"}}, 2), "fake:1");
}

TEST_F(Ranks, OnlyANumberInGfxDeviceOverridesThem) {
  EXPECT_EQ(choose({{OpenMpi, "1"}, {"GFX_DEVICE", "auto"}}), "fake:1");
  EXPECT_EQ(choose({{OpenMpi, "1"}, {"GFX_DEVICE", "auto:0"}}), "fake:0");
  EXPECT_EQ(choose({{OpenMpi, "1"}, {"GFX_DEVICE", "auto:3"}}), "none");
}

TEST_F(Ranks, MpiComesBeforeSlurmAndBadValuesArePassedOver) {
  EXPECT_EQ(choose({{Slurm, "0"}, {Mpich, "1"}}), "fake:1");
  EXPECT_EQ(choose({{Slurm, "2"}, {OpenMpi, "0"}}), "fake:0");
  for (const char *Bad : {"", "-1", "1x", "4294967297"}) {
    EXPECT_EQ(choose({{OpenMpi, Bad}}), "fake:0") << Bad;
    EXPECT_EQ(choose({{OpenMpi, Bad}, {Slurm, "2"}}), "fake:2") << Bad;
  }
}

} // namespace
} // namespace gfx::test
