#include "passes/frontend/openacc/Parser.h"
#include "passes/frontend/construct/Variables.h"
#include "passes/frontend/openacc/Compute.h"
#include "passes/frontend/reader/Lookahead.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

#include "gfx/openacc/openacc.h"

using namespace clang;
using namespace llvm;

namespace gfx::openacc {

/// Removes the pragmas that start \p Rest and only give hints about a loop.
static void dropHints(TokenRange &Rest) {
  while (!Rest.empty()) {
    if (Rest.size() > 2 && wordOf(Rest[0]) == PragmaBegin &&
        wordOf(Rest[1]) == "ivdep")
      Rest = Rest.drop_front(3);
    else if (Rest[0].is(tok::annot_pragma_loop_hint))
      Rest = Rest.drop_front();
    else
      return;
  }
}

/// A program may have each loop's directive in both dialects.
static TokenList withoutOpenMP(TokenRange Tokens) {
  TokenList Kept;
  bool InDirective = false;
  for (const Token &Tok : Tokens) {
    InDirective |= Tok.is(tok::annot_pragma_openmp);
    if (!InDirective)
      Kept.push_back(Tok);
    InDirective &= Tok.isNot(tok::annot_pragma_openmp_end);
  }
  return Kept;
}

Rewritten Parser::refuse(const Directive &D, const Twine &Reason) {
  fail(PP, D.Loc, D.quoted() + " " + Reason);
  return Rewritten::Fragment;
}

void Parser::enqueue(const Region &R, function_ref<void()> Write) {
  CodeBuilder Code = codeAt(R.Loc);
  Code.write("{");
  if (!R.Queue.empty())
    Code.bind("queue", R.Queue)
        .write("const int @queue = (int)(($queue) * 1);");
  Write();
  Code.write(R.Queue.empty() ? "}" : "@acc_enqueued(@queue); }");
}

/// Returns the statement of a compute construct, with a 'loop' of its own if
/// that is combined, or nothing after an error.
std::optional<TokenList> Parser::takeRegion(const Directive &D, Region &R) {
  TokenList Written;
  if (D.HasLoop) {
    Written = D.Whole.take_front(2);
    append_range(Written, codeAt(D.Loc).tokens("loop"));
    for (const Clause &Each : D.Clauses)
      if (isLoopClause(Each.name()) ||
          isOneOf(Each.name(), "device_type dtype"))
        append_range(Written, Each.Tokens);
    Written.push_back(D.Whole.back());
  }
  append_range(Written, withoutOpenMP(takeStatement(PP, In)));

  TokenList Body;
  for (TokenRange Rest = Written; !Rest.empty();) {
    if (TokenRange Later = Rest; dropHints(Later), startsWithDirective(Later))
      Rest = Later;
    if (!startsWithDirective(Rest)) {
      Body.push_back(Rest.front());
      Rest = Rest.drop_front();
      continue;
    }
    const Directive Inner(PP, Rest);
    const Directive &Named =
        Rest.begin() == Written.data() && D.HasLoop ? D : Inner;
    Rest = Rest.drop_front(Inner.Whole.size());
    const std::optional<Region> Clauses =
        checkSize(PP, Inner.Whole, "this pragma") ? readClauses(PP, Inner)
                                                  : std::nullopt;
    if (!Clauses)
      return std::nullopt;
    if (!Inner.is(Kind::Loop, Kind::Atomic, Kind::Cache))
      return refuse(Inner, "is not supported in a compute construct"),
             std::nullopt;
    append_range(Body, Inner.Whole);
    if (!Inner.is(Kind::Loop))
      continue;
    dropHints(Rest);
    if (Rest.empty() || Rest.front().isNot(tok::kw_for))
      return refuse(Named, "must be followed by a for loop"), std::nullopt;
    R.AmongGangs |=
        Clauses->AmongGangs ||
        (!Clauses->WithinGang && Clauses->Are != Iterations::InOrder);
  }
  if (Body.empty())
    return refuse(D, "must be followed by a statement"), std::nullopt;
  return Body;
}

Rewritten Parser::rewriteCompute(const Directive &D, Region R) {
  const std::optional<TokenList> Body = takeRegion(D, R);
  if (!Body) {
    codeAt(D.Loc).write(";");
    return Rewritten::Statement;
  }
  for (const DataScope &Around : File.DataScopes) {
    for (TokenRange Name : Around.Mapped)
      if (Name.size() == 1 && findWord(*Body, wordOf(Name[0])))
        R.Mapped.push_back(Name);
    for (const Translated &Pointer : Around.OnDevice)
      if (findWord(*Body, wordOf(Pointer.Name)))
        R.OnDevice.push_back(Pointer);
  }
  SaveAndRestore Within(Inside, std::optional(D.What));
  enqueue(R, [&] { Compute(*this, Lower, D.What, R).lower(*Body); });
  return Rewritten::Statement;
}

/// For a loop that is no launch: one within another, or in a routine.
Rewritten Parser::rewriteLoop(const Directive &D, Region R) {
  const TokenList Written = withoutOpenMP(takeStatement(PP, In));
  TokenRange Loop = Written;
  dropHints(Loop);
  In.putBack(Loop);
  if (In.peek().isNot(tok::kw_for))
    return refuse(D, "must be followed by a for loop");
  const bool IsParallel =
      Inside != Kind::Serial &&
      (R.Are == Iterations::Independent ||
       (R.Are == Iterations::Unsaid && Inside != Kind::Kernels));
  const std::optional<LoopHeader> Header =
      peekHeader(PP, In, /*Quiet=*/!IsParallel);
  if (IsParallel && !Header)
    return Rewritten::Fragment;
  R.Is = Role::Inner;
  R.Flags = GFX_CLAUSE_OPENACC;
  if (IsParallel) {
    R.Levels = StartsThreads | AmongThreads;
    R.FindsTemporaries = true;
    Lower.lower(R, &*Header, Loop);
    return Rewritten::Statement;
  }

  // The JIT may still prove it parallel, and then reorder its reductions.
  Construct Around;
  Around.Is = Role::Inner;
  Around.Loc = R.Loc;
  Around.Privates = std::exchange(R.Privates, {});
  privatizeControl(Around, Header);
  if (R.Variables.empty() || R.Are == Iterations::InOrder ||
      Inside == Kind::Serial) {
    Lower.lower(Around, nullptr, Loop);
    return Rewritten::Statement;
  }
  R.Levels = InVectors;
  Lower.surround(Around, Loop, {}, [&] {
    CodeBuilder Code = codeAt(R.Loc);
    for (const Private &Own : Around.Privates)
      openPrivate(Code, Own);
    Lower.lower(R, nullptr, Loop);
    Code.write(std::string(Around.Privates.size(), '}'));
  });
  return Rewritten::Statement;
}

/// OpenMP's directive has the same forms, and clang compiles that.
Rewritten Parser::rewriteAtomic(const Directive &D) {
  if (D.Clauses.size() > 1)
    return refuse(D, "takes one of 'read', 'write', 'update' and 'capture'");
  In.putBack(withoutOpenMP(takeStatement(PP, In)));
  auto AddAnnotation = [&](tok::TokenKind Which) {
    Token &Tok = Out.emplace_back();
    Tok.startToken();
    Tok.setKind(Which);
    Tok.setLocation(D.Loc);
    Tok.setAnnotationEndLoc(D.Loc);
  };
  AddAnnotation(tok::annot_pragma_openmp);
  append_range(Out, D.Whole.drop_front(2).drop_back());
  AddAnnotation(tok::annot_pragma_openmp_end);
  return Rewritten::Fragment;
}

Rewritten Parser::rewriteData(const Directive &D, const Region &R) {
  if (all_of(D.Clauses, [](const Clause &Each) {
        return isOneOf(Each.name(), "if if_present async wait finalize");
      }))
    return refuse(D, "needs a clause that names data");
  Construct C = startData(R);
  C.Hints = R.Hints;
  if (D.is(Kind::Update, Kind::EnterData, Kind::ExitData)) {
    enqueue(R, [&] {
      Lower.lowerTransfer(C, D.is(Kind::Update)      ? 0
                             : D.is(Kind::EnterData) ? GFX_CLAUSE_ALLOC
                                                     : GFX_CLAUSE_FREE);
    });
    return Rewritten::Statement;
  }

  if (isClosing(In.peek()) || In.peek().is(tok::eof))
    return refuse(D, "must be followed by a statement");
  if (D.is(Kind::HostData))
    C.OnDevice = R.OnDevice;
  const size_t Outer = File.DataScopes.size();
  File.DataScopes.emplace_back(R, File.Depth);
  Lower.lowerDataRegion(C, [&] { Copier.copyStatement(); });
  File.DataScopes.erase(File.DataScopes.begin() + Outer, File.DataScopes.end());
  return Rewritten::Statement;
}

void Parser::rewriteWait(const Region &R) {
  CodeBuilder Code = codeAt(R.Loc);
  enqueue(R, [&] {
    if (!R.Queue.empty())
      return evaluateHints(Code, R);
    if (R.Hints.empty())
      Code.write("@acc_wait_all();");
    for (TokenRange Queue : R.Hints)
      Code.bind("queue", Queue).write("@acc_wait((int)(($queue) * 1));");
  });
}

/// For 'init', 'shutdown' and 'set'. A type that we do not have is passed over.
void Parser::rewriteSetting(const Directive &D, const Region &R) {
  if (D.is(Kind::Set) && D.Clauses.empty())
    return (void)refuse(D, "needs a clause");
  CodeBuilder Code = codeAt(D.Loc);
  Code.write("{");
  if (!R.DefaultQueue.empty())
    Code.bind("queue", R.DefaultQueue)
        .write("@acc_set_default_async((int)(($queue) * 1));");
  Code.bind("number", R.DeviceNumber, "0");
  for (TokenRange Type : split(R.DeviceType, tok::comma)) {
    Code.bindNumber("type", StringSwitch<int>(spell(PP, Type))
                                .Case("", acc_device_current)
                                .Case("host", acc_device_host)
                                .Case("multicore", acc_device_host)
                                .Case("nvidia", acc_device_nvidia)
                                .Case("not_host", acc_device_not_host)
                                .Case("default", acc_device_default)
                                .Case("*", acc_device_default)
                                .Default(acc_device_radeon));
    if (D.is(Kind::Shutdown))
      Code.write("(void)($number); @acc_wait_all();");
    else if (!R.DeviceNumber.empty())
      Code.write("@acc_set_device_num((int)(($number) * 1), $type);");
    else if (D.is(Kind::Init) || !Type.empty())
      Code.write("@acc_set_device_type($type);");
  }
  Code.write("}");
}

Rewritten Parser::rewrite() {
  const Directive D(PP, takeDirective(In));
  if (!File.OpenACC)
    return refuse(D, "needs '-qopenacc'");
  const std::optional<Region> R =
      checkSize(PP, D.Whole, "this pragma") ? readClauses(PP, D) : std::nullopt;
  if (!R)
    return Rewritten::Fragment;
  File.OnMarker();
  if (D.is(Kind::Routine)) {
    markRoutine(D, *R);
    return Rewritten::Fragment;
  }
  const bool InFunction = !File.IsAtFileScope();
  if (D.is(Kind::Declare)) {
    if (D.Clauses.empty())
      return refuse(D, "needs a clause that names data");
    InFunction ? declareInFunction(D, *R) : declare(D, *R);
    return Rewritten::Fragment;
  }
  if (!InFunction)
    return refuse(D, "must be in a function");
  if (Lower.isInTeam() && !D.is(Kind::Loop, Kind::Atomic, Kind::Cache))
    return refuse(D, "is not supported in an offloaded region");
  // It would take the place of the statement that a serial build has there.
  if (D.isStandalone() &&
      is_contained({tok::r_paren, tok::kw_else, tok::kw_do},
                   Out.empty() ? File.Last : Out.back().getKind()))
    return refuse(D, "cannot be the body of an 'if' or a loop; add braces");
  if (D.isCompute())
    return rewriteCompute(D, *R);

  switch (D.What) {
  case Kind::Loop:
    return rewriteLoop(D, *R);
  case Kind::Atomic:
    return rewriteAtomic(D);
  case Kind::Cache:
    return D.Arguments.empty() ? refuse(D, "needs a list of variables")
                               : Rewritten::Fragment;
  case Kind::Wait:
    rewriteWait(*R);
    return Rewritten::Statement;
  case Kind::Init:
  case Kind::Shutdown:
  case Kind::Set:
    rewriteSetting(D, *R);
    return Rewritten::Statement;
  default:
    return rewriteData(D, *R);
  }
}

} // namespace gfx::openacc
