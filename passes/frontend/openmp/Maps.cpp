// The clauses about a device and its data.
#include "passes/frontend/openmp/ClauseReader.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

namespace {

/// One pair of square brackets, from the first section of an item onwards.
struct Dimension {
  TokenRange First, Count, Stride;
};

/// The number of items in \p Array from \p First to its end.
TokenRange countRest(CodeBuilder Code, TokenRange Array, TokenRange First) {
  return Code.bind("base", Array)
      .bind("first", First, "0")
      .bindText("pointer", Code.isCXX()
                               ? "__is_pointer(__typeof__($base))"
                               : "__builtin_types_compatible_p(__typeof__($"
                                 "base), __typeof__(&($base)[0]))")
      .tokens(R"(__extension__({
        _Static_assert(!$pointer, "a section of a pointer needs a length");
        (long)(sizeof($base) / sizeof(($base)[0])) - (long)($first); }))");
}

/// Returns what stands before the first section of \p Item, or before a last
/// subscript. Nothing if anything but subscripts follows.
std::optional<TokenRange> findDimensions(CodeBuilder Code, TokenRange Item,
                                         SmallVectorImpl<Dimension> &Found) {
  TokenRange Base = Item, Array;

  for (size_t I = 0, Length = 0; I < Item.size(); I += Length) {
    Length = unitLength(Item.drop_front(I));
    // In c ? a : b[i], the subscript belongs to one side.
    if (Item[I].is(tok::question))
      return Item;
    if (!I || Item[I].isNot(tok::l_square)) {
      if (!Found.empty())
        return std::nullopt;
      continue;
    }
    SmallVector<TokenRange> Bounds =
        split(Item.slice(I + 1, Length - 2), tok::colon);
    if (Found.empty() && Bounds.size() == 1 && I + Length < Item.size())
      continue;
    if (Found.empty())
      Array = Base = Item.take_front(I);
    Found.push_back({Bounds[0],
                     Bounds.size() == 1  ? Code.tokens("1")
                     : Bounds[1].empty() ? countRest(Code, Array, Bounds[0])
                                         : Bounds[1],
                     Bounds.size() > 2 ? Bounds[2] : TokenRange()});
    Array = Code.bind("array", Array).tokens("($array)[0]");
  }
  return Base;
}

/// The variables that the lvalue \p Item may be.
void addVariables(TokenRange Item, std::vector<TokenRange> &Found) {
  Item = stripParentheses(Item);
  for (size_t I = 0; I < Item.size(); I += unitLength(Item.drop_front(I)))
    if (Item[I].is(tok::question)) {
      for (TokenRange Side : split(Item.drop_front(I + 1), tok::colon))
        addVariables(Side, Found);
      return;
    }
  if (!Item.empty() && Item.back().isNot(tok::r_paren))
    Found.push_back(Item);
}

} // namespace

/// A section is contiguous, so its first dimension says which items it covers.
bool ClauseReader::readOperand(TokenRange Tokens, Operand &Name) {
  if (Tokens.empty())
    return refuse("expected a variable in '" + Current + "'");
  SmallVector<Dimension> Bounds;
  std::optional<TokenRange> Base =
      findDimensions(code().at(Tokens[0].getLocation()), Tokens, Bounds);
  if (!Base)
    return unsupported("a member of a section");
  if (any_of(Bounds,
             [](const Dimension &Each) { return !Each.Stride.empty(); }))
    return unsupported("a section with a stride");
  Name = {*Base, {}, {}};
  if (!Bounds.empty())
    Name = {*Base, Bounds[0].First, Bounds[0].Count};
  return true;
}

bool ClauseReader::addMap(TokenRange Item, DataClause Map) {
  Operand &Name = Map.Operands.emplace_back();
  if (!readOperand(Item, Name))
    return false;
  Result.Listed.insert(spell(PP, Name.Base));
  if (!Name.isSection() && !Name.isThis() && Map.Over.empty())
    addVariables(Name.Base, Result.Mapped);
  // A loop's own maps do not look in the table of what is present.
  if (!Map.Over.empty() ||
      (D.has(OMPD_target) && (Map.Flags & GFX_CLAUSE_PRESENT)))
    Result.Separate.push_back(Map);
  if (Map.Over.empty())
    Result.Data.push_back(Map);
  return true;
}

/// Only an update may skip elements. It becomes one for each contiguous run,
/// unless its rows turn out to be whole.
bool ClauseReader::addUpdate(TokenRange Item, DataClause Map) {
  SmallVector<Dimension> Bounds;
  CodeBuilder Code = code();
  std::optional<TokenRange> Base = findDimensions(Code, Item, Bounds);
  if (!Base || Bounds.empty() ||
      (Bounds.size() == 1 && Bounds[0].Stride.empty()))
    return addMap(Item, Map);

  TokenRange IsWhole = Code.tokens("1"), Row = *Base;
  for (auto [Depth, Each] : enumerate(Bounds)) {
    Code.bind("whole", IsWhole)
        .bind("row", Row)
        .bind("first", Each.First, "0")
        .bind("count", Each.Count)
        .bind("stride", Each.Stride, "1");
    IsWhole = Code.tokens(Depth == 0 ? "($stride) == 1 && ($count) > 0" : R"(
      $whole && ($stride) == 1 && (const void *)&$row == (const void *)&$row[0] &&
      sizeof($row) / sizeof($row[0]) == (unsigned long)($count))");
    Row = Code.tokens("($row)[$first]");
  }
  Code.bind("whole", IsWhole);
  DataClause AtOnce = Map;
  AtOnce.Operands = {
      {*Base, Bounds[0].First,
       Code.bind("count", Bounds[0].Count).tokens("$whole ? ($count) : 0")}};
  (AtOnce.Over.empty() ? Result.Data : Result.Separate).push_back(AtOnce);

  Operand Run = {*Base, {}, {}};
  for (auto [Depth, Each] : enumerate(Bounds)) {
    Code.bind("first", Each.First, "0")
        .bind("count", Each.Count)
        .bind("stride", Each.Stride, "1")
        .bindText("index", "@index" + Twine(Depth));
    if (Depth != 0)
      Run.Base =
          Code.bind("row", Run.Base).bind("at", Run.First).tokens("$row[$at]");
    if (Depth + 1 == Bounds.size() && Each.Stride.empty()) {
      Run = {Run.Base, Each.First, Each.Count};
      break;
    }
    Map.Over.push_back({Code.tokens("long $index"),
                        {},
                        Code.tokens(Depth == 0 ? "$whole ? 0 : (long)($count)"
                                               : "(long)($count)"),
                        {}});
    Run = {Run.Base, Code.tokens("($first) + $index * ($stride)"),
           Code.tokens("1")};
  }
  Map.Operands = {Run};
  Result.Separate.push_back(Map);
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
           return Updates ? addUpdate(Item, Map) : addMap(Item, Map);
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
