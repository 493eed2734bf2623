// Every token is looked up here, so words are known by their identifiers.
#include "passes/frontend/reader/Triggers.h"

using namespace clang;
using namespace llvm;

namespace gfx {

Triggers::Triggers(Preprocessor &PP, bool OpenMP) : PP(PP) {
  const std::pair<StringRef, Trigger> Table[] = {
      {PragmaBegin, Trigger::Pragma},
      {"_Cilk_for", Trigger::CilkFor},
      {"_Simd", Trigger::Simd},
      {"_Cilk_spawn", Trigger::Spawn},
      {"_Cilk_sync", Trigger::Sync},
      {"__declspec", Trigger::Attribute},
      {"_Thread_group", Trigger::NotYet},
      {"__thread_group_local", Trigger::NotYet},
      {"_gfx_gpgpu_thread_barrier", Trigger::NotYet},
      {"GfxImage2D", Trigger::NotYet}};
  for (auto [Word, Kind] : Table)
    Words[PP.getIdentifierInfo(Word)] = Kind;
  // These would reach libomp's devices, and not ours.
  if (OpenMP)
    for (StringRef Call :
         {"get_device_num", "get_mapped_ptr", "target_alloc", "target_free",
          "target_memcpy", "target_memcpy_async", "target_memcpy_rect",
          "target_memcpy_rect_async", "target_memset", "target_memset_async",
          "target_associate_ptr", "target_disassociate_ptr",
          "target_is_accessible"})
      Words[PP.getIdentifierInfo(("omp_" + Call).str())] = Trigger::DeviceCall;
}

Trigger Triggers::classify(const Token &Tok) const {
  switch (Tok.getKind()) {
  case tok::identifier: {
    Trigger Kind = Words.lookup(Tok.getIdentifierInfo());
    bool IsDeclaration =
        Kind == Trigger::DeviceCall &&
        PP.getSourceManager().isInSystemHeader(Tok.getLocation());
    return IsDeclaration ? Trigger::None : Kind;
  }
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
