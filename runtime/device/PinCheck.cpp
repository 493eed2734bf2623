// Runs a kernel that adds a number to an array, and checks every word.
#include "runtime/device/PinCheck.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <sys/mman.h>

// The build assembles PinCheck.spvasm into this file.
asm(".pushsection .rodata\n"
    ".balign 4\n"
    "GfxPinCheckBegin: .incbin \"" GFX_PIN_CHECK_SPIRV "\"\n"
    "GfxPinCheckEnd:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const std::byte GfxPinCheckBegin[],
    GfxPinCheckEnd[];

namespace gfx {

/// The same kernel as PinCheck.spvasm.
constexpr std::string_view AdderPtx = R"(.version 6.0
.target sm_50
.address_size 64
.visible .entry gfx_kernel(.param .u64 count, .param .u64 from, .param .u64 to,
                           .param .u64 addend) {
  .reg .pred %outside;
  .reg .u32 %group, %size, %thread, %value, %addend;
  .reg .u64 %i, %count, %from, %to;
  mov.u32 %group, %ctaid.x;
  mov.u32 %size, %ntid.x;
  mov.u32 %thread, %tid.x;
  mad.lo.u32 %thread, %group, %size, %thread;
  cvt.u64.u32 %i, %thread;
  ld.param.u64 %count, [count];
  setp.ge.u64 %outside, %i, %count;
  @%outside ret;
  ld.param.u64 %from, [from];
  ld.param.u64 %to, [to];
  ld.param.u32 %addend, [addend];
  mad.lo.u64 %from, %i, 4, %from;
  mad.lo.u64 %to, %i, 4, %to;
  ld.u32 %value, [%from];
  add.u32 %value, %value, %addend;
  st.u32 [%to], %value;
  ret;
}
)";

ScratchPages::ScratchPages(size_t Pages) {
  size_t Count = Pages * WordsInPage;
  void *First = mmap(nullptr, Count * sizeof(uint32_t), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (First == MAP_FAILED)
    throw Error(std::string("cannot map memory: ") + std::strerror(errno),
                ErrorKind::OutOfMemory);
  Words = {static_cast<uint32_t *>(First), Count};
}

ScratchPages::~ScratchPages() { munmap(Words.data(), Words.size_bytes()); }

std::span<const uint32_t> ScratchPages::protect() {
  std::iota(Words.begin(), Words.end(), 1);
  if (mprotect(Words.data(), Words.size_bytes(), PROT_READ) != 0)
    throw Error(std::string("cannot protect memory: ") + std::strerror(errno));
  return Words;
}

/// The end of an array, and where the device has it.
struct PinCheck::Operand {
  std::span<const uint32_t> Words;
  std::unique_ptr<Buffer> Memory;
  size_t Offset = 0;
  bool IsPinned = false;
};

PinCheck::PinCheck(Device &Target, bool TryPins)
    : Target(Target), TryPins(TryPins) {
  if (Target.info().takesSpirv())
    Adder = Target.load(CodeFormat::Spirv, {GfxPinCheckBegin, GfxPinCheckEnd});
  else
    Adder = Target.load(CodeFormat::Ptx, std::as_bytes(std::span(AdderPtx)));
}

PinCheck::Operand PinCheck::place(std::span<const uint32_t> Words, size_t Used,
                                  bool ReadOnly) {
  Operand Result;
  Result.Words = Words.last(Used);
  Result.Offset = Words.size_bytes() - Result.Words.size_bytes();
  if (TryPins)
    Result.Memory = Target.pin(const_cast<uint32_t *>(Words.data()),
                               Words.size_bytes(), ReadOnly);
  Result.IsPinned = Result.Memory != nullptr;
  if (!Result.IsPinned)
    Result.Memory = Target.allocate(Words.size_bytes());
  return Result;
}

void PinCheck::add(const Operand &From, const Operand &To,
                   std::span<uint32_t> Out) {
  std::vector<uint32_t> Expected(From.Words.begin(), From.Words.end());
  Addend += 0x01010101;
  for (uint32_t &Word : Expected)
    Word += Addend;

  size_t Size = From.Words.size_bytes();
  if (!From.IsPinned)
    Target.upload(*From.Memory, From.Offset, From.Words.data(), Size);
  uint32_t GroupSize = std::min(64U, Adder->maxGroupSize());
  const Argument Arguments[] = {Argument::scalar(Expected.size()),
                                Argument::pointer(*From.Memory, From.Offset),
                                Argument::pointer(*To.Memory, To.Offset),
                                Argument::scalar(Addend)};
  Event Done = Target.launch(*Adder, Expected.size() / GroupSize + 1, GroupSize,
                             Arguments);
  volatile uint32_t &Before = *(Out.data() - 1);
  volatile uint32_t &After = *(Out.data() + Out.size());
  Before = Addend;
  After = Addend;
  if (!To.IsPinned)
    Done = Target.download(Out.last(Expected.size()).data(), *To.Memory,
                           To.Offset, Size);
  Target.wait(Done);

  auto [Got, Wanted] = std::ranges::mismatch(To.Words, Expected);
  if (Wanted != Expected.end())
    throw Error("a test kernel left " + std::to_string(*Got) + ", not " +
                std::to_string(*Wanted) + ", in word " +
                std::to_string(Wanted - Expected.begin()));
  if (Before != Addend || After != Addend)
    throw Error("a test kernel overwrote the neighbours of its array");
}

PinCheck::Pinned PinCheck::run(std::span<const uint32_t> In,
                               std::span<uint32_t> Out) {
  Operand From = place(In, In.size(), /*ReadOnly=*/true);
  Operand To = place(Out, In.size(), /*ReadOnly=*/false);
  add(From, To, Out);
  for (uint32_t &Word : Out.last(In.size()))
    Word = ~Word;
  add(To, To, Out);
  return {From.IsPinned, To.IsPinned};
}

} // namespace gfx
