// The code for a construct is, in outline,
//
//   { its expressions, each evaluated once
//     the markers for its launch
//     { the variables of which the whole region has one
//       its loop } }
#include "passes/frontend/construct/Lowering.h"
#include "passes/frontend/construct/Data.h"
#include "passes/frontend/construct/Loops.h"
#include "passes/frontend/construct/Variables.h"
#include "passes/frontend/reader/Lookahead.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gfx {

/// Declares the variables of which a target region has one copy, and returns
/// the braces that end them.
static std::string openSingles(const CodeBuilder &Code, const Construct &C,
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
    Listed.insert(spell(Code.preprocessor(), stripParentheses(Name)));
  for (const std::string &Name : Found.HiddenScalars)
    if (const Token *Use = findWord(Body, Name);
        Use && !C.MapsScalars && !Listed.contains(Name)) {
      openScalarCopy(Code, *Use);
      Closers += "}";
    }
  return Closers;
}

/// The original takes the addresses of the variables that it shares, and the
/// pass could then no longer tell that they stay as they are.
static std::string openSteadyCopies(const CodeBuilder &Code,
                                    const Findings &Found, TokenRange Body) {
  std::string Closers;
  for (const auto &[Name, IsSteady] : Found.Steady)
    if (const Token *Use = findWord(Body, Name); Use && IsSteady) {
      openScalarCopy(Code, *Use);
      Closers += "}";
    }
  // Thread 0 runs the launch, which must look the same to all the others.
  for (const std::string &Name : Found.ThreadNumbers) {
    CodeBuilder(Code)
        .bindText("name", Name)
        .write("(void)$name; { __typeof__($name) $name = 0;");
    Closers += "}";
  }
  // clang keeps these in nameless temporaries, which messages would show.
  for (const std::string &Name : Found.References) {
    CodeBuilder(Code)
        .bindText("name", Name)
        .write("{ auto &@value = $name; auto &$name = @value;");
    Closers += "}";
  }
  return Closers;
}

/// The clause by which a launch on the CPU gets larger tasks, or just one.
static void writeGrainsize(CodeBuilder Code, const Construct &C,
                           const Order &How) {
  Code.bindNumber("kind", GFX_CLAUSE_GRAINSIZE);
  if (!C.Grainsize.empty())
    Code.at(C.Grainsize.front().getLocation())
        .bind("size", C.Grainsize)
        .write("@clause($kind, 0, 0, 0, 0, (long)(($size) * 1), 0);");
  if (How.Serial != Never)
    Code.bindText("serial", How.Serial)
        .bindNumber("size", GFX_GRAINSIZE_IN_ORDER)
        .write("@clause($kind, 0, 0, 0, 0, $serial * $size, 0);");
}

const Findings *Lowering::findRegion(const Construct &C) const {
  return File.FindRegion && !C.Key.empty() ? File.FindRegion(C.Key) : nullptr;
}

const Private *Lowering::findCarried(const Construct &C,
                                     TokenRange Body) const {
  if (!File.FindRegion || C.Privates.empty())
    return nullptr;
  const Findings *Found = findRegion(C);
  for (const Private &Own : C.Privates)
    if (!Own.Single && (Own.Initialized || canRepeat(Body)) &&
        (!Found || Found->useOf(Own.Name).IsCarried))
      return &Own;
  return nullptr;
}

/// Without offloading, the clauses are still checked.
void Lowering::writeMarkers(CodeBuilder Code, const Construct &C,
                            std::optional<unsigned> Step) {
  if (!C.Status.empty())
    Code.bind("status", C.Status).write("($status).result = OFFLOAD_DISABLED;");
  Code.write(File.Offload ? "{" : "if (0) {");
  writeClauses(Code, C, Step);
  Code.bindPosition().write(Step ? "@transfer($position); }" : "}");
}

void Lowering::surround(const Construct &C, TokenRange Body, const Order &How,
                        function_ref<void()> Write) {
  SaveAndRestore Inside(Around, How.Inside);
  SaveAndRestore Deeper(Depth, Depth + (C.Is != Role::Free));
  SaveAndRestore Loop(InLoop, true);
  CodeBuilder Code = codeAt(C.Loc);
  const std::string Translations = openTranslated(Code, C, /*ToDevice=*/false);
  for (StringRef Call : C.Queries)
    Code.bindText("name", "@answer_" + Call)
        .bindText("answer", Call == "get_launch_device" && !C.Device.empty()
                                ? "@device"
                                : "@omp_" + Call.str() + "()")
        .write("const int $name = $answer;");
  writeSeparate(C, GFX_CLAUSE_ALLOC);
  if (C.Offloads)
    writeMarkers(Code, C, std::nullopt);
  writeGrainsize(Code, C, How);

  Code.write("{");
  if (!File.FindRegion && !C.Key.empty())
    markRegion(Code, C.Key);
  const Findings *Found = findRegion(C);
  std::string Closers;
  auto OpenSingles = [&] {
    Closers = openSingles(Code, C, Found ? *Found : Findings(), Body);
  };
  const ArrayRef<Token> Lent =
      File.Offload ? ArrayRef(C.Lent) : ArrayRef<Token>();
  auto ForEachLent = [&](StringRef Template) {
    for (auto [Number, Name] : enumerate(Lent))
      Code.bind("name", Name)
          .bindText("kept", "@kept" + Twine(Number))
          .write(Template);
  };
  ForEachLent("const __typeof__($name) $kept = $name;");
  if (C.Is == Role::Target && File.Offload)
    writeFetching(Code, OpenSingles);
  else if (C.Is == Role::Target)
    OpenSingles();
  else if (Found && C.Second != Original::None)
    Closers = openSteadyCopies(Code, *Found, Body);
  Write();
  Code.write(Closers);
  Code.bindText("enabled", C.mayBeDisabled() ? "@enabled" : "1")
      .bindText("device",
                C.Device.empty() ? "@omp_get_default_device()" : "@device");
  ForEachLent(R"(
    if ($enabled && !@omp_target_is_present((const void *)&$name, $device))
      $name = $kept;)");
  Code.write("}");
  writeSeparate(C, GFX_CLAUSE_FREE);
  Code.write(Translations);
}

void Lowering::writeVersion(Construct C, const LoopHeader *Header,
                            TokenRange Body, const Order &How) {
  if (C.Second != Original::None && How.InOrder == Always && File.FindRegion) {
    takeStatement(PP, In);
    return codeAt(C.Loc).write("@original = 1;");
  }
  // A loop that runs in order reduces in place, so it needs a section's extent.
  if (C.Is == Role::Target && How.InOrder == Always)
    for (const LoopVariable &Variable : C.Variables)
      if (Variable.Name.isSection())
        C.Data.push_back(
            {GFX_CLAUSE_INOUT, GFX_CLAUSE_MAPPED, {Variable.Name}});
  // One of the host's threads is faster than one of a GPU's.
  bool StaysHome = (C.Flags & GFX_CLAUSE_HOST_LOOP) && How.InOrder == Always;
  surround(C, Body, How, [&] {
    LoopWriter(*this, C, findRegion(C), How,
               C.Offloads && File.Offload && !StaysHome)
        .write(Header);
  });
}

void Lowering::repeatLoop() {
  SaveAndRestore Loop(InLoop, true);
  Copier.copyStatement();
}

void Lowering::lower(const Construct &C, const LoopHeader *Header,
                     TokenRange Body) {
  File.OnMarker();
  // A serial loop must stay next to the hints above it.
  if (C.Is == Role::Free && !Header)
    return LoopWriter(*this, C, nullptr, {}, false).write(nullptr);
  CodeBuilder Code = codeAt(C.Loc);
  Code.write("{");
  const bool Launches = C.Is == Role::Target || C.Is == Role::HostLoop;
  Order How =
      Launches ? orderLaunch(Code, C) : orderInner(Code, C, Around, Depth);
  // If there may turn out to be one thread, the loop gets a second version for
  // that. A launch needs none unless it keeps a private variable from one
  // iteration to the next.
  const std::string &MayBeOne = How.InOrder == Never ? How.Serial : How.InOrder;
  const bool IsOpen = MayBeOne != Never && MayBeOne != Always;
  const bool Carries = IsOpen && findCarried(C, Body);
  // Versions of versions would multiply.
  const bool HasRoom = IsOpen && Depth <= 2 && canRepeat(Body);
  if (!Carries && !(HasRoom && !Launches && File.FindRegion)) {
    writeVersion(C, Header, Body, How);
  } else if (!HasRoom) {
    writeVersion(C, Header, Body, allInOrder());
  } else {
    Code.bindText("one", atRunTime(MayBeOne)).write("if ($one) {");
    In.putBack(Body);
    writeVersion(C, Header, Body, allInOrder());
    Code.write("} else {");
    writeVersion(C, Header, Body, {Never, How.Inside, Never, How.Chunk});
    Code.write("}");
  }
  Code.write("}");
}

} // namespace gfx
