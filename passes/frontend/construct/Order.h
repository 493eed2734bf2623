// Decides which loops must run in order.
//
// A loop is shared out among teams, among threads, or both, and runs in order
// if there is just one of each. A 'simd' shares out nothing.
//
// Each answer is an expression: Always, Never, or one that the generated code
// works out.
#pragma once

#include "passes/frontend/construct/Construct.h"
#include "passes/frontend/tokens/CodeBuilder.h"

namespace gfx {

inline constexpr const char *Always = "1", *Never = "0";

/// Starts the name of each variable by which only the launch knows whether the
/// program has asked for one thread.
constexpr llvm::StringLiteral AskedPrefix = "__gfx_asked";

/// What the directives around a statement have left for its loops.
struct Surroundings {
  std::string OneTeam = Always, OneThread = Always;
  /// No parallel region can have a second thread.
  std::string Limited = Never;
  bool InParallel = false;
};

struct Order {
  /// Whether the construct's own loop runs in order. It is a constant.
  std::string InOrder = Never;
  Surroundings Inside;
  /// Whether all of this launch must run on one of the host's threads.
  std::string Serial = Never;
  /// How many neighbouring iterations one thread runs in order; empty for one.
  TokenRange Chunk = {};
};

/// Evaluates the expressions that have no other effect.
void evaluateHints(CodeBuilder Code, const Construct &C);
/// Evaluates the device, the conditions and the hints, for the markers to use.
void evaluateClauses(const CodeBuilder &Code, const Construct &C);

/// For a target or a host loop. It begins with evaluateClauses.
Order orderLaunch(const CodeBuilder &Code, const Construct &C);

/// For any other construct. A number of threads that is no constant may
/// be one. \p Depth tells its names from those of the constructs around it.
Order orderInner(const CodeBuilder &Code, const Construct &C,
                 const Surroundings &Around, unsigned Depth);

/// Turns an answer of orderInner into one that goes by the counts' values.
std::string atRunTime(llvm::StringRef Answer);

/// The order of a construct in which nothing is shared out.
Order allInOrder();

} // namespace gfx
