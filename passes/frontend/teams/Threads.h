// Text for what the threads of a team do together.
#pragma once

#include "passes/frontend/construct/Counting.h"

namespace gfx {

inline std::string barrier() { return askTeam(TeamOp::Barrier) + ";"; }

inline std::string fence() {
  return "__atomic_thread_fence(" + std::to_string(__ATOMIC_SEQ_CST) + ");";
}

/// A call of the marker __gfx_team_memory.
inline std::string teamMemory(TeamMemoryOp Op, llvm::StringRef Pointer,
                              llvm::StringRef Size) {
  return ("@team_memory(" + llvm::Twine(int(Op)) + ", " + Pointer + ", " +
          Size + ")")
      .str();
}

/// Starts a statement that 'continue' ends, and that no jump may leave.
constexpr llvm::StringLiteral Once = "for (@directed @k = 0; @k < 1; ++@k)";

/// One thread at a time, of all teams, runs what \p Write writes. It does so
/// inside the loop that waits, since a neighbour in lockstep could otherwise
/// keep it from ever getting there; and 'volatile' keeps it inside.
inline void writeLocked(CodeBuilder Code, llvm::StringRef Name,
                        llvm::function_ref<void()> Write) {
  Code.bindText("lock", teamMemory(TeamMemoryOp::Lock, quote(Name), "0"))
      .bindNumber("acquire", __ATOMIC_ACQUIRE)
      .bindNumber("release", __ATOMIC_RELEASE)
      .write(R"(
    for (volatile int @done = 0; !@done;) {
      int *const @lock = (int *)$lock, @free = 0;
      if (__atomic_compare_exchange_n(@lock, &@free, 1, 0, $acquire, 0)) {)");
  Write();
  Code.write("__atomic_store_n(@lock, 0, $release); @done = 1; } }");
}

} // namespace gfx
