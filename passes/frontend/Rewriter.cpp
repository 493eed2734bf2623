// Decides whose construct is at hand, and calls that dialect's parser.
#include "passes/frontend/Rewriter.h"
#include "passes/frontend/Pragmas.h"
#include "passes/frontend/cilk/Parser.h"
#include "passes/frontend/openacc/Parser.h"
#include "passes/frontend/openmp/Parser.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

/// Notes a token that the parser is given.
void pass(Unit &File, const Token &Tok) {
  File.Last = Tok.getKind();
  File.Depth +=
      Tok.is(tok::l_brace) - (Tok.is(tok::r_brace) && File.Depth != 0);
  while (!File.DataScopes.empty() && File.DataScopes.back().Depth > File.Depth)
    File.DataScopes.pop_back();
}

/// One stretch of reading ahead.
class Rewrite {
public:
  Rewrite(Unit &File, Token &First, bool Notation)
      : PP(File.PP), In(PP, First, Notation),
        Shared{File, PP, In, Out, Copier} {}

  void run();

private:
  Rewritten rewriteNext();
  Rewritten rewriteLoop();

  Preprocessor &PP;
  TokenStream In;
  TokenList Out;
  StatementCopier Copier{PP, In, Out, [this] { return rewriteNext(); }};
  Context Shared;
  Lowering Lower{Shared};
  cilk::Parser Cilk{Shared, Lower};
  TeamLowering Teams{Shared, Lower};
  openmp::Parser OpenMP{Shared, Lower, Teams};
  openacc::Parser OpenACC{Shared, Lower};
};

Rewritten Rewrite::rewriteLoop() {
  cilk::LoopPrefix Prefix;
  Cilk.readPrefix(Prefix);
  if (!Prefix.Clauses.Offloads || Prefix.SimdLoc.isValid() ||
      !OpenMP.atHostLoop())
    return Cilk.rewriteLoop(Prefix);
  Prefix.Clauses.Grainsize = {};
  return OpenMP.rewriteHostLoop(Prefix.Clauses);
}

void Rewrite::run() {
  SourceLocation Start = In.peek().getLocation();
  while (In.hasPending() || (Out.empty() && !In.sawEnd()))
    Copier.copyNext();
  bool OnlyPragmas = Out.empty() || Out.front().is(tok::eof);
  if (In.sawEnd() && !OnlyPragmas && !PP.getDiagnostics().hasErrorOccurred())
    fail(PP, Start, "the file ends in the middle of what starts here");
  for (const Token &Tok : Out)
    pass(Shared.File, Tok);
  In.replaceWith(std::move(Out));
}

Rewritten Rewrite::rewriteNext() {
  if (PP.getDiagnostics().hasFatalErrorOccurred())
    In.abandon();
  SourceLocation Loc = In.peek().getLocation();
  switch (Shared.next()) {
  case Trigger::None:
    return Rewritten::Nothing;
  case Trigger::Pragma:
    if (openacc::atDirective(In))
      return OpenACC.rewrite();
    return Cilk.atStandalonePragma() ? Cilk.rewriteStandalonePragma()
                                     : rewriteLoop();
  case Trigger::LoopHint:
  case Trigger::CilkFor:
  case Trigger::Simd:
    return rewriteLoop();
  case Trigger::Directive:
    return OpenMP.rewrite();
  case Trigger::Spawn:
    In.take();
    break;
  case Trigger::Sync:
    In.take();
    Shared.codeAt(Loc).write("(void)0");
    break;
  case Trigger::Attribute:
    Cilk.rewriteAttribute();
    break;
  case Trigger::Group:
    Cilk.rewriteGroupWord();
    break;
  case Trigger::NotYet:
    Cilk.rewriteNotYet();
    break;
  }
  return Rewritten::Fragment;
}

/// Keeps a flag, since asking where each token is from would be slow.
class FileTracker : public PPCallbacks {
public:
  explicit FileTracker(bool &InUserFile) : InUserFile(InUserFile) {}

  void FileChanged(SourceLocation, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    InUserFile = !SrcMgr::isSystem(Kind);
  }

private:
  bool &InUserFile;
};

/// clang has room for one watcher, and -fcoverage-mapping uses it to leave
/// comments and blank lines out of reports. That feature has to go entirely.
void evictCoverageWatcher(Preprocessor &PP) {
  if (auto *Comments = dynamic_cast<CommentHandler *>(PP.getEmptylineHandler()))
    PP.removeCommentHandler(Comments);
  PP.setEmptylineHandler(nullptr);
  PP.setPreprocessToken(false);
}

} // namespace

Rewriter::Rewriter(Preprocessor &PP, RewriteOptions Options,
                   std::function<void()> OnMarker)
    : Unit{Options, PP, std::move(OnMarker)} {
  evictCoverageWatcher(PP);
  if (OpenACC)
    takeOverOpenACC(PP);
  PP.addPPCallbacks(std::make_unique<FileTracker>(InUserFile));
  PP.setTokenWatcher([this](const Token &Tok) { watch(Tok); });
}

void Rewriter::watch(const Token &Tok) {
  // Objective-C has colons of its own between square brackets.
  bool Notation = InUserFile && !PP.getLangOpts().ObjC && Tok.isNot(tok::eof);
  if (ReadingAhead)
    return;
  if (!Notation && Words.classify(Tok) == Trigger::None)
    return pass(*this, Tok);
  SaveAndRestore Guard(ReadingAhead, true);
  // The token is the parser's own, which is not a constant object.
  Rewrite(*this, const_cast<Token &>(Tok), Notation).run();
}

} // namespace gfx
