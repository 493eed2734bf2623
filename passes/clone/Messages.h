// Lets a kernel call printf and assert, by recording each call for the host to
// replay.
//
// A call that prints or stops first becomes a message, which touches none of
// the program's memory. Once the analysis is over, it becomes a log record.
//
//   printf("%d", x)   ==>   gfx.message(GFX_RECORD_STDOUT, "%d", x)
//
//                     ==>   at = atomic add (log.Used, 4)
//                           log[at...] = header, i, host address of "%d", x
//
// include/gfx/abi.h has the format of a log.
#pragma once

#include "passes/clone/Clone.h"
#include "passes/support/Diagnostics.h"
#include <optional>

namespace gfx {

/// Makes messages of the calls that can be. Returns whether there were any.
bool markMessages(llvm::Function &Clone);

/// Emits the message that stands for a call of the GfxEnding \p Rest.
void createEnding(llvm::IRBuilderBase &B, llvm::Function &Rest,
                  llvm::ArrayRef<llvm::Value *> Values);

/// Whether \p I is a message. Its first operand is a GfxRecordKind.
bool isMessage(const llvm::Instruction &I);
bool isEnding(const llvm::Instruction &I);

/// Whether \p Name is a function that markMessages knows.
bool isMessageFunction(llvm::StringRef Name);

/// Why the host could not finish \p Message after the launch, if so.
std::optional<Problem> checkMessage(llvm::CallInst &Message);

/// Makes each message append a record. A failure also ends the iteration.
void lowerMessages(Clone &C);

} // namespace gfx
