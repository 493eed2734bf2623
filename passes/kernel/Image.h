// Packs a kernel into the image format of abi.h.
#pragma once

#include "gfx/abi.h"
#include "llvm/IR/Module.h"

namespace gfx {

struct Image {
  struct Part {
    GfxPartKind Kind;
    std::string Bytes;
    std::string Arch;
  };

  uint32_t Needs = 0;
  uint32_t Rank = 0;
  llvm::SmallVector<GfxParam> Params;
  /// The bitcode comes first.
  llvm::SmallVector<Part, 0> Parts;

  llvm::GlobalVariable &embed(llvm::Module &M) const;
};

/// Appends one of abi.h's records to an image, or to a part of one.
template <typename T> void appendBytes(std::string &Bytes, const T &Record) {
  Bytes.append(reinterpret_cast<const char *>(&Record), sizeof Record);
}

std::string writeBitcode(const llvm::Module &Kernel);

} // namespace gfx
