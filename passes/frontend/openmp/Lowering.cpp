//===- Lowering.cpp - Rewrite OpenMP's offloading as markers --------------===//
//
// 'atomic' is always left to clang, whose code for it needs no library.
//
//===----------------------------------------------------------------------===//

#include "passes/frontend/openmp/Lowering.h"
#include "passes/frontend/ClauseLowering.h"
#include "passes/frontend/openmp/Data.h"

#include "clang/Basic/DiagnosticFrontend.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

/// An ordering makes clang call libomp, which no device has.
static bool isOrdering(const Token &Tok) {
  return is_contained({"seq_cst", "acq_rel", "acquire", "release"},
                      wordOf(Tok));
}

static void warn(Preprocessor &PP, SourceLocation Loc, const Twine &Message) {
  PP.getDiagnostics().Report(Loc, diag::warn_fe_backend_plugin)
      << Message.str();
}

TokenList Lowering::takeDirective() {
  TokenList Tokens;
  do
    Tokens.push_back(In.take());
  while (!Tokens.back().isOneOf(tok::annot_pragma_openmp_end, tok::eof));
  return Tokens;
}

Directive Lowering::peekDirective() {
  TokenList Tokens = takeDirective();
  In.putBack(Tokens);
  return {PP, Tokens};
}

Rewritten Lowering::refuse(const Refusal &Why) {
  fail(PP, Why.Loc, Why.Reason);
  return Rewritten::Fragment;
}

/// Finds the first thing in a region that cannot be lowered.
std::optional<Refusal> Lowering::checkBody(TokenRange Body, bool Wary) {
  for (size_t I = 0; I < Body.size(); ++I) {
    if (Body[I].isNot(tok::annot_pragma_openmp))
      continue;
    Directive D(PP, Body.drop_front(I));
    if (D.Name == "atomic") {
      if (const Token *Order = find_if(D.Clauses, isOrdering);
          Order != D.Clauses.end())
        return Refusal{D.Loc, "'" + wordOf(*Order).str() +
                                  "' on 'omp atomic' is not supported in an "
                                  "offloaded region"};
      continue;
    }
    if (!D.isCompute() || D.has("target"))
      return Refusal{D.Loc, "'omp " + D.Name +
                                "' is not supported in an offloaded region"};
    Construct Inner;
    if (std::optional<Refusal> Why = Inner.add(PP, D))
      return Why;
  }
  std::optional<Refusal> Why =
      Owner.Names.findTeamwork(Body, Wary, PP.getLangOpts().CPlusPlus);
  if (Why && !Wary)
    Why->Reason = "this target region is not supported: " + Why->Reason;
  return Why;
}

std::optional<LoopHeader> Lowering::expectLoop(const Directive &D) {
  if (In.peek().isNot(tok::kw_for))
    fail(PP, D.Loc, "'omp " + D.Name + "' must be followed by a for loop");
  return Loops.peekHeader(/*Quiet=*/false);
}

Rewritten Lowering::rewriteTarget(Directive D) {
  SourceLocation Loc = D.Loc;
  Construct C;
  std::optional<Refusal> Why = C.add(PP, D);
  // Directives that nest directly are one combined construct.
  while (!Why && !D.governsLoop() && Loops.unwrap(tok::annot_pragma_openmp)) {
    Directive Next = peekDirective();
    if (!Next.isCompute() || Next.has("target"))
      break;
    takeDirective();
    D = Next;
    Why = C.add(PP, D);
  }
  TokenList Body = Loops.peekStatement();
  if (!Why && Body.empty())
    Why = {Loc, "'omp " + D.Name + "' must be followed by a statement"};
  if (!Why)
    Why = checkBody(Body, /*Wary=*/false);
  if (Why)
    return refuse(*Why);
  std::optional<LoopHeader> Header;
  if (D.governsLoop()) {
    Header = expectLoop(D);
    if (!Header)
      return Rewritten::Fragment;
  }

  for (size_t I = 0; I < Body.size(); ++I) {
    if (Owner.Names.OnDevice.contains(wordOf(Body[I])) && !isQualified(Body, I))
      C.Mapped.emplace_back(Body[I]);
    if (!Header && Body[I].is(tok::annot_pragma_openmp) &&
        Directive(PP, TokenRange(Body).drop_front(I)).governsLoop())
      warn(PP, Body[I].getLocation(),
           "this loop may run on one thread, since it is not all that its "
           "target region holds; give it a 'target' of its own");
  }

  Owner.OnMarker();
  CodeBuilder Code = codeAt(Loc);
  std::string Closers = "}";
  Code.write("{");
  evaluateClauses(Code, C);
  if (Header && Owner.Offload)
    for (TokenRange Part :
         {split(Header->Init, tok::equal).back(), Header->Limit, Header->Step})
      fetchOperands(Code, Part);
  Code.write(Owner.Offload ? "{" : "if (0) {");
  writeLoopClauses(Code, C);
  Code.write("}");
  for (const Private &Own : C.Privates)
    if (Own.Single) {
      openPrivate(Code, Own.Name, Own.Initialized);
      Closers += "}";
    }

  SaveAndRestore Region(InRegion, true), Loop(InLoop, true);
  if (Header)
    Loops.writeNest(C, *Header, {Owner.Offload, /*IsTarget=*/true});
  else
    Loops.writeOnce(C, Loc, {Owner.Offload, /*IsTarget=*/true});
  Code.write(Closers);
  return Rewritten::Statement;
}

Rewritten Lowering::rewriteData(const Directive &D) {
  Construct C;
  if (std::optional<Refusal> Why = C.add(PP, D))
    return refuse(*Why);
  if (C.Maps.empty())
    return refuse(
        {D.Loc, "'omp " + D.Name + "' needs " +
                    (D.has("update") ? "'to' or 'from'" : "a 'map' clause")});

  Owner.OnMarker();
  CodeBuilder Code = codeAt(D.Loc);
  auto Transfer = [&](unsigned Step) {
    Code.write(Owner.Offload ? "{" : "if (0) {");
    writeTransfer(Code, C, Step);
    Code.write("}");
  };
  Code.write("{");
  evaluateClauses(Code, C);
  evaluateMaps(Code, C);
  Transfer(D.has("update") ? 0
           : D.has("exit") ? GFX_CLAUSE_FREE
                           : GFX_CLAUSE_ALLOC);
  if (D.Name == "target data") {
    Code.bindText("marker", DataRegion).write("{ int $marker;");
    size_t Start = Out.size();
    Copier.copyStatement();
    if (Out.size() == Start)
      refuse({D.Loc, "'omp target data' must be followed by a statement"});
    Code.write("}");
    Transfer(GFX_CLAUSE_FREE);
  }
  Code.write("}");
  return Rewritten::Statement;
}

/// For a directive that checkBody has accepted.
Rewritten Lowering::rewriteInner(const Directive &D) {
  Construct C;
  C.add(PP, D);
  std::optional<LoopHeader> Header;
  if (D.governsLoop()) {
    Header = expectLoop(D);
    if (!Header)
      return Rewritten::Fragment;
  }
  for (Private &Own : C.Privates)
    Own.Single = false;
  CodeBuilder Code = codeAt(D.Loc);
  Code.write("{");
  evaluateClauses(Code, C);
  if (D.Name == "simd")
    Loops.writeSimd(C);
  else if (Header && C.Conditions.empty())
    Loops.writeNest(C, *Header, {});
  else
    Loops.writeBody(C, {});
  Code.write("}");
  return Rewritten::Statement;
}

Rewritten Lowering::rewriteDeclareTarget(const Directive &D) {
  if (D.startsWith("end"))
    Owner.Ranges.pop(D.Loc, "end declare target");
  else if (D.Clauses.empty() || D.startsWith("begin"))
    Owner.Ranges.push(D.Loc, "declare target");
  for (size_t I = 0, Depth = 0; I < D.Clauses.size(); ++I) {
    const Token &Tok = D.Clauses[I];
    Depth += Tok.is(tok::l_paren) - Tok.is(tok::r_paren);
    StringRef Word = wordOf(Tok);
    if (Word.empty())
      continue;
    if (Depth == 0 && !is_contained({"to", "enter", "link"}, Word))
      return refuse({Tok.getLocation(), "the clause '" + Word.str() +
                                            "' is not supported on 'omp " +
                                            D.Name + "'"});
    if (Depth != 0)
      Owner.OnDeclareTarget(Tok);
  }
  return Rewritten::Fragment;
}

Rewritten Lowering::leaveToHost(const Directive &D) {
  TokenList Tokens = takeDirective();
  if (Owner.HostOpenMP || D.Name == "simd" || D.has("declare") ||
      D.Name == "threadprivate" ||
      (D.Name == "atomic" && none_of(D.Clauses, isOrdering))) {
    append_range(Out, Tokens);
    return Rewritten::Fragment;
  }
  if (D.Name != "critical" && D.Name != "atomic")
    return Rewritten::Fragment;
  // There is no host team, but a target loop may call this on many threads.
  Owner.OnMarker();
  CodeBuilder Code = codeAt(D.Loc);
  Code.write("{ @omp_lock();");
  if (D.Name == "atomic")
    copy_if(Tokens, std::back_inserter(Out), std::not_fn(isOrdering));
  Copier.copyStatement();
  Code.write("@omp_unlock(); }");
  return Rewritten::Statement;
}

bool Lowering::atHostLoop() {
  if (In.peek().isNot(tok::annot_pragma_openmp) || InRegion)
    return false;
  return is_contained({"parallel for", "parallel for simd", "parallel loop"},
                      peekDirective().Name);
}

Rewritten Lowering::rewriteHostLoop(const OffloadPragma *Pragma) {
  TokenList Tokens = takeDirective();
  Directive D(PP, Tokens);
  Construct C;
  std::optional<Refusal> Why = C.add(PP, D);
  if (!Why)
    Why = checkBody(Loops.peekStatement(), /*Wary=*/true);
  std::optional<LoopHeader> Header = Loops.peekHeader(/*Quiet=*/true);
  if (!Why && !Header)
    Why = {D.Loc, "its start, test and step are not those of a cilk_for"};

  if (Why || !Header || !Owner.Offload) {
    // A host team knows nothing of resident data and signals.
    bool Binding =
        Pragma && (Pragma->Mandatory || !Pragma->Signal.empty() ||
                   !Pragma->Waits.empty() ||
                   any_of(Pragma->Data, [](const DataClause &Clause) {
                     return Clause.Kind == GFX_CLAUSE_NOCOPY ||
                            !Clause.AllocIf.empty() || !Clause.FreeIf.empty();
                   }));
    if (Why && Owner.Offload && Binding)
      fail(PP, Why->Loc,
           "this loop cannot be offloaded as its clauses require: " +
               Why->Reason);
    else if (Why && Owner.Offload)
      warn(PP, Why->Loc, "this loop stays on the host: " + Why->Reason);
    In.putBack(Tokens);
    return leaveToHost(D);
  }

  Owner.OnMarker();
  CodeBuilder Code = codeAt(D.Loc);
  Code.write("{");
  evaluateClauses(Code, C);
  if (Pragma)
    writeClauses(Code, *Pragma);
  if (!Pragma || !C.Conditions.empty())
    writeLoopClauses(Code, C);
  SaveAndRestore Region(InRegion, true), Loop(InLoop, true);
  Loops.writeNest(C, *Header, {/*Offload=*/true});
  Code.write("}");
  return Rewritten::Statement;
}

Rewritten Lowering::rewrite() {
  Directive D = peekDirective();
  if (InRegion && D.isCompute()) {
    takeDirective();
    return rewriteInner(D);
  }
  if (Owner.OffloadAll && !InLoop && atHostLoop() &&
      !PP.getSourceManager().isInSystemHeader(D.Loc))
    return rewriteHostLoop(nullptr);
  bool Ours = D.has("target") || D.Name == "requires" ||
              D.Name == "declare mapper" || D.Name == "target_data";
  if (!Owner.OpenMP || !Ours)
    return leaveToHost(D);

  if (!checkSize(PP, takeDirective(), "this pragma"))
    return Rewritten::Fragment;
  if (D.isCompute() && D.startsWith("target"))
    return rewriteTarget(D);
  if (is_contained({"target data", "target enter data", "target exit data",
                    "target update"},
                   D.Name))
    return rewriteData(D);
  if (StringRef(D.Name).ends_with("declare target"))
    return rewriteDeclareTarget(D);
  return refuse({D.Loc, "'omp " + D.Name + "' is not supported"});
}

} // namespace gfx::openmp
