// Saves each byte that a witness is about to store to, if nothing else has.
#include "runtime/launch/verify/Strays.h"

#include "runtime/support/HostMemory.h"

namespace gfx {
namespace {

struct Saved {
  uint64_t Address;
  std::vector<std::byte> Old;
  bool IsPrivate;
};

struct Record : GfxStores {
  const Frame &Launch;
  SpanSet Covered;
  std::vector<Saved> Others;
  const void *Caller;
};

void note(GfxStores *Self, const void *Address, uint64_t Size,
          uint32_t IsPrivate) {
  auto &Stores = static_cast<Record &>(*Self);
  // The witness's own frame lies between these. A team reaches it through
  // pointers that it has kept over a barrier.
  if (Address > __builtin_frame_address(0) && Address < Stores.Caller)
    return;
  size_t Count = Stores.Others.size();
  Stores.Covered.forEachGapIn(spanOf(Address, Size), [&](Span Gap) {
    Stores.Launch.Ranges.download(Gap, Stores.Launch.Spent);
    Stores.Others.push_back(
        {Gap.Begin, std::vector<std::byte>(sizeOf(Gap)), IsPrivate != 0});
    copyReadable(Stores.Others.back().Old.data(), Gap);
  });
  if (Stores.Others.size() != Count)
    Stores.Covered.add(spanOf(Address, Size));
}

} // namespace

std::optional<uint64_t> findStrayStore(const Frame &Launch,
                                       const SpanSet &Known) {
  Record Stores{{note}, Launch, Known, {}, __builtin_frame_address(0)};
  for (uint64_t Index = 0; Index < Launch.Counts[0]; ++Index)
    Launch.Witness(Launch.Captures, Index, &Stores);

  for (const Saved &Each : Stores.Others) {
    auto *Now = static_cast<std::byte *>(pointerTo(Each.Address));
    for (size_t At = 0; At < Each.Old.size(); ++At) {
      if (Now[At] == Each.Old[At])
        continue;
      if (!Each.IsPrivate)
        return Each.Address + At;
      Now[At] = Each.Old[At];
    }
  }
  return std::nullopt;
}

} // namespace gfx
