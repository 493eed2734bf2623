// The clauses about a device and its data.
#include "passes/frontend/openmp/ClauseReader.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

bool ClauseReader::readOperand(TokenRange Tokens, Operand &Name) {
  if (Tokens.empty())
    return refuse("expected a variable in '" + Current + "'");
  const char *Other = gfx::readOperand(code(), Tokens, Name);
  return !Other || unsupported(Other);
}

bool ClauseReader::addMap(TokenRange Item, DataClause Map) {
  Operand &Name = Map.Operands.emplace_back();
  if (!readOperand(Item, Name))
    return false;
  Result.Listed.insert(spell(PP, Name.Base));
  if (!Name.isSection() && !Name.isThis() && Map.Over.empty())
    addVariables(Name.Base, Result.Mapped);
  (Map.Over.empty() ? Result.Data : Result.Separate).push_back(Map);
  return true;
}

bool ClauseReader::readIterators(TokenRange List, DataClause &Map) {
  for (TokenRange Each : split(List, tok::comma)) {
    SmallVector<TokenRange> Sides = split(Each, tok::equal);
    SmallVector<TokenRange> Bounds = split(Sides.back(), tok::colon);
    if (Sides.size() != 2 || Sides[0].empty() || Bounds.size() < 2 ||
        Bounds.size() > 3 || Bounds[1].empty())
      return refuse("expected 'iterator([type] name = begin : end [: step])'");
    Map.Over.push_back(
        {code()
             .bind("name", Sides[0])
             .tokens(Sides[0].size() == 1 ? "int $name" : "$name"),
         Bounds[0], Bounds[1], Bounds.size() == 3 ? Bounds[2] : TokenRange()});
  }
  return true;
}

bool ClauseReader::readModifier(const Clause &Modifier, DataClause &Map) {
  const StringRef Word = Modifier.name();
  if (Word == "iterator")
    return readIterators(Modifier.arguments(), Map);
  if (Word == "mapper" && Modifier.arguments().size() == 1) {
    Map.Mapper = wordOf(Modifier.arguments()[0]);
    return Map.Mapper == "default" ||
           !File.Mappers.find(Map.Mapper, File.IsVisible).empty() ||
           refuse("the mapper '" + Map.Mapper + "' is not declared");
  }
  const StringRef Types =
      D.is(OMPD_target_update)       ? ""
      : D.is(OMPD_target_enter_data) ? "always close to alloc"
      : D.is(OMPD_target_exit_data)  ? "always close from release delete"
                                     : "always close to from tofrom alloc";
  if (Word != "present" && !isOneOf(Word, Types))
    return unsupported("'" + Word + "' in '" + Current + "'");
  Map.Flags |= StringSwitch<unsigned>(Word)
                   .Case("always", GFX_CLAUSE_ALWAYS)
                   .Case("present", GFX_CLAUSE_PRESENT)
                   .Case("delete", GFX_CLAUSE_DELETE)
                   .Default(0);
  Map.Kind =
      StringSwitch<GfxClauseKind>(Word)
          .Case("to", GFX_CLAUSE_IN)
          .Case("from", GFX_CLAUSE_OUT)
          .Case("tofrom", GFX_CLAUSE_INOUT)
          .Default(isOneOf(Word, "alloc release delete") ? GFX_CLAUSE_NOCOPY
                                                         : Map.Kind);
  return true;
}

/// \p Moves holds unless a modifier says otherwise.
bool ClauseReader::readMap(TokenRange Arguments, GfxClauseKind Moves) {
  SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
  SmallVector<Clause> Modifiers;
  if (Parts.size() > 2 ||
      (Parts.size() == 2 && splitClauses(PP, Parts[0], Modifiers)))
    return refuse("expected '" + Current + "(type : variables)'");
  const bool Updates = D.is(OMPD_target_update);
  DataClause Map = {Moves,
                    GFX_CLAUSE_MAPPED | (Updates ? GFX_CLAUSE_ALWAYS : 0U)};
  return all_of(Modifiers,
                [&](const Clause &Each) { return readModifier(Each, Map); }) &&
         all_of(split(Parts.back(), tok::comma), [&](TokenRange Item) {
           return (Updates && addRuns(code(), Item, Map, Result)) ||
                  addMap(Item, Map);
         });
}

bool ClauseReader::readDefaultMap(TokenRange Arguments) {
  const std::string Text = spell(PP, Arguments);
  const auto [Behaviour, For] = StringRef(Text).split(':');
  if (!isOneOf(Behaviour,
               "alloc to from tofrom firstprivate none default present") ||
      !isOneOf(For, " all scalar pointer aggregate"))
    return unsupported("'defaultmap(" + Text + ")'");
  constexpr std::pair<llvm::StringLiteral, Category> Table[] = {
      {"scalar", Category::Scalar},
      {"pointer", Category::Pointer},
      {"aggregate", Category::Aggregate}};
  for (auto [Word, Which] : Table)
    if (For.empty() || For == "all" || For == Word)
      Result.DefaultMaps[Which] = wordOf(Arguments[0]);
  Result.MapsScalars |=
      isOneOf(Result.DefaultMaps[Category::Scalar], "from tofrom present");
  return true;
}

bool ClauseReader::readAddresses(TokenRange List, bool ArePointers) {
  for (TokenRange Item : split(List, tok::comma)) {
    // An enclosing 'use_device_addr' has turned a C object into a pointer.
    const bool IsFollowed =
        Item.size() == 8 && Item[1].is(tok::star) && Item[4].is(tok::plus);
    Operand Name;
    if (!readOperand(IsFollowed ? Item.slice(3, 1) : Item, Name))
      return false;
    if (Name.Base.size() != 1 || Name.Base[0].isNot(tok::identifier))
      return refuse("'" + Current + "' takes names of variables");
    const bool IsPointer = ArePointers || IsFollowed || Name.isSection();
    Result.OnDevice.push_back({Name.Base[0], IsPointer});
    Result.Listed.insert(spell(PP, Name.Base));
    if (!IsPointer && PP.getLangOpts().CPlusPlus)
      Result.Mapped.push_back(Name.Base);
  }
  return true;
}

bool ClauseReader::readData(omp::Clause Which, TokenRange Arguments) {
  switch (Which) {
  case OMPC_map:
    return readMap(Arguments, D.is(OMPD_target_enter_data)  ? GFX_CLAUSE_IN
                              : D.is(OMPD_target_exit_data) ? GFX_CLAUSE_OUT
                                                            : GFX_CLAUSE_INOUT);
  case OMPC_to:
  case OMPC_from:
    return readMap(Arguments,
                   Which == OMPC_to ? GFX_CLAUSE_IN : GFX_CLAUSE_OUT);
  case OMPC_defaultmap:
    return readDefaultMap(Arguments);
  case OMPC_is_device_ptr:
  case OMPC_use_device_ptr:
    return readAddresses(Arguments, /*ArePointers=*/true);
  case OMPC_has_device_addr:
  case OMPC_use_device_addr:
    return readAddresses(Arguments, /*ArePointers=*/false);
  case OMPC_device: {
    SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
    if (Parts.size() > 1 &&
        (spell(PP, Parts[0]) != "device_num" || Parts.back().empty()))
      return unsupported("'" + spell(PP, Arguments[0]) + "' in 'device'");
    return std::exchange(Result.Device, Parts.back()).empty() ||
           refuse("'device' is given twice");
  }
  default:
    return readSharing(Which, Arguments);
  }
}

} // namespace gfx::openmp
