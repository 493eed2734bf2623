#include "passes/frontend/Messages.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

/// Generated code claims the line that it stands for.
std::pair<std::string, unsigned> lineOf(const SourceManager &SM,
                                        SourceLocation Loc) {
  const PresumedLoc Where = SM.getPresumedLoc(SM.getExpansionLoc(Loc));
  if (Where.isInvalid())
    return {};
  return {Where.getFilename(), Where.getLine()};
}

class RepeatFilter : public DiagnosticConsumer {
public:
  explicit RepeatFilter(DiagnosticsEngine &Engine)
      : Next(*Engine.getClient()), Owned(Engine.takeClient()) {
    takeCounts();
  }

  void BeginSourceFile(const LangOptions &Options,
                       const Preprocessor *PP) override {
    Next.BeginSourceFile(Options, PP);
  }
  void EndSourceFile() override {
    Next.EndSourceFile();
    takeCounts();
  }
  void finish() override { Next.finish(); }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Message) override {
    if (Level != DiagnosticsEngine::Note) {
      SmallString<128> Text;
      Message.FormatDiagnostic(Text);
      IsRepeat = Message.getLocation().isValid() &&
                 !Shown.emplace(Message.getLocation(), Text.str()).second;
    }
    if (!IsRepeat)
      Next.HandleDiagnostic(Level, Message);
    takeCounts();
  }

private:
  /// clang's exit status goes by these.
  void takeCounts() {
    NumWarnings = Next.getNumWarnings();
    NumErrors = Next.getNumErrors();
  }

  DiagnosticConsumer &Next;
  std::unique_ptr<DiagnosticConsumer> Owned;
  std::set<std::pair<SourceLocation, std::string>> Shown;
  bool IsRepeat = false;
};

} // namespace

void ErrorLines::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                  const Diagnostic &Message) {
  if (Level >= DiagnosticsEngine::Error && Message.hasSourceManager() &&
      Message.getLocation().isValid())
    Lines.insert(lineOf(Message.getSourceManager(), Message.getLocation()));
}

bool ErrorLines::has(const SourceManager &SM, TokenRange Tokens) const {
  return !Lines.empty() && any_of(Tokens, [&](const Token &Tok) {
    return Lines.contains(lineOf(SM, Tok.getLocation()));
  });
}

void hideRepeatedMessages(DiagnosticsEngine &Engine) {
  Engine.setClient(new RepeatFilter(Engine));
}

} // namespace gfx
