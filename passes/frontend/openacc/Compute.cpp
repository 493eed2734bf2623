#include "passes/frontend/openacc/Compute.h"
#include "passes/frontend/construct/Data.h"
#include "passes/frontend/construct/Variables.h"
#include "passes/frontend/reader/Lookahead.h"

using namespace clang;
using namespace llvm;

namespace gfx::openacc {

static bool names(const LoopVariable &Variable, const Token &Name) {
  return Variable.Name.Base.size() == 1 &&
         wordOf(Variable.Name.Base[0]) == wordOf(Name);
}

static bool hasPrivate(const Construct &C, const Token &Name) {
  return any_of(C.Privates, [&](const Private &Own) {
    return wordOf(Own.Name) == wordOf(Name);
  });
}

static bool isMapped(const Construct &C, StringRef Name) {
  return any_of(C.Mapped, [&](TokenRange Kept) {
    return Kept.size() == 1 && wordOf(Kept[0]) == Name;
  });
}

static Construct startOnDevice(SourceLocation Loc) {
  Construct C;
  C.Is = Role::Target;
  C.Loc = Loc;
  C.Offloads = true;
  C.Flags = GFX_CLAUSE_MAPPED | GFX_CLAUSE_OPENACC;
  return C;
}

Construct startData(const Region &R) {
  Construct C = startOnDevice(R.Loc);
  C.Data = R.Data;
  C.Separate = R.Separate;
  C.Conditions = R.Conditions;
  return C;
}

void privatizeControl(Construct &Loop,
                      const std::optional<LoopHeader> &Header) {
  if (Header && !Header->Declares && !Header->Init.empty() &&
      !hasPrivate(Loop, *Header->Variable))
    Loop.Privates.push_back({*Header->Variable, /*Initialized=*/false,
                             /*Single=*/false, /*OfTeam=*/false});
}

void Compute::findReduced(const Piece &Part) {
  for (const LoopVariable &Variable : Part.Clauses.Variables)
    if (!hasPrivate(Whole, Variable.Name.Base.front()))
      Reduced.insert(spell(PP, Variable.Name.Base));
  if (!Part.IsMarked)
    for (const Piece &Inner : Part.Parts)
      findReduced(Inner);
}

Construct Compute::start(SourceLocation Loc) const {
  Construct C = startOnDevice(IsSplit ? Loc : Whole.Loc);
  C.Levels = StartsTeams;
  C.Flags |= Whole.Queue.empty() ? 0 : GFX_CLAUSE_ASYNC;
  C.Conditions = Whole.Conditions;
  C.Mapped = Whole.Mapped;
  C.MapsScalars = IsSplit || What == Kind::Kernels;
  if (IsSplit)
    return C;
  C.Hints = Whole.Hints;
  C.OnDevice = Whole.OnDevice;
  C.Separate = Whole.Separate;
  C.Data = Whole.Data;
  return C;
}

/// Other compilers take such a sum for a reduction, though OpenACC does not.
void Compute::warnOfLostSums(const Construct &C, const Findings &Found,
                             TokenRange Body) {
  for (const auto &[Name, Variable] : Found.Outer) {
    if (Variable.Kind != Category::Scalar || !Variable.MayChange ||
        Found.OnDevice.contains(Name) || isMapped(C, Name))
      continue;
    const Token *First = findWord(Body, Name);
    if (First && First + 1 != Body.end() && !hasPrivate(C, *First) &&
        First[1].isOneOf(tok::plusequal, tok::minusequal) &&
        !findWord(Body.drop_front(First + 1 - Body.begin()), Name))
      warn(PP, First->getLocation(),
           "each gang has its own '" + Name +
               "', so this sum is lost; name it in a 'reduction' clause");
  }
}

void Compute::launch(Construct C, TokenRange Statement, bool IsLoop) {
  C.Key = regionKey(PP, TargetPrefix, C.Loc, Statement);
  if (const Findings *Found = Lower.findRegion(C)) {
    if (std::optional<Refusal> Why = Found->refusal(PP, Statement, C.Loc))
      return (void)fail(PP, Why->Loc,
                        "this compute construct is not supported: " +
                            Why->Reason);
    for (const std::string &Name : Reduced)
      if (const Token *Use = findWord(Statement, Name);
          Use && Found->Outer.contains(Name))
        C.Mapped.emplace_back(*Use);
    applyFindings(codeAt(C.Loc), C, *Found, Statement);
    if (IsLoop && !C.MapsScalars)
      warnOfLostSums(C, *Found, Statement);
  }
  In.putBack(Statement);
  const std::optional<LoopHeader> Header =
      IsLoop ? peekHeader(PP, In, /*Quiet=*/false) : std::nullopt;
  if (IsLoop && !Header)
    return (void)takeStatement(PP, In);
  Lower.lower(C, Header ? &*Header : nullptr, Statement);
}

/// For a region that has no loop to launch.
void Compute::launchWhole(TokenRange Body) {
  Construct C = start(Whole.Loc);
  C.Privates = Whole.Privates;
  for (const LoopVariable &Variable : Whole.Variables)
    if (Variable.Name.isSection())
      C.Data.push_back({GFX_CLAUSE_INOUT, GFX_CLAUSE_MAPPED, {Variable.Name}});
  // Gangs that share out a loop would each run all of it.
  const bool HasOneGang = Whole.Gangs.empty() || spell(PP, Whole.Gangs) == "1";
  if (What != Kind::Parallel || HasOneGang || Whole.AmongGangs ||
      File.HasGangRoutine) {
    C.Hints.push_back(Whole.Gangs);
    return launch(C, Body, /*IsLoop=*/false);
  }
  C.Levels |= StartsThreads | AmongAll;
  C.Variables = Whole.Variables;
  C.OwnsScalars = true;
  launch(C,
         codeAt(Whole.Loc)
             .bind("gangs", Whole.Gangs)
             .bind("body", Body)
             .tokens("for (long @gang = 0; @gang < (long)($gangs); ++@gang) { "
                     "$body }"),
         /*IsLoop=*/true);
}

void Compute::launchSerial(TokenRange Statement) {
  const SourceLocation Loc = Statement.front().getLocation();
  launch(start(Loc), codeAt(Loc).bind("code", Statement).tokens("{ $code }"),
         /*IsLoop=*/false);
}

Construct Compute::describeLoop(const Piece &Loop, const Scope &Around) const {
  const Region &Own = Loop.Clauses;
  Construct C = start(Loop.Tokens.front().getLocation());
  C.Levels |= StartsThreads | AmongAll;
  C.FindsTemporaries = true;
  C.Collapse = Loop.Are == Iterations::Auto ? 1 : Own.Collapse;
  C.Privates = Own.Privates;
  C.Variables = Own.Variables;
  for (const LoopVariable &Variable : Around.Reductions)
    if (const Token &Name = Variable.Name.Base.front();
        findWord(Loop.Statement, wordOf(Name)) && !hasPrivate(C, Name) &&
        none_of(C.Variables,
                [&](const LoopVariable &Other) { return names(Other, Name); }))
      C.Variables.push_back(Variable);
  for (const LoopVariable &Variable : C.Variables)
    if (!Variable.Name.isSection())
      C.Mapped.push_back(Variable.Name.Base);

  // A loop that stays within one gang works on that gang's variables.
  if (What == Kind::Kernels || Loop.Are == Iterations::Auto ||
      (Own.WithinGang && !Own.AmongGangs && IsSplit))
    return C;
  C.MapsScalars = false;
  C.OwnsScalars = true;
  for (const Private &Each : reverse(Around.OfGang))
    if (findWord(Loop.Statement, wordOf(Each.Name)) &&
        !hasPrivate(C, Each.Name) &&
        none_of(C.Variables, [&](const LoopVariable &Variable) {
          return names(Variable, Each.Name);
        }))
      C.Privates.push_back(Each);
  return C;
}

/// The launch runs the loop if it can prove that its iterations are
/// independent. A marker stays in a body that may change what counts them.
void Compute::tryLoop(const Piece &Loop, const Scope &Around) {
  Construct C = describeLoop(Loop, Around);
  C.IsUnproved = true;
  CodeBuilder Code = codeAt(Loop.Statement.front().getLocation());
  Code.bind("keyword", Loop.Statement.front())
      .bind("head", Loop.Head)
      .bind("body", Loop.Parts.front().Tokens)
      .bind("control", *Loop.Header->Variable)
      .bind("limit", Loop.Header->Limit)
      .bind("step", Loop.Header->Step, "1")
      .bindText("auto", Code.isCXX() ? "auto" : "__auto_type")
      .write("{ int @in_order = 1;");
  launch(C, Code.tokens(R"(
    $keyword ($head) {
      const $auto @counted = $control;
      const $auto @bound = ($limit) + 0;
      const $auto @increment = ($step) + 0;
      do { $body } while (0);
      if (@counted != $control || @bound != ($limit) + 0 ||
          @increment != ($step) + 0)
        @serial();
    })"),
         /*IsLoop=*/true);
  Code.write("if (@in_order) {");
  File.OnRepeat();
  writeInOrder(Loop, Around);
  Code.write("}");
  // The control variable ends as the serial loop would leave it.
  if (!Loop.IsMarked && !Loop.Header->Declares)
    Code.write("else { for ($head) {} }");
  Code.write("}");
}

TokenRange Compute::fetching(TokenRange Expression, bool IsTest) {
  if (Expression.empty())
    return {};
  CodeBuilder Code = codeAt(Expression.front().getLocation());
  Code.bind("value", Expression);
  const TokenList Tokens = Copier.capture([&] {
    Code.write("__extension__({");
    writeFetching(Code, [&] {
      Code.write(IsTest ? "const int @holds = !!($value);" : "$value;");
    });
    Code.write(IsTest ? "@holds; })" : "})");
  });
  return TokenRange(Tokens).copy(PP.getPreprocessorAllocator());
}

void Compute::writeControl(const Piece &Part, const Scope &Around) {
  const Token &Keyword = Part.Statement.front();
  CodeBuilder Code = codeAt(Keyword.getLocation());
  auto WritePart = [&](const Piece &Inner) {
    Code.write("{");
    write(Inner, Around);
    Code.write("}");
  };
  Code.bind("keyword", Keyword);
  if (Keyword.is(tok::kw_for)) {
    const SmallVector<TokenRange> Three = gfx::split(Part.Head, tok::semi);
    writeFetching(Code, [&] { Code.bind("init", Three[0]).write("$init;"); });
    Code.bind("test", fetching(Three[1], /*IsTest=*/true))
        .bind("step", fetching(Three[2], /*IsTest=*/false))
        .write("$keyword (; $test; $step)");
    return WritePart(Part.Parts[0]);
  }
  Code.bind("test", fetching(Part.Head, /*IsTest=*/true))
      .write(Keyword.is(tok::kw_do) ? "$keyword" : "$keyword ($test)");
  WritePart(Part.Parts[0]);
  if (Keyword.is(tok::kw_do))
    Code.write("while ($test);");
  if (Part.Parts.size() > 1) {
    Code.write("else");
    WritePart(Part.Parts[1]);
  }
}

/// Writes the piece without launching it as a loop.
void Compute::writeInOrder(const Piece &Part, Scope Around) {
  if (Part.Is == Piece::Serial)
    return launchSerial(Part.Tokens);
  if (Part.Is == Piece::Jump)
    return append_range(Out, Part.Tokens);
  CodeBuilder Code = codeAt(Part.Tokens.front().getLocation());
  if (Part.Is == Piece::Declaration)
    return writeFetching(Code, [&] { append_range(Out, Part.Tokens); });

  Code.write("{");
  for (const Private &Own : Part.Clauses.Privates) {
    openPrivate(Code, Own);
    Around.OfGang.emplace_back(Own).Initialized = true;
  }
  append_range(Around.Reductions, Part.Clauses.Variables);
  if (Part.Is == Piece::Control)
    writeControl(Part, Around);
  for (ArrayRef<Piece> Rest = Part.Parts;
       Part.Is == Piece::Block && !Rest.empty();) {
    const ArrayRef<Piece> Serial = Rest.take_while([](const Piece &Each) {
      return Each.Is == Piece::Serial && !Each.isLaunched();
    });
    if (!Serial.empty())
      launchSerial({Serial.front().Tokens.begin(), Serial.back().Tokens.end()});
    else
      write(Rest.front(), Around);
    if (Rest.front().Is == Piece::Declaration)
      forEachDeclared(Rest.front().Tokens, [&](const Token &Name) {
        erase_if(Around.Reductions, [&](const LoopVariable &Variable) {
          return names(Variable, Name);
        });
        Around.OfGang.push_back(
            {Name, /*Initialized=*/true, /*Single=*/false, /*OfTeam=*/false});
      });
    Rest = Rest.drop_front(std::max<size_t>(Serial.size(), 1));
  }
  Code.write(std::string(Part.Clauses.Privates.size() + 1, '}'));
}

void Compute::write(const Piece &Part, Scope Around) {
  if (Part.Are == Iterations::Independent)
    launch(describeLoop(Part, Around), Part.Statement, /*IsLoop=*/true);
  else if (Part.Are == Iterations::Auto)
    tryLoop(Part, Around);
  else
    writeInOrder(Part, std::move(Around));
}

/// The variables of the one gang that runs between the loops are the host's.
void Compute::split(const Piece &Root, TokenRange Body) {
  CodeBuilder Code = codeAt(Whole.Loc);
  Code.write("{");
  for (auto [Number, If] : enumerate(Whole.Conditions)) {
    Code.bind("value", If.Value)
        .bindText("name", "@wanted" + Twine(Number))
        .write("const int $name = !!($value);");
    If.Value = Code.tokens("$name");
  }
  Construct Data = startData(Whole);
  evaluateHints(Code, Whole);
  Code.bind("gangs", Whole.Gangs, "0").write("(void)($gangs);");
  IsSplit = true;

  auto WriteRegion = [&] {
    std::string Closers = openTranslated(Code, Whole, /*ToDevice=*/false) + "}";
    Code.write("{");
    Whole.Key = regionKey(PP, InnerPrefix, Whole.Loc, Body);
    if (!File.FindRegion)
      markRegion(Code, Whole.Key);
    const Findings *Found = Lower.findRegion(Whole);
    Scope Around = {{}, Whole.Variables};
    for (const Private &Own : Whole.Privates) {
      openPrivate(Code, Own);
      Closers += "}";
      Around.OfGang.emplace_back(Own).Initialized = true;
    }
    if (Found && What == Kind::Parallel)
      for (const auto &[Name, Variable] : Found->Outer)
        if (const Token *Use = findWord(Body, Name);
            Use && Variable.Kind != Category::Aggregate && Variable.MayChange &&
            !Variable.IsConstant && !Found->OnDevice.contains(Name) &&
            !isMapped(Whole, Name) && !Reduced.contains(Name)) {
          openScalarCopy(Code, *Use);
          Closers += "}";
        }
    write(Root, Around);
    Code.write(Closers);
  };
  if (Data.Data.empty())
    WriteRegion();
  else
    Lower.lowerDataRegion(Data, WriteRegion);
  Code.write("}");
}

void Compute::lower(TokenRange Body) {
  File.OnMarker();
  for (const LoopVariable &Variable : Whole.Variables)
    if (!Variable.Name.isSection())
      Whole.Mapped.push_back(Variable.Name.Base);
  erase_if(Whole.Mapped, [&](TokenRange Name) {
    return Name.size() == 1 && hasPrivate(Whole, Name[0]);
  });
  // A section that is only read needs no copy for each gang.
  erase_if(Whole.Privates, [&](const Private &Own) {
    if (!Own.Initialized || Own.Count.empty() ||
        !onlyReadsElements(Body, Own.Name))
      return false;
    Whole.Data.push_back(
        {GFX_CLAUSE_IN,
         GFX_CLAUSE_MAPPED | GFX_CLAUSE_STRUCTURED,
         {{TokenRange(Own.Name).copy(PP.getPreprocessorAllocator()), Own.First,
           Own.Count}}});
    return true;
  });

  // This makes the survey, whose errors tell which loops cannot be counted.
  if (File.FindRegion)
    File.FindRegion("");
  const Piece Root = dividePieces(*this, Body, What == Kind::Kernels);
  findReduced(Root);
  if (What == Kind::Serial)
    return launchWhole(Body);
  const Piece *Only = &Root;
  while (Only->Is == Piece::Block && Only->Parts.size() == 1)
    Only = &Only->Parts.front();
  if (Only->Are == Iterations::Independent) {
    Construct C = describeLoop(*Only, {Whole.Privates, Whole.Variables});
    C.Hints.push_back(Whole.Gangs);
    launch(C, Only->Statement, /*IsLoop=*/true);
  } else if (Root.hasLaunch() && !Root.Breaks && !Root.Continues) {
    split(Root, Body);
  } else {
    launchWhole(Body);
  }
}

} // namespace gfx::openacc
