// Listens to clang's messages, for code that is parsed more than once.
#pragma once

#include "passes/frontend/tokens/Tokens.h"

#include <set>

namespace gfx {

/// Shows nothing, and notes the lines that have errors.
class ErrorLines : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Message) override;

  /// Whether one of \p Tokens, which may be another compiler's, is on such a
  /// line.
  bool has(const clang::SourceManager &SM, TokenRange Tokens) const;

private:
  std::set<std::pair<std::string, unsigned>> Lines;
};

/// From now on, a message that has been shown at the same place is dropped,
/// with its notes.
void hideRepeatedMessages(clang::DiagnosticsEngine &Engine);

} // namespace gfx
