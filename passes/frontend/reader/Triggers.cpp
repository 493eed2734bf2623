// Every token is looked up here, so words are known by their identifiers.
#include "passes/frontend/reader/Triggers.h"

using namespace clang;
using namespace llvm;

namespace gfx {

Triggers::Triggers(Preprocessor &PP) : PP(PP) {
  const std::pair<StringRef, Trigger> Table[] = {
      {PragmaBegin, Trigger::Pragma},
      {"_Cilk_for", Trigger::CilkFor},
      {"_Simd", Trigger::Simd},
      {"_Cilk_spawn", Trigger::Spawn},
      {"_Cilk_sync", Trigger::Sync},
      {"__declspec", Trigger::Attribute},
      {"_Thread_group", Trigger::Group},
      {"__thread_group_local", Trigger::Group},
      {"_gfx_gpgpu_thread_barrier", Trigger::Group},
      {"GfxImage2D", Trigger::NotYet}};
  for (auto [Word, Kind] : Table)
    Words[PP.getIdentifierInfo(Word)] = Kind;
}

Trigger Triggers::classify(const Token &Tok) const {
  switch (Tok.getKind()) {
  case tok::identifier:
    return Words.lookup(Tok.getIdentifierInfo());
  case tok::annot_pragma_openmp:
    return Trigger::Directive;
  case tok::annot_pragma_loop_hint:
    return Trigger::LoopHint;
  case tok::kw___attribute:
  case tok::kw___declspec:
    return PP.getSourceManager().isInSystemHeader(Tok.getLocation())
               ? Trigger::None
               : Trigger::Attribute;
  default:
    return Trigger::None;
  }
}

} // namespace gfx
