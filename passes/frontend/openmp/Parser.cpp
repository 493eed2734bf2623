// Rewrite OpenMP's offloading as markers.
//
// 'atomic' is always left to clang, whose code for it needs no library.
#include "passes/frontend/openmp/Parser.h"
#include "passes/frontend/ast/Uses.h"
#include "passes/frontend/construct/Clauses.h"
#include "passes/frontend/construct/Data.h"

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

/// A loop that runs in order reduces in place, so it needs a section's extent.
static void mapReducedSections(Construct &C) {
  for (const SimdVariable &Variable : C.Reductions.Variables)
    if (Variable.Name.isSection())
      C.Maps.push_back({Variable.Name, GFX_CLAUSE_INOUT, 0});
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
std::optional<Refusal> Lowering::checkBody(TokenRange Body) {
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
  return std::nullopt;
}

/// Null if an error has kept the survey from the region.
const Findings *Lowering::findRegion(const Directive &D, Place Where,
                                     TokenRange Body) {
  static const Findings NotYetKnown;
  return Owner.FindRegion ? Owner.FindRegion(regionKey(PP, Where, D.Loc, Body))
                          : &NotYetKnown;
}

/// Opens the block that the survey looks at.
void Lowering::openRegion(const Directive &D, Place Where, TokenRange Body) {
  codeAt(D.Loc).write("{");
  if (!Owner.FindRegion && (Where == Place::Target || D.isHostLoop()))
    markRegion(codeAt(D.Loc), regionKey(PP, Where, D.Loc, Body));
}

/// Writes the statement that starts the input for \p How. If there may turn out
/// to be one thread, and it would keep a private variable from one iteration to
/// the next, the loop gets a second version.
void Lowering::writeVersions(const CodeBuilder &Outer, const Construct &C,
                             const Order &How, TokenRange Body,
                             function_ref<void(const Order &)> Write) {
  auto WriteOne = [&](const Order &Version) {
    SaveAndRestore Inside(Around, Version.Inside);
    SaveAndRestore Deeper(Depth, Depth + 1);
    SaveAndRestore Loop(InLoop, true);
    Write(Version);
  };
  const std::string &MayBeOne = How.InOrder == Never ? How.Serial : How.InOrder;
  if (MayBeOne == Never || MayBeOne == Always || !findCarried(C, Body))
    return WriteOne(How);
  // Versions of versions would multiply.
  if (!canRepeat(Body) || Depth > 2)
    return WriteOne(allInOrder());
  CodeBuilder Code = Outer;
  Code.bindText("one", MayBeOne).write("if ($one) {");
  In.putBack(Body);
  WriteOne(allInOrder());
  Code.write("} else {");
  WriteOne({Never, How.Inside, Never, How.Chunk});
  Code.write("}");
}

std::optional<LoopHeader> Lowering::expectLoop(const Directive &D) {
  if (In.peek().isNot(tok::kw_for))
    fail(PP, D.Loc, "'omp " + D.Name + "' must be followed by a for loop");
  return Loops.peekHeader(/*Quiet=*/false);
}

/// Declares the variables of which a target region has one copy, and returns
/// the braces that end them.
std::string Lowering::openSingles(const CodeBuilder &Code, const Construct &C,
                                  const Findings &Found, TokenRange Body) {
  std::string Closers;
  std::set<std::string> Listed;
  for (const Private &Own : C.Privates) {
    Listed.insert(wordOf(Own.Name).str());
    if (!Own.Single)
      continue;
    openPrivate(Code, Own.Name, Own.Initialized);
    Closers += "}";
  }
  for (TokenRange Name : C.Mapped)
    Listed.insert(spell(PP, stripParentheses(Name)));
  for (const std::string &Name : Found.HiddenScalars)
    if (const Token *Use = findWord(Body, Name);
        Use && !C.MapsScalars && !Listed.contains(Name)) {
      openScalarCopy(Code, *Use);
      Closers += "}";
    }
  return Closers;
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
    Why = checkBody(Body);
  if (Why)
    return refuse(*Why);
  std::optional<LoopHeader> Header;
  if (D.governsLoop()) {
    Header = expectLoop(D);
    if (!Header)
      return Rewritten::Fragment;
  }
  const Findings *Surveyed = findRegion(D, Place::Target, Body);
  if (!Surveyed)
    Owner.Unsurveyed = Loc;
  const Findings Found = Surveyed ? *Surveyed : Findings();
  if (std::optional<Refusal> Team = Found.refusal(PP, Body, Loc))
    return refuse(
        {Team->Loc, "this target region is not supported: " + Team->Reason});

  for (const std::string &Name : Found.OnDevice)
    if (const Token *Use = findWord(Body, Name))
      C.Mapped.emplace_back(*Use);
  // An iteration is a team, unless the threads of one share the loop.
  for (Private &Own : C.Privates)
    Own.Single |= Own.OfTeam && Own.Initialized &&
                  (!Header || C.has("parallel") || D.Name == "simd");
  const Token *InnerLoop = findLoopDirective(PP, Body);
  if (InnerLoop && !Header)
    warn(PP, InnerLoop->getLocation(),
         "this loop may run on one thread, since it is not all that its "
         "target region holds; give it a 'target' of its own");

  Owner.OnMarker();
  CodeBuilder Code = codeAt(Loc);
  Code.write("{");
  evaluateClauses(Code, C);
  Order Planned = orderLaunch(Code, C, Place::Target, InnerLoop);
  writeVersions(Code, C, Planned, Body, [&](const Order &How) {
    Construct Clauses = C;
    if (How.InOrder == Always)
      mapReducedSections(Clauses);
    Code.write(Owner.Offload ? "{" : "if (0) {");
    writeLoopClauses(Code, Clauses);
    Code.write("}");
    writeSerial(Code, How);
    openRegion(D, Place::Target, Body);
    std::string Closers;
    auto OpenSingles = [&] { Closers = openSingles(Code, C, Found, Body); };
    if (Owner.Offload)
      writeFetching(Code, OpenSingles);
    else
      OpenSingles();
    LoopWriter::Options Form = {Owner.Offload, /*IsTarget=*/true,
                                /*Launches=*/true, How.InOrder, How.Chunk};
    if (Header)
      Loops.writeNest(C, *Header, Form);
    else
      Loops.writeOnce(C, Loc, Form);
    Code.write(Closers + "}");
  });
  Code.write("}");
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
  TokenList Body = Loops.peekStatement();
  CodeBuilder Code = codeAt(D.Loc);
  Code.write("{");
  for (TokenRange Hint : C.Hints)
    Code.bind("hint", Hint, "0").write("(void)($hint);");
  for (const Condition &If : C.Conditions)
    Code.bind("value", If.Value).write("(void)($value);");
  Order Planned = orderInner(Code, C, Around, Depth);
  // The loop around it may turn out to stay on the host.
  openRegion(D, Place::Host, Body);
  writeVersions(Code, C, Planned, Body, [&](const Order &How) {
    if (!Header)
      Loops.writeBody(C, {});
    else if (D.Name == "simd")
      Loops.writeSimd(C, *Header);
    else
      Loops.writeNest(C, *Header, {.InOrder = How.InOrder, .Chunk = How.Chunk});
  });
  Code.write("} }");
  return Rewritten::Statement;
}

Rewritten Lowering::rewriteDeclareTarget(const Directive &D) {
  if (D.startsWith("end"))
    Owner.Ranges.pop(D.Loc, "end declare target");
  else if (D.Clauses.empty() || D.startsWith("begin"))
    Owner.Ranges.push(D.Loc, "declare target");
  for (size_t I = 0, Open = 0; I < D.Clauses.size(); ++I) {
    const Token &Tok = D.Clauses[I];
    Open += Tok.is(tok::l_paren) - Tok.is(tok::r_paren);
    StringRef Word = wordOf(Tok);
    if (Word.empty())
      continue;
    if (Open == 0 && !is_contained({"to", "enter", "link"}, Word))
      return refuse({Tok.getLocation(), "the clause '" + Word.str() +
                                            "' is not supported on 'omp " +
                                            D.Name + "'"});
    if (Open != 0)
      Owner.OnDeclareTarget(Tok);
  }
  return Rewritten::Fragment;
}

/// Without libomp a parallel region has one thread, though the program is told
/// of more for the sake of its offloaded loops.
void Lowering::warnOfLoneThread(const Directive &D) {
  TokenList Body = Loops.peekStatement();
  if (findWord(Body, "omp_get_thread_num") &&
      !findWord(Body, "omp_get_num_threads") && !findLoopDirective(PP, Body))
    warn(PP, D.Loc,
         "without '-fopenmp' this region runs on one thread, whatever "
         "'omp_get_max_threads' says");
}

Rewritten Lowering::leaveToHost(const Directive &D, bool SharesData) {
  TokenList Tokens = takeDirective();
  if (SharesData) {
    Owner.OnMarker();
    writeFetchAll(codeAt(D.Loc));
    if (!Owner.HostOpenMP && D.Name == "parallel")
      warnOfLoneThread(D);
  }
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
  return In.peek().is(tok::annot_pragma_openmp) && Depth == 0 &&
         peekDirective().isHostLoop();
}

Rewritten Lowering::rewriteHostLoop(const OffloadPragma *Pragma) {
  TokenList Tokens = takeDirective();
  Directive D(PP, Tokens);
  TokenList Body = Loops.peekStatement();
  Construct C;
  std::optional<Refusal> Why = C.add(PP, D);
  if (!Why)
    Why = checkBody(Body);
  std::optional<LoopHeader> Header = Loops.peekHeader(/*Quiet=*/true);
  if (!Why && !Header)
    Why = {D.Loc, "its start, test and step are not those of a cilk_for"};
  if (!Why && C.HasSafelen && !Pragma)
    Why = {D.Loc, "'safelen' says that its iterations depend on each other"};
  if (const Private *Carried = findCarried(C, Body);
      !Why && Carried && !canRepeat(Body))
    Why = {D.Loc, "a thread may keep '" + wordOf(Carried->Name).str() +
                      "' between iterations that have a label or a static "
                      "variable"};
  if (!Why && Owner.Offload) {
    const Findings *Found = findRegion(D, Place::Host, Body);
    Why = Found ? Found->refusal(PP, Body, D.Loc)
                : Refusal{D.Loc, "it does not compile as an offloaded loop"};
  }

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
    return leaveToHost(D, /*SharesData=*/Owner.Offload);
  }

  Owner.OnMarker();
  Owner.HasHostLoops = true;
  CodeBuilder Code = codeAt(D.Loc);
  Code.write("{");
  evaluateClauses(Code, C);
  Order Planned =
      orderLaunch(Code, C, Place::Host, findLoopDirective(PP, Body));
  writeVersions(Code, C, Planned, Body, [&](const Order &How) {
    if (Pragma)
      writeClauses(Code, *Pragma);
    else
      writeHostLoopTarget(Code, GFX_CLAUSE_MAPPED);
    writeCondition(Code, C);
    writeSerial(Code, How);
    openRegion(D, Place::Host, Body);
    // One of the host's threads is faster than one of a GPU's.
    bool Offload = Pragma || How.InOrder != Always;
    Loops.writeNest(C, *Header,
                    {Offload, /*IsTarget=*/false, /*Launches=*/true,
                     How.InOrder, How.Chunk});
    Code.write("}");
  });
  Code.write("}");
  return Rewritten::Statement;
}

Rewritten Lowering::rewrite() {
  Directive D = peekDirective();
  if (Depth != 0 && D.isCompute()) {
    takeDirective();
    return rewriteInner(D);
  }
  bool Implied = Owner.OffloadAll && !InLoop &&
                 !PP.getSourceManager().isInSystemHeader(D.Loc);
  if (Implied && atHostLoop())
    return rewriteHostLoop(nullptr);
  bool Ours = D.has("target") || D.Name == "requires" ||
              D.Name == "declare mapper" || D.Name == "target_data";
  if (!Owner.OpenMP || !Ours)
    return leaveToHost(D,
                       Implied && Owner.Offload &&
                           (D.startsWith("parallel") || D.startsWith("teams")));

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
