// The part of the lowering that only moves data.
//
// A map with iterators becomes loops around a transfer. A mapper adds one for
// each element of an operand that turns out to have its type.
#include "passes/frontend/construct/Data.h"
#include "passes/frontend/construct/Lowering.h"
#include "passes/frontend/construct/Operands.h"

using namespace llvm;

namespace gfx {

/// What is left out by this limit is merely not present.
constexpr unsigned MaxMapperNesting = 3;

/// A construct for the same device as \p C, with other maps.
static Construct withMaps(const Construct &C, ArrayRef<DataClause> Maps) {
  Construct Part = C;
  Part.Data.clear();
  Part.Separate.clear();
  for (const DataClause &Map : Maps)
    (Map.Over.empty() ? Part.Data : Part.Separate).push_back(Map);
  return Part;
}

/// Data moves only in a direction that both kinds allow.
static GfxClauseKind intersect(GfxClauseKind A, GfxClauseKind B) {
  if (A == GFX_CLAUSE_INOUT || B == GFX_CLAUSE_INOUT)
    return A == GFX_CLAUSE_INOUT ? B : A;
  return A == B ? A : GFX_CLAUSE_NOCOPY;
}

void Lowering::writeMapper(const Construct &C, const DataClause &Map,
                           const Declared &Mapper, unsigned Step,
                           unsigned Nesting) {
  const Operand &Name = Map.Operands.front();
  CodeBuilder Code = openOperand(codeAt(C.Loc), Name);
  declareElement(Code, "@type");
  if (!Name.isSection())
    Code.bindText("count", "1");
  Code.bindText("mapped", Mapper.Type)
      .bindText("matches", isTypeOf(Code, "@element", Mapper))
      .bindText("each", "@each" + Twine(Nesting))
      .bindText("left", "@left" + Twine(Nesting))
      .write(R"(
    if ($matches) {
      const long @rows = sizeof(@type) / sizeof(@element);
      $mapped *$each =
          ($mapped *)__builtin_addressof($object) + (long)($first) * @rows;
      for (long $left = (long)($count) * @rows; $left > 0; --$left, ++$each) {)");

  std::vector<DataClause> Maps = Mapper.Maps;
  auto Rewrite = [&, Element = Code.tokens("(*$each)")](TokenRange &Tokens) {
    Tokens = substitute(PP, Tokens, Mapper.Variable, Element);
  };
  for (DataClause &Own : Maps) {
    Operand &Part = Own.Operands.front();
    if (Part.Base.size() == 1 && wordOf(Part.Base[0]) == Mapper.Variable)
      Own.Mapper = "";
    Own.Kind = intersect(Own.Kind, Map.Kind);
    Own.Flags |= Map.Flags;
    Part.Written = Part.Base;
    for (TokenRange *Tokens : {&Part.Base, &Part.First, &Part.Count})
      Rewrite(*Tokens);
    for (Iterator &Each : Own.Over)
      for (TokenRange *Tokens : {&Each.Begin, &Each.End, &Each.Step})
        Rewrite(*Tokens);
  }
  const Construct Inner = withMaps(C, Maps);
  evaluateMaps(Code, Inner);
  writeMarkers(Code, Inner, Step);
  writeSeparate(Inner, Step, Nesting + 1);
  Code.write("} } }");
}

void Lowering::writeSeparate(const Construct &C, unsigned Step,
                             unsigned Nesting) {
  CodeBuilder Code = codeAt(C.Loc);
  for (DataClause Map : C.Separate) {
    for (const Iterator &Each : std::exchange(Map.Over, {}))
      Code.bind("declaration", Each.Declaration)
          .bind("name", Each.Declaration.back())
          .bind("begin", Each.Begin, "0")
          .bind("end", Each.End)
          .bind("step", Each.Step, "1")
          .write(R"(
        for ($declaration = ($begin);
             ($step) > 0 ? $name < ($end) : $name > ($end); $name += ($step)))");
    const Construct Inner = withMaps(C, Map);
    Code.write("{");
    evaluateMaps(Code, Inner);
    writeMarkers(Code, Inner, Step);
    writeSeparate(Inner, Step, Nesting);
    Code.write("}");
  }
  for (const DataClause &Map : C.Data)
    if ((Map.Flags & GFX_CLAUSE_MAPPED) && Nesting < MaxMapperNesting)
      for (const Declared *Mapper :
           File.Mappers.find(Map.Mapper, File.IsVisible))
        writeMapper(C, Map, *Mapper, Step, Nesting);
}

/// Writes a first transfer, and leaves open the block of its expressions.
CodeBuilder Lowering::openTransfers(const Construct &C, unsigned Step) {
  File.OnMarker();
  CodeBuilder Code = codeAt(C.Loc);
  Code.write("{");
  evaluateClauses(Code, C);
  evaluateMaps(Code, C);
  // A whole is mapped before its parts, and stays until after them.
  if (Step == GFX_CLAUSE_FREE)
    writeSeparate(C, Step);
  writeMarkers(Code, C, Step);
  if (Step != GFX_CLAUSE_FREE)
    writeSeparate(C, Step);
  return Code;
}

void Lowering::lowerTransfer(const Construct &C, unsigned Step) {
  openTransfers(C, Step).write("}");
}

void Lowering::lowerDataRegion(const Construct &C, function_ref<void()> Write) {
  CodeBuilder Code = openTransfers(C, GFX_CLAUSE_ALLOC);
  const std::string Closers = openTranslated(Code, C, /*ToDevice=*/true);
  Code.bindText("marker", DataRegion).write("{ int $marker;");
  Write();
  Code.write("}" + Closers);
  writeSeparate(C, GFX_CLAUSE_FREE);
  writeMarkers(Code, C, GFX_CLAUSE_FREE);
  Code.write("}");
}

} // namespace gfx
