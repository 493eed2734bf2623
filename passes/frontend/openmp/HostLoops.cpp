// The host's loops that are offloaded all the same.
//
// With libomp, one that has no pragma of its own is written twice:
//
//   { int original;
//     the launch, which sets that
//     if (original) { the directive and its loop, as they were written } }
#include "passes/frontend/construct/Data.h"
#include "passes/frontend/construct/Loops.h"
#include "passes/frontend/openmp/Parser.h"
#include "passes/frontend/reader/Lookahead.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

bool Parser::atHostLoop() {
  return In.peek().is(tok::annot_pragma_openmp) && !Lower.isInTeam() &&
         !Teams.isActive() && peekDirective().isHostLoop();
}

/// A host team knows nothing of resident data and signals.
static bool needsRuntime(const Construct &C) {
  return (C.Flags & GFX_CLAUSE_MANDATORY) || !C.Signal.empty() ||
         !C.Waits.empty() || any_of(C.Data, [](const DataClause &Clause) {
           return Clause.Kind == GFX_CLAUSE_NOCOPY || !Clause.AllocIf.empty() ||
                  !Clause.FreeIf.empty();
         });
}

static std::optional<Refusal> checkLastValues(const Region &R) {
  for (const Private &Own : R.Privates) {
    auto IsTwin = [&](const Private &Other) {
      return &Other != &Own && wordOf(Other.Name) == wordOf(Own.Name);
    };
    if (Own.IsLast && (R.Collapse > 1 || any_of(R.Privates, IsTwin)))
      return Refusal{Own.Name.getLocation(),
                     "'lastprivate' is not supported with 'collapse', or for a "
                     "variable that is 'firstprivate'"};
  }
  return std::nullopt;
}

/// Fills in \p R, and says what the tokens have against offloading it.
std::optional<Refusal> Parser::readHostLoop(const Directive &D, Region &R,
                                            TokenRange Body, bool HasPragma) {
  const bool IsShared = D.isSharedLoop();
  R.Offloads = true;
  R.Is = Role::HostLoop;
  R.Loc = D.Loc;
  R.Key = regionKey(PP, IsShared ? SharedPrefix : HostPrefix, D.Loc, Body);
  if (!HasPragma)
    R.Flags = GFX_CLAUSE_MAPPED | GFX_CLAUSE_HOST_LOOP | GFX_CLAUSE_OPTIONAL;
  if (!HasPragma && File.HostOpenMP && canRepeat(Body))
    R.Second = IsShared ? Original::OfTeam : Original::OfThread;

  const std::optional<Refusal> Wrong = addDirective(File, D, R);
  const Contents Inside = inspect(Body);
  R.Levels |= StartsThreads;
  R.HoldsLoops = Inside.Loop;
  for (Condition &If : R.Conditions)
    If.Disables = true;
  for (const auto &Why : {Wrong, R.OnlyInTarget, Inside.OnlyInTarget,
                          Inside.Why, checkLastValues(R)})
    if (Why)
      return Why;
  if (R.IsOrdered && !HasPragma)
    return {{D.Loc, "'safelen' says that its iterations depend on each other"}};
  if (IsShared && !R.Bind.empty() && R.Bind != "parallel")
    return {{D.Loc, "it has 'bind(" + R.Bind.str() + ")'"}};
  if (IsShared && File.HostOpenMP && R.Second == Original::None)
    return {{D.Loc, "the loop of a parallel region is written twice, so it "
                    "cannot have a label or a static variable"}};
  return std::nullopt;
}

/// What the names in a host loop have against offloading it.
std::optional<Refusal> Parser::checkHostLoop(const Region &R, TokenRange Pragma,
                                             TokenRange Body, bool HasPragma) {
  if (!File.FindRegion || !File.Offload)
    return std::nullopt;
  const Findings *Found = Lower.findRegion(R);
  if (!Found || (!HasPragma && (File.HadError(Pragma) || File.HadError(Body))))
    return Refusal{R.Loc, "it does not compile as an offloaded loop"};
  if (const Private *Carried = Lower.findCarried(R, Body);
      Carried && !canRepeat(Body))
    return Refusal{R.Loc,
                   "a thread may keep '" + wordOf(Carried->Name).str() +
                       "' between iterations that have a label or a static "
                       "variable"};
  const std::pair<Against, bool> Kinds[] = {
      {Against::All, true},
      {Against::Sole, R.Second == Original::None},
      {Against::NoWait, findWord(Pragma, "nowait")},
      {Against::Static, R.ForThreads.InBlocks}};
  for (auto [Which, Applies] : Kinds)
    if (std::optional<Refusal> Why = Found->refusal(PP, Body, R.Loc, Which);
        Why && Applies)
      return Why;
  return std::nullopt;
}

/// A private such as a generator of random numbers, which would start afresh in
/// each iteration on a device.
static const Private *findState(const Region &R, const Findings &Found) {
  for (const Private &Own : R.Privates)
    if (const PrivateUse Use = Found.useOf(Own.Name);
        Use.IsCarried && (Own.Initialized || Use.IsConstructed))
      return &Own;
  return nullptr;
}

/// The survey has chosen between an atomic update and a plain one, of which the
/// pass makes a reduction.
Rewritten Parser::rewriteCritical(const Directive &D) {
  const std::string Key =
      regionKey(PP, CriticalPrefix, D.Loc, peekStatement(PP, In));
  CodeBuilder Code = codeAt(D.Loc);
  Code.write("{");
  if (!File.FindRegion)
    markRegion(Code, Key);
  const Findings *Found = Lower.findRegion(*HostLoop);
  if (!Found || !Found->Criticals.contains(Key)) {
    Copier.copyStatement();
  } else {
    const bool HasBraces = In.peek().is(tok::l_brace);
    if (HasBraces)
      In.take();
    for (bool IsAtomic : Found->Criticals.at(Key)) {
      if (IsAtomic)
        append_range(Out, respell(HostPragma, Code.tokens("atomic")));
      Copier.copyStatement();
    }
    if (HasBraces)
      In.take();
  }
  Code.write("}");
  return Rewritten::Statement;
}

void Parser::launchHostLoop(Region &R, const LoopHeader &Header,
                            TokenRange Pragma) {
  CodeBuilder Code = codeAt(R.Loc);
  TokenList Body = takeStatement(PP, In);
  // The loop's header is still the host's to evaluate.
  for (Token &Tok :
       drop_begin(Body, 1 + unitLength(TokenRange(Body).drop_front())))
    if (File.OpenMP && wordOf(Tok) == ThreadNumber)
      Tok.setIdentifierInfo(PP.getIdentifierInfo(FirstThread));
  In.putBack(Body);
  if (const Findings *Found = Lower.findRegion(R)) {
    File.Imports.insert(Found->Imports.begin(), Found->Imports.end());
    for (const auto &[Text, Op] : Found->Partials)
      R.Variables.push_back({Op, {Code.tokens(Text), {}, {}}});
    for (const auto &[Name, Op] : Found->Sums)
      R.Variables.push_back({Op, {Code.tokens(Name), {}, {}}});
    for (const std::string &Name : Found->Scratch)
      if (const Token *Use = findWord(Body, Name))
        R.Privates.push_back({*Use, false, false, false});
  }
  // Threads outside this loop may enter the same critical sections.
  if (R.Second == Original::OfThread && File.FindRegion)
    for (const auto &[Text, Name] : inspect(Body).Criticals)
      append_range(
          Out,
          respell(Pragma, Code.bind("name", Name).tokens("critical $name")));
  SaveAndRestore<const Region *> Loop(HostLoop, &R);
  SaveAndRestore Words(HostPragma, Pragma);
  Lower.lower(R, &Header, Body);
}

void Parser::writeOriginal(const Region &R, const LoopHeader &Header,
                           TokenRange Pragma, TokenRange Body) {
  File.OnRepeat();
  CodeBuilder Code = codeAt(R.Loc);
  Code.write("if (@original) {");
  if (R.Second == Original::OfThread)
    writeFetchAll(Code);
  append_range(Out, Pragma);
  In.putBack(Body);
  Lower.repeatLoop();
  Code.write("}");
  // Each thread has just stored the control variable, which they may share.
  if (R.Second == Original::OfTeam && keepsControl(R, Header))
    Code.bind("barrier", respell(Pragma, Code.tokens("barrier")))
        .write("else { $barrier }");
}

Rewritten Parser::rewriteHostLoop(const Construct &Pragma) {
  Region R;
  static_cast<Construct &>(R) = Pragma;
  const TokenList Tokens = takeDirective(In);
  const Directive D(PP, Tokens);
  const TokenList Body = peekStatement(PP, In);
  std::optional<Refusal> Why = readHostLoop(D, R, Body, Pragma.Offloads);
  const std::optional<LoopHeader> Header = peekHeader(PP, In, /*Quiet=*/true);
  if (!Why && !Header)
    Why = {D.Loc,
           "its iterations cannot be counted from its start, test and step"};
  if (!Why)
    Why = checkHostLoop(R, Tokens, Body, Pragma.Offloads);

  if (Why || !Header || !File.Offload) {
    if (Why && File.Offload && needsRuntime(R))
      fail(PP, Why->Loc,
           "this loop cannot be offloaded as its clauses require: " +
               Why->Reason);
    else if (Why)
      warnOfHostLoop(*Why);
    In.putBack(Tokens);
    return leaveToHost(D, /*SharesData=*/!D.isSharedLoop());
  }
  if (const Findings *Found = Lower.findRegion(R); Found && !Pragma.Offloads)
    if (const Private *State = findState(R, *Found)) {
      warnOfHostLoop({State->Name.getLocation(),
                      "a thread may keep '" + wordOf(State->Name).str() +
                          "' from one iteration to the next"});
      R.IsOrdered = true;
    }
  File.HasHostLoops = true;
  CodeBuilder Code = codeAt(R.Loc);
  Code.write("{");
  // A kernel that inlines this function runs the loop, and makes no launch.
  if (R.Second != Original::None)
    Code.bindNumber("first", R.Second == Original::OfTeam)
        .write("int @original = $first;");
  launchHostLoop(R, *Header, Tokens);
  if (R.Second != Original::None && File.FindRegion)
    writeOriginal(R, *Header, Tokens, Body);
  else if (R.Second == Original::OfTeam && !findWord(Tokens, "nowait"))
    // The survey looks for the places where a region's threads meet.
    append_range(Out, respell(Tokens, Code.tokens("barrier")));
  Code.write("}");
  return Rewritten::Statement;
}

} // namespace gfx::openmp
