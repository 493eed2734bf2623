// Rewrite the dialect as plain C or C++.
//
// Decides which construct is at hand, gathers the pragmas that govern a loop,
// and calls that construct's parser and lowering.
#include "passes/frontend/Rewriter.h"
#include "passes/frontend/Pragmas.h"
#include "passes/frontend/cilk/Attributes.h"
#include "passes/frontend/construct/Clauses.h"
#include "passes/frontend/construct/Counting.h"
#include "passes/frontend/openmp/Parser.h"
#include "passes/frontend/reader/Statements.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

using Trigger = Rewriter::Trigger;

/// All that stands before a loop and applies to it.
struct LoopPrefix {
  /// Owns the tokens that the other members point into.
  std::deque<TokenList> Pragmas;
  TokenList Hints;
  std::optional<OffloadPragma> Offload;
  SimdPragma Simd;
  SourceLocation SimdLoc;
  TokenRange Grainsize;
};

/// One stretch of reading ahead.
class Rewrite {
public:
  Rewrite(const Rewriter &Owner, Token &First, bool Notation)
      : Owner(Owner), PP(Owner.PP), In(PP, First, Notation),
        Copier(PP, In, Out, [this] { return rewriteNext(); }) {}

  void run();

private:
  CodeBuilder codeAt(SourceLocation Loc) { return {PP, Out, Loc}; }
  bool atPragma(StringRef Name);
  bool atStandalonePragma();
  TokenList takePragma();
  TokenList takeParentheses();
  void addPragma(LoopPrefix &Prefix);
  void readPrefix(LoopPrefix &Prefix);
  void checkPrefixFits(const LoopPrefix &Prefix);

  Rewritten rewriteNext();
  Rewritten rewriteStandalonePragma();
  Rewritten rewriteLoop();
  void rewriteCilkFor(const LoopPrefix &Prefix);
  void rewriteSimdFor(const LoopPrefix &Prefix);
  void rewriteAttribute();
  void rewriteNotYet();

  const Rewriter &Owner;
  Preprocessor &PP;
  TokenStream In;
  TokenList Out;
  StatementCopier Copier;
  openmp::Lowering OpenMP{Owner, In, Out, Copier};
};

void Rewrite::run() {
  SourceLocation Start = In.peek().getLocation();
  while (In.hasPending() || (Out.empty() && !In.sawEnd()))
    Copier.copyNext();
  bool OnlyPragmas = Out.empty() || Out.front().is(tok::eof);
  if (In.sawEnd() && !OnlyPragmas && !PP.getDiagnostics().hasErrorOccurred())
    fail(PP, Start, "the file ends in the middle of what starts here");
  In.replaceWith(std::move(Out));
}

bool Rewrite::atPragma(StringRef Name) {
  return Owner.classify(In.peek()) == Trigger::Pragma &&
         wordOf(In.peek(1)) == Name;
}

bool Rewrite::atStandalonePragma() {
  return atPragma("offload_transfer") || atPragma("offload_wait") ||
         atPragma("offload_attribute");
}

TokenList Rewrite::takePragma() {
  TokenList Pragma;
  In.take();
  do
    Pragma.push_back(In.take());
  while (In.peek().isNot(tok::eof) && wordOf(In.peek()) != PragmaEnd);
  In.take();
  if (!checkSize(PP, Pragma, "this pragma"))
    Pragma.resize(1);
  return Pragma;
}

TokenList Rewrite::takeParentheses() {
  if (In.peek().isNot(tok::l_paren))
    return {};
  return Copier.capture([&] { Copier.copyGroup(); });
}

Rewritten Rewrite::rewriteNext() {
  if (PP.getDiagnostics().hasFatalErrorOccurred())
    In.abandon();
  SourceLocation Loc = In.peek().getLocation();
  switch (Owner.classify(In.peek())) {
  case Trigger::None:
    return Rewritten::Nothing;
  case Trigger::Pragma:
    return atStandalonePragma() ? rewriteStandalonePragma() : rewriteLoop();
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
    codeAt(Loc).write("(void)0");
    break;
  case Trigger::Attribute:
    rewriteAttribute();
    break;
  case Trigger::DeviceCall:
  case Trigger::NotYet:
    rewriteNotYet();
    break;
  }
  return Rewritten::Fragment;
}

void Rewrite::rewriteAttribute() {
  TokenList Tokens = {In.take()};
  append_range(Tokens, takeParentheses());
  writeAttribute(codeAt(Tokens.front().getLocation()), Tokens, Out);
}

void Rewrite::rewriteNotYet() {
  Token Word = In.take();
  fail(PP, Word.getLocation(), "'" + wordOf(Word) + "' is not supported yet");
  // The qualifiers can go without causing a second error.
  if (!wordOf(Word).contains_insensitive("_thread_group"))
    Out.push_back(Word);
}

Rewritten Rewrite::rewriteStandalonePragma() {
  TokenList Tokens = takePragma();
  StringRef Name = wordOf(Tokens.front());
  CodeBuilder Code = codeAt(Tokens.front().getLocation());
  if (Name == "offload_attribute") {
    Owner.Ranges.addPragma(Tokens);
    return Rewritten::Fragment;
  }

  std::optional<OffloadPragma> Pragma = parseOffload(
      PP, Tokens,
      Name == "offload_wait" ? OffloadKind::Wait : OffloadKind::Transfer);
  if (!Pragma)
    return Rewritten::Fragment;
  Owner.OnMarker();
  Code.bindNumber("offload", Owner.Offload).write("{ if ($offload) {");
  writeClauses(Code, *Pragma);
  Code.bindPosition().write("@transfer($position); } }");
  return Rewritten::Statement;
}

void Rewrite::addPragma(LoopPrefix &Prefix) {
  constexpr size_t MaxPragmas = 256;
  if (Prefix.Pragmas.size() == MaxPragmas) {
    failFatally(PP, In.peek().getLocation(),
                "a loop takes at most " + Twine(MaxPragmas) + " pragmas");
    return In.abandon();
  }
  TokenRange Pragma = Prefix.Pragmas.emplace_back(takePragma());
  StringRef Name = wordOf(Pragma.front());
  SourceLocation Loc = Pragma.front().getLocation();
  if (Name == "simd") {
    SimdPragma Before = Prefix.Simd;
    if (parseSimd(PP, Pragma, Prefix.Simd))
      Prefix.SimdLoc = Loc;
    else
      Prefix.Simd = Before;
  } else if (Name == "cilk") {
    parseGrainsize(PP, Pragma, Prefix.Grainsize);
  } else if (Name == "offload" && Prefix.Offload) {
    fail(PP, Loc, "a loop takes only one '#pragma offload'");
  } else if (Name == "offload") {
    Prefix.Offload = parseOffload(PP, Pragma, OffloadKind::Loop);
  }
}

void Rewrite::readPrefix(LoopPrefix &Prefix) {
  while (true) {
    Trigger Next = Owner.classify(In.peek());
    if (Next == Trigger::LoopHint)
      Prefix.Hints.push_back(In.take());
    else if (Next == Trigger::Simd)
      Prefix.SimdLoc = In.take().getLocation();
    else if (Next == Trigger::Pragma && !atStandalonePragma())
      addPragma(Prefix);
    else if (Next == Trigger::NotYet)
      rewriteNotYet();
    else
      return;
  }
}

/// For a prefix that no cilk_for follows.
void Rewrite::checkPrefixFits(const LoopPrefix &Prefix) {
  if (Prefix.Offload)
    fail(PP, Prefix.Offload->Loc,
         "'#pragma offload' must be followed by a cilk_for or an array "
         "statement");
  else if (!Prefix.Grainsize.empty())
    fail(PP, Prefix.Grainsize.front().getLocation(),
         "'#pragma cilk grainsize' must be followed by a cilk_for");
  else if (Prefix.SimdLoc.isValid() && In.peek().isNot(tok::kw_for))
    fail(PP, Prefix.SimdLoc, "'simd' must be followed by a for or a cilk_for");
}

Rewritten Rewrite::rewriteLoop() {
  LoopPrefix Prefix;
  readPrefix(Prefix);
  // The hints are dropped here, since the loop is rebuilt for each device.
  if (Owner.classify(In.peek()) == Trigger::CilkFor) {
    rewriteCilkFor(Prefix);
    return Rewritten::Statement;
  }

  if (Prefix.Offload && Prefix.SimdLoc.isInvalid() && OpenMP.atHostLoop())
    return OpenMP.rewriteHostLoop(&*Prefix.Offload);

  checkPrefixFits(Prefix);
  append_range(Out, Prefix.Hints);
  if (Prefix.SimdLoc.isInvalid() || In.peek().isNot(tok::kw_for))
    return Rewritten::Fragment;
  rewriteSimdFor(Prefix);
  return Rewritten::Statement;
}

void Rewrite::rewriteCilkFor(const LoopPrefix &Prefix) {
  SourceLocation Keyword = In.take().getLocation();
  CodeBuilder Code = codeAt(Keyword);
  if (Owner.classify(In.peek()) == Trigger::Simd)
    In.take();
  TokenList Tokens = takeParentheses();
  std::optional<LoopHeader> Header = parseLoopHeader(PP, Keyword, Tokens);
  if (!Header) {
    Copier.capture([&] { Copier.copyStatement(); });
    return Code.write("{}");
  }

  Owner.OnMarker();
  Code.write("{");
  if (Prefix.Offload) {
    Code.write(Owner.Offload ? "{" : "if (0) {");
    writeClauses(Code, *Prefix.Offload);
    Code.write("}");
  }
  if (!Prefix.Grainsize.empty())
    writeGrainsize(Code, Prefix.Grainsize);
  bool Implied = Owner.OffloadAll && !OpenMP.InLoop &&
                 !PP.getSourceManager().isInSystemHeader(Keyword);
  if (Implied && !Prefix.Offload && Owner.Offload)
    writeHostLoopTarget(Code);
  countLoop(Code, *Header, Prefix.Simd);
  openLoop(Code, (Prefix.Offload || Implied) && Owner.Offload);
  writeVariables(Code, *Header, Prefix.Simd);
  openBody(Code, *Header, Prefix.Simd);
  SaveAndRestore Inside(OpenMP.InLoop, true);
  size_t BodyStart = Out.size();
  Copier.copyStatement();
  if (Out.size() == BodyStart)
    fail(PP, Keyword, "this cilk_for has no body");
  closeLoop(codeAt(Out.back().getLocation()), *Header);
  Code.write("}");
}

/// The loop stays a serial one, which steps its linear variables itself.
void Rewrite::rewriteSimdFor(const LoopPrefix &Prefix) {
  Owner.OnMarker();
  CodeBuilder Code = codeAt(In.peek().getLocation());
  Copier.copyNext();
  Copier.copyGroup();
  Code.write("{ @simd();");
  writeVariables(Code, Prefix.Simd);
  Code.write("{");
  Copier.copyStatement();
  Code.write("} }");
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
    : RewriteOptions(Options), PP(PP), OnMarker(std::move(OnMarker)) {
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
  evictCoverageWatcher(PP);
  PP.addPPCallbacks(std::make_unique<FileTracker>(InUserFile));
  PP.setTokenWatcher([this](const Token &Tok) { watch(Tok); });
}

Trigger Rewriter::classify(const Token &Tok) const {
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

void Rewriter::watch(const Token &Tok) {
  // Objective-C has colons of its own between square brackets.
  bool Notation = InUserFile && !PP.getLangOpts().ObjC && Tok.isNot(tok::eof);
  if (ReadingAhead || (!Notation && classify(Tok) == Trigger::None))
    return;
  SaveAndRestore Guard(ReadingAhead, true);
  // The token is the parser's own, which is not a constant object.
  Rewrite(*this, const_cast<Token &>(Tok), Notation).run();
}

} // namespace gfx
