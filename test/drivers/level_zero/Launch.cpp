// Checks that a GPU could reach a kernel's arguments, and runs it on them.
#include "test/drivers/level_zero/Launch.h"
#include "test/drivers/level_zero/Counts.h"
#include "test/drivers/level_zero/Residency.h"
#include "test/drivers/level_zero/Role.h"

#include <cstring>

namespace gfx::test_driver {
namespace {

/// An import that kernels see at another address. For the length of a launch,
/// a second copy stands in for the GPU's mapping of the same pages.
class Alias {
public:
  explicit Alias(const Region &Import)
      : Import(Import),
        Lead(reinterpret_cast<uintptr_t>(Import.Address) % PageSize),
        Seen(Lead + Import.Size, PageSize) {
    // Otherwise the kernel reads junk, and its stores are lost.
    if (role().ImportCopiesOnly || !role().bindsImports())
      return;
    Before.assign(Import.Address, Import.end());
    std::memcpy(data(), Before.data(), Before.size());
  }

  std::byte *data() const { return Seen.data() + Lead; }

  /// Stores only what the kernel changed, as the host may use the other bytes.
  void writeBack() const {
    for (size_t I = 0; I < Before.size(); ++I) {
      if (data()[I] == Before[I])
        continue;
      require(!Import.ReadOnly, "a kernel writes to read-only memory");
      Import.Address[I] = data()[I];
    }
  }

private:
  const Region &Import;
  size_t Lead;
  Fenced Seen;
  std::vector<std::byte> Before;
};

using Aliases = std::map<const Region *, Alias>;

/// Where PoCL finds what an argument points to.
const void *translate(const void *Address, Aliases &Moved, Residency &Shown) {
  const Region *Found = findRegion(Address);
  if (!Found)
    return Address;
  std::byte *Start = Found->Bytes;
  if (Found->From == Origin::Import &&
      !(role().importsInPlace() && role().bindsImports()))
    Start = Moved.try_emplace(Found, *Found).first->second.data();
  else if (Found->From == Origin::Memmap)
    Start = Shown.show(*Found);
  return Start + Found->offsetOf(Address);
}

std::vector<size_t> hashReadOnlyMemmaps() {
  std::vector<size_t> Hashes;
  for (const auto &[Address, Each] : regions())
    if (Each.ReadOnly && Each.From == Origin::Memmap)
      Hashes.push_back(std::hash<std::string_view>()(
          {reinterpret_cast<const char *>(Each.Bytes), Each.Size}));
  return Hashes;
}

std::set<const Region *> regionsNamedBy(const Kernel &Code) {
  std::set<const Region *> Named;
  for (size_t I = 0; I < Code.Parameters.size(); ++I)
    if (Code.Parameters[I].IsPointer)
      Named.insert(findRegion(reinterpret_cast<void *>(*Code.Arguments[I])));
  return Named;
}

void run(const Kernel &Code, pocl::Extent Groups) {
  Aliases Moved;
  Residency Shown(regionsNamedBy(Code));
  for (uint32_t I = 0; I < Code.Parameters.size(); ++I) {
    uint64_t Bits = *Code.Arguments[I];
    if (Code.Parameters[I].IsPointer)
      pocl::setPointer(Code.Entry, I,
                       translate(reinterpret_cast<void *>(Bits), Moved, Shown));
    else
      pocl::setScalar(Code.Entry, I, Bits, Code.Parameters[I].Size);
  }

  std::vector<size_t> Before = hashReadOnlyMemmaps();
  pocl::run(Code.Entry, Groups, Code.GroupSize);
  Shown.finish();
  require(hashReadOnlyMemmaps() == Before,
          "a kernel writes to read-only memory");
  for (const auto &[Import, Each] : Moved)
    Each.writeBack();
  ++Counts.Launches;
}

void holdArgument(const Kernel &Code, size_t Index, Command &Work) {
  const void *Address = reinterpret_cast<void *>(*Code.Arguments[Index]);
  Region *Found = findRegion(Address);
  require(!role().NoHostAtomics || !Code.Parameters[Index].HasAtomics ||
              !Found || Found->From == Origin::Device,
          "a kernel uses atomics on host memory");
  if (!Found) {
    require(!Address || role().SystemUsm,
            "an argument points to memory that the GPU cannot reach");
    return;
  }
  require(!Found->Owner || Found->Owner == Code.context(),
          "an argument points to another context's memory");
  require(Found->Size <= role().MaxAllocation || Code.LargeBuffers,
          "the kernel is not built for so large an allocation");
  Work.Holds.push_back(&Found->Uses);
}

} // namespace

Command prepareLaunch(Kernel &Code, pocl::Extent Groups) {
  require(Code.GroupSize[0], "the group size is not set");
  require(Groups[0] && Groups[1] && Groups[2], "there are no groups");
  Command Work{[Code, Groups] { run(Code, Groups); }, {}, {&Code.Uses}};
  for (size_t I = 0; I < Code.Parameters.size(); ++I) {
    require(Code.Arguments[I].has_value(), "an argument is not set");
    if (Code.Parameters[I].IsPointer)
      holdArgument(Code, I, Work);
  }
  // The first argument is the trip count of the outermost loop.
  if (role().IterationTime)
    Work.Time = role().IterationTime * Code.Arguments.at(0).value_or(0);
  return Work;
}

} // namespace gfx::test_driver
