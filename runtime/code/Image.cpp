// Checks a kernel image once, so that later uses can trust it.
#include "runtime/code/Image.h"

#include "runtime/code/SpirvScan.h"
#include "runtime/data/Reduction.h"
#include "runtime/support/Arithmetic.h"
#include "runtime/support/Error.h"
#include "runtime/support/Version.h"

#include <algorithm>
#include <cstring>
#include <xxhash.h>

namespace gfx {
namespace {

void require(bool Condition, const char *Fault) {
  if (!Condition)
    throw Error(std::string("its kernel image is damaged: ") + Fault);
}

bool isValid(const GfxParam &Param) {
  if (Param.Kind == GFX_PARAM_REDUCTION)
    return (Param.Op == GFX_OP_PRIVATE || isReduction(Param.Op, Param.Type));
  return Param.Kind == GFX_PARAM_SCALAR || Param.Kind == GFX_PARAM_POINTER ||
         Param.Kind == GFX_PARAM_LOG;
}

std::vector<std::byte> writeImage(const Image &Like, uint32_t Needs,
                                  std::span<const GfxParam> Params,
                                  Bytes Bitcode) {
  GfxImage Header = Like.header();
  const uint32_t Start =
      sizeof Header + Params.size_bytes() + 2 * sizeof(GfxPart);
  const Bytes Place = Like.part(GFX_PART_LOCATION);
  const uint32_t PlaceStart = roundUp(Start + Bitcode.size(), 8);
  Header.Size = roundUp(PlaceStart + Place.size(), 8);
  Header.Needs = Needs;
  Header.ParamCount = Params.size();
  Header.PartCount = 2;
  const XXH128_hash_t Digest = XXH3_128bits(Bitcode.data(), Bitcode.size());
  Header.Digest[0] = Digest.low64;
  Header.Digest[1] = Digest.high64;
  const GfxPart Parts[] = {
      {GFX_PART_BITCODE, Start, uint32_t(Bitcode.size()), ""},
      {GFX_PART_LOCATION, PlaceStart, uint32_t(Place.size()), ""}};

  std::vector<std::byte> Whole(Header.Size);
  auto Next = Whole.begin();
  for (Bytes Piece : std::initializer_list<Bytes>{
           std::as_bytes(std::span(&Header, 1)), std::as_bytes(Params),
           std::as_bytes(std::span(Parts)), Bitcode})
    Next = std::ranges::copy(Piece, Next).out;
  std::ranges::copy(Place, Whole.begin() + PlaceStart);
  return Whole;
}

} // namespace

OwnedImage::OwnedImage(const Image &Like, uint32_t Needs,
                       std::span<const GfxParam> Params, Bytes Bitcode)
    : Storage(writeImage(Like, Needs, Params, Bitcode)),
      View(*reinterpret_cast<const GfxImage *>(Storage.data())) {}

Image::Image(const GfxImage &Header) : Header(&Header) {
  require(!std::memcmp(Header.Magic, GFX_IMAGE_MAGIC, sizeof Header.Magic),
          "it has the wrong magic number");
  ImageVersions.require(Header.Version, "its kernel image");
  require(Header.Rank >= 1 && Header.Rank <= GFX_MAX_RANK,
          "its rank is out of range");
  uint64_t TablesEnd = sizeof Header + Header.ParamCount * sizeof(GfxParam) +
                       Header.PartCount * sizeof(GfxPart);
  require(TablesEnd <= Header.Size, "its tables run past its end");
  require(std::ranges::all_of(params(), isValid),
          "a parameter is of no known kind");
  for (const GfxPart &Part : parts()) {
    require(std::memchr(Part.Arch, 0, sizeof Part.Arch),
            "an architecture's name has no end");
    require(Part.Offset >= TablesEnd &&
                uint64_t{Part.Offset} + Part.Size <= Header.Size,
            "a part lies outside it");
  }
  if (Bytes Flags = part(GFX_PART_RESULTS); Flags.size() >= sizeof Results)
    std::memcpy(&Results, Flags.data(), sizeof Results);
}

/// Images of version 0.1 never have the flag, so their code has to tell.
bool Image::mayUseAtomics() const {
  if (needs(GFX_NEEDS_NO_ATOMICS))
    return false;
  Bytes Spirv = part(GFX_PART_SPIRV);
  return Spirv.empty() || hasAtomics(PlannedCode(Spirv).Code);
}

std::span<const GfxPart> Image::parts() const {
  const GfxParam *End = params().data() + Header->ParamCount;
  return {reinterpret_cast<const GfxPart *>(End), Header->PartCount};
}

Bytes Image::part(GfxPartKind Kind, std::string_view Arch) const {
  const auto *Start = reinterpret_cast<const std::byte *>(Header);
  for (const GfxPart &Part : parts())
    if (Part.Kind == Kind && Part.Arch == Arch)
      return {Start + Part.Offset, Part.Size};
  return {};
}

std::string Image::text(GfxPartKind Kind, std::string_view Arch) const {
  return asText(part(Kind, Arch));
}

std::string Image::architectures() const {
  std::string Names;
  for (const GfxPart &Part : parts())
    if (Part.Kind == GFX_PART_NATIVE || Part.Kind == GFX_PART_NO_NATIVE)
      Names.append(Names.empty() ? "" : ",").append(Part.Arch);
  return Names;
}

uint32_t countGroups(const GfxPlan &Plan, std::span<const uint64_t> Counts) {
  uint64_t Groups = Plan.Scale;
  for (size_t D = 0; D < Counts.size(); ++D)
    Groups =
        saturatingProduct(Groups, divideRoundingUp(Counts[D], Plan.Tile[D]));
  return std::min<uint64_t>({Groups, Plan.MaxGroups, INT32_MAX});
}

PlannedCode::PlannedCode(Bytes Whole) {
  if (Whole.size() <= sizeof Plan)
    throw Error("its generated code is cut short");
  std::memcpy(&Plan, Whole.data(), sizeof Plan);
  Code = Whole.subspan(sizeof Plan);
  for (uint32_t &Tile : Plan.Tile)
    Tile = std::max(Tile, 1U);
}

} // namespace gfx
