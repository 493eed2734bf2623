#include "passes/kernel/Image.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/xxhash.h"
#include <cstring>

using namespace llvm;

namespace gfx {

GlobalVariable &Image::embed(Module &M) const {
  constexpr Align Alignment = Align::Constant<8>();
  std::string Tables, Payload;
  for (const GfxParam &Param : Params)
    appendBytes(Tables, Param);
  size_t Start =
      sizeof(GfxImage) + Tables.size() + Parts.size() * sizeof(GfxPart);
  for (const Part &P : Parts) {
    GfxPart Entry{
        P.Kind, uint32_t(Start + Payload.size()), uint32_t(P.Bytes.size()), {}};
    P.Arch.copy(Entry.Arch, sizeof Entry.Arch - 1);
    appendBytes(Tables, Entry);
    Payload += P.Bytes;
    Payload.resize(alignTo(Payload.size(), Alignment));
  }

  XXH128_hash_t Digest = xxh3_128bits(arrayRefFromStringRef(Parts[0].Bytes));
  GfxImage Header{{},
                  GFX_IMAGE_VERSION,
                  uint32_t(Start + Payload.size()),
                  {Digest.low64, Digest.high64},
                  Needs,
                  Rank,
                  uint32_t(Params.size()),
                  uint32_t(Parts.size())};
  std::memcpy(Header.Magic, GFX_IMAGE_MAGIC, sizeof Header.Magic);
  std::string Bytes;
  appendBytes(Bytes, Header);

  Constant *Data = ConstantDataArray::getString(
      M.getContext(), Bytes + Tables + Payload, /*AddNull=*/false);
  auto *Global =
      new GlobalVariable(M, Data->getType(), /*isConstant=*/true,
                         GlobalValue::PrivateLinkage, Data, "gfx.image");
  Global->setSection(GFX_IMAGE_SECTION);
  Global->setAlignment(Alignment);
  return *Global;
}

std::string writeBitcode(const Module &Kernel) {
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  WriteBitcodeToFile(Kernel, Out);
  return Bytes;
}

} // namespace gfx
