// What the dialects spell alike.
#include "passes/frontend/construct/Construct.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace gfx {

std::optional<GfxOp> reductionOp(TokenRange Tokens) {
  if (Tokens.size() != 1)
    return std::nullopt;
  const char *Symbol = tok::getPunctuatorSpelling(Tokens[0].getKind());
  return StringSwitch<std::optional<GfxOp>>(Symbol ? Symbol : wordOf(Tokens[0]))
      .Case("+", GFX_OP_ADD)
      .Case("-", GFX_OP_ADD)
      .Case("*", GFX_OP_MUL)
      .Case("&", GFX_OP_AND)
      .Case("|", GFX_OP_OR)
      .Case("^", GFX_OP_XOR)
      .Case("&&", GFX_OP_LOGICAL_AND)
      .Case("||", GFX_OP_LOGICAL_OR)
      .Case("min", GFX_OP_MIN)
      .Case("max", GFX_OP_MAX)
      .Default(std::nullopt);
}

} // namespace gfx
