//===- Rewriter.h - Rewrite the dialect as plain C or C++ -----------------===//
//
// The one token watcher. It lets tokens pass until one starts a construct of
// the dialect, then reads that construct and gives the parser its lowered form.
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_FRONTEND_REWRITER_H
#define GFX_PASSES_FRONTEND_REWRITER_H

#include "passes/frontend/Tokens.h"

#include <functional>

namespace gfx {

class Rewriter {
public:
  /// The tokens that the rewriter acts on.
  enum class Trigger {
    None,
    Pragma,
    LoopHint,
    CilkFor,
    Simd,
    Spawn,
    Sync,
    Attribute,
    NotYet
  };

  /// \p OnMarker is called before any code that calls a marker is written.
  Rewriter(clang::Preprocessor &PP, bool Offload,
           std::function<void()> OnMarker);

  Trigger classify(const Token &Tok) const;

  clang::Preprocessor &PP;
  /// Without this, offload pragmas are only checked.
  const bool Offload;
  const std::function<void()> OnMarker;

private:
  void watch(const Token &Tok);

  llvm::SmallDenseMap<const clang::IdentifierInfo *, Trigger, 32> Words;
  bool ReadingAhead = false;
};

} // namespace gfx

#endif
