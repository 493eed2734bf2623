// Lays out an input and an output in each kind of memory that programs pin.
#include "utils/info/MemoryKinds.h"

#include "runtime/support/Span.h"

#include <array>
#include <numeric>

namespace gfx::info {
namespace {

constexpr size_t Page = ScratchPages::WordsInPage;
constexpr size_t Line = Device::CacheLine / sizeof(uint32_t);
constexpr size_t Length = 2 * Page + Line;
/// Two arrays, and room to start the second at a line with a word on each side.
constexpr size_t Room = 2 * Length + Line + 3;

const char *routeOf(bool Pinned) { return Pinned ? "in place" : "copied"; }

std::string describe(PinCheck::Pinned Used) {
  if (Used.In == Used.Out)
    return routeOf(Used.In);
  return std::string("input ") + routeOf(Used.In) + ", output " +
         routeOf(Used.Out);
}

/// The input starts one word into the room. The output is of whole lines.
std::string tryPair(PinCheck &Check, std::span<uint32_t> Words) {
  std::iota(Words.begin(), Words.end(), 1);
  uint64_t Earliest = addressOf(&Words[Length + 2]);
  auto *Out =
      static_cast<uint32_t *>(pointerTo(roundUp(Earliest, Device::CacheLine)));
  return describe(Check.run(Words.subspan(1, Length), {Out, Length}));
}

std::string tryInput(PinCheck &Check, std::span<const uint32_t> In) {
  ScratchPages Result(In.size() / Page + 3);
  return routeOf(Check.run(In, Result.words().subspan(Page, In.size())).In);
}

std::string tryWholePages(PinCheck &Check) {
  ScratchPages Pages(6);
  std::span<uint32_t> Words = Pages.words();
  std::iota(Words.begin(), Words.end(), 1);
  return describe(
      Check.run(Words.first(2 * Page), Words.subspan(3 * Page, 2 * Page)));
}

std::string tryHeap(PinCheck &Check) {
  std::vector<uint32_t> Words(Room);
  return tryPair(Check, Words);
}

std::string tryStack(PinCheck &Check) {
  std::array<uint32_t, Room> Words{};
  return tryPair(Check, Words);
}

/// A value puts it in pages that are mapped from the program's file.
std::string tryStatic(PinCheck &Check) {
  static std::array<uint32_t, Room> Words = {1};
  return tryPair(Check, Words);
}

std::string tryConstant(PinCheck &Check) {
  static constexpr std::array<uint32_t, Length> Words = {2, 3, 5, 7, 11};
  return tryInput(Check, Words);
}

std::string tryProtected(PinCheck &Check) {
  ScratchPages Pages(2);
  return tryInput(Check, Pages.protect());
}

std::string tryNeighbours(PinCheck &Check) {
  alignas(Device::CacheLine) std::array<uint32_t, Line> Words = {1, 2, 3, 4};
  return describe(Check.run(std::span(Words).subspan(1, 6),
                            std::span(Words).subspan(8, 6)));
}

/// New pages take the address of the last, which a driver might remember.
std::string tryReused(PinCheck &Check) {
  tryWholePages(Check);
  return tryWholePages(Check);
}

std::string tryLarge(PinCheck &Check) {
  constexpr size_t PagesIn4GiB = size_t{1} << 20;
  ScratchPages In(1);
  ScratchPages Out(PagesIn4GiB + 3);
  std::iota(In.words().begin(), In.words().end(), 1);
  return routeOf(
      Check.run(In.words(), Out.words().subspan(Page, (PagesIn4GiB + 1) * Page))
          .Out);
}

constexpr MemoryKind Kinds[] = {{"whole pages", tryWholePages},
                                {"heap", tryHeap},
                                {"stack", tryStack},
                                {"static", tryStatic},
                                {"constant", tryConstant},
                                {"protected", tryProtected},
                                {"neighbours", tryNeighbours},
                                {"reused address", tryReused},
                                {"over 4 GB", tryLarge}};

} // namespace

std::span<const MemoryKind> memoryKinds(bool Large) {
  return std::span(Kinds).first(std::size(Kinds) - (Large ? 0 : 1));
}

} // namespace gfx::info
