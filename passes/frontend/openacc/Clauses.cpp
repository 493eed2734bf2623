// One binary serves every GPU, so sizes are hints, and of the clauses for a
// particular type of device only those count that make a loop less parallel.
#include "passes/frontend/openacc/Clauses.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace gfx::openacc {
namespace {

/// The name that a clause has had since OpenACC 2.5.
StringRef modernName(StringRef Name) {
  StringRef Rest = Name;
  if ((Rest.consume_front("present_or_") || Rest.consume_front("p")) &&
      isOneOf(Rest, "copy copyin copyout create"))
    return Rest;
  return Name == "dtype" ? "device_type" : Name;
}

class ClauseReader {
public:
  ClauseReader(Preprocessor &PP, const Directive &D) : PP(PP), D(D) {}

  std::optional<Region> run();

private:
  bool refuse(const Twine &Reason) { return fail(PP, Loc, Reason); }
  bool unsupported(const Twine &What) {
    return refuse(What + " is not supported on " + D.quoted());
  }
  CodeBuilder code() { return {PP, Scratch, Loc}; }

  bool readClause(const Clause &Whole, Region &Into);
  bool readOptional(TokenRange Arguments, Region &Into);
  bool readValue(TokenRange Arguments, Region &Into);
  void requirePointer(TokenRange Name, Region &Into);
  bool readItem(TokenRange Item, Region &Into);
  bool readOrder(Iterations Said, Region &Into);
  bool readDeviceType(TokenRange Arguments, Region &Into);
  bool readReduction(TokenRange Arguments, Region &Into);
  bool readQueues(TokenRange List, Region &Into);
  bool readOperand(TokenRange Item, Operand &Name);
  bool addMap(TokenRange Item, Region &Into);
  void addRows(TokenRange Item, DataClause Map, Region &Into);
  unsigned mapFlags() const;

  Preprocessor &PP;
  const Directive &D;
  TokenList Scratch;
  SourceLocation Loc;
  StringRef Current;
  /// The clauses from here on are for certain types of device.
  bool IsSpecific = false;
  std::set<StringRef> Seen;
};

bool ClauseReader::readOperand(TokenRange Item, Operand &Name) {
  if (Item.empty())
    return refuse("expected a variable in '" + Current + "'");
  for (size_t I = 1; I < Item.size(); ++I)
    if (Item[I - 1].is(tok::l_square) && Item[I].is(tok::r_square))
      return refuse("expected 'first:count' between '[' and ']'");
  const char *Other = gfx::readOperand(code(), Item, Name);
  return !Other || unsupported(Other);
}

unsigned ClauseReader::mapFlags() const {
  auto Has = [&](StringRef Name) {
    return any_of(D.Clauses,
                  [&](const Clause &Each) { return Each.name() == Name; });
  };
  unsigned Flags = GFX_CLAUSE_MAPPED;
  if (D.is(Kind::Update))
    return Flags | GFX_CLAUSE_ALWAYS |
           (Has("if_present") ? 0 : GFX_CLAUSE_PRESENT);
  if (Has("finalize"))
    Flags |= GFX_CLAUSE_DELETE;
  if (Current == "present")
    Flags |= GFX_CLAUSE_PRESENT;
  return Flags |
         (D.is(Kind::EnterData, Kind::ExitData) ? 0 : GFX_CLAUSE_STRUCTURED);
}

/// In a[0:n][0:m], a may be a table of pointers. Each row is then mapped too.
void ClauseReader::addRows(TokenRange Item, DataClause Map, Region &Into) {
  CodeBuilder Code = code();
  SmallVector<Dimension> Bounds;
  TokenRange Table = *findDimensions(Code, Item, Bounds);
  for (size_t Depth = 1; Depth < Bounds.size(); ++Depth) {
    Code.bind("table", Table)
        .bind("first", Bounds[Depth - 1].First, "0")
        .bind("count", Bounds[Depth - 1].Count)
        .bindText("row", "@row" + Twine(Depth));
    // An array, unlike a pointer, is at the address of its first element.
    Map.Over.push_back({Code.tokens("long $row"),
                        {},
                        Code.tokens(R"(
        ($count) > 0 && (const void *)&($table)[$first] !=
            (const void *)($table)[$first] ? (long)($count) : 0)"),
                        {}});
    Table = Code.tokens("($table)[($first) + $row]");
    Map.Operands = {{Table, Bounds[Depth].First, Bounds[Depth].Count,
                     Map.Operands[0].name()}};
    Into.Separate.push_back(Map);
  }
}

bool ClauseReader::addMap(TokenRange Item, Region &Into) {
  DataClause Map = {
      StringSwitch<GfxClauseKind>(Current)
          .Case("copy", GFX_CLAUSE_INOUT)
          .Default(isOneOf(Current, "copyin device")       ? GFX_CLAUSE_IN
                   : isOneOf(Current, "copyout self host") ? GFX_CLAUSE_OUT
                                                           : GFX_CLAUSE_NOCOPY),
      mapFlags()};
  Map.Mapper = "";
  Operand Name;
  if (!readOperand(Item, Name))
    return false;
  if (D.is(Kind::Update) && addRuns(code(), Item, Map, Into))
    return true;
  if (!Name.isSection() && !Name.isThis())
    addVariables(Name.Base, Into.Mapped);
  // A loop uses whichever copy there is.
  if (Current == "no_create")
    return true;
  Map.Operands = {Name};
  Into.Data.push_back(Map);
  addRows(Item, Map, Into);
  return true;
}

void ClauseReader::requirePointer(TokenRange Name, Region &Into) {
  Into.Hints.push_back(
      code()
          .bind("name", Name)
          .bindText(
              "message",
              quote(("'" + Current + "' takes pointers and arrays").str()))
          .tokens(R"(__extension__({
    _Static_assert(__builtin_classify_type($name) == 5, $message); 0; }))"));
}

bool ClauseReader::readItem(TokenRange Item, Region &Into) {
  if (!isOneOf(Current,
               "private firstprivate deviceptr use_device link attach detach"))
    return addMap(Item, Into);
  Operand Name;
  if (!readOperand(Item, Name))
    return false;
  const bool Attaches = isOneOf(Current, "attach detach");
  if (Attaches || isOneOf(Current, "deviceptr use_device"))
    requirePointer(Name.Base, Into);
  // A launch finds the device's copy of whatever a pointer leads to.
  if (Attaches)
    return true;
  if (Name.Base.size() != 1 || Name.Base[0].isNot(tok::identifier))
    return refuse("'" + Current + "' takes names of variables");
  if (Current == "link")
    Into.Linked.push_back(Name.Base[0]);
  else if (!Current.ends_with("private"))
    Into.OnDevice.push_back({Name.Base[0], /*IsPointer=*/true});
  else
    Into.Privates.push_back({Name.Base[0], Current == "firstprivate",
                             /*Single=*/false, /*OfTeam=*/false,
                             /*IsLast=*/false, Name.First, Name.Count});
  return true;
}

bool ClauseReader::readReduction(TokenRange Arguments, Region &Into) {
  const SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
  if (Parts.size() != 2 || Parts[0].empty())
    return refuse("expected 'reduction(operator : variables)'");
  const std::optional<GfxOp> Op = reductionOp(Parts[0]);
  if (!Op)
    return refuse("'" + spell(PP, Parts[0]) +
                  "' is no operator of 'reduction'");
  return all_of(split(Parts[1], tok::comma), [&](TokenRange Item) {
    return readOperand(Item,
                       Into.Variables.emplace_back(LoopVariable{*Op, {}}).Name);
  });
}

/// The device runs kernels in order, so these need only be evaluated.
bool ClauseReader::readQueues(TokenRange List, Region &Into) {
  if (const SmallVector<TokenRange> Parts = split(List, tok::colon);
      Parts.size() > 1)
    return unsupported("'" + spell(PP, Parts[0]) + ":' in 'wait'");
  if (!List.empty())
    append_range(Into.Hints, split(List, tok::comma));
  return none_of(Into.Hints, std::mem_fn(&TokenRange::empty)) ||
         refuse("expected a queue in 'wait'");
}

bool ClauseReader::readOrder(Iterations Said, Region &Into) {
  if (IsSpecific && Said == Iterations::Independent)
    return true;
  if (!IsSpecific && Into.Are != Iterations::Unsaid && Into.Are != Said)
    return refuse("a loop takes only one of 'seq', 'auto' and 'independent'");
  Into.Are = std::max(Into.Are, Said);
  return true;
}

bool ClauseReader::readDeviceType(TokenRange Arguments, Region &Into) {
  for (TokenRange Type : split(Arguments, tok::comma))
    if (Type.size() != 1 ||
        (wordOf(Type[0]).empty() && Type[0].isNot(tok::star)))
      return refuse("'device_type' takes names of types, or '*'");
  Into.DeviceType = Arguments;
  IsSpecific = !D.is(Kind::Init, Kind::Shutdown, Kind::Set) &&
               Arguments[0].isNot(tok::star);
  Seen.clear();
  return true;
}

/// For a clause whose arguments may be left out.
bool ClauseReader::readOptional(TokenRange Arguments, Region &Into) {
  if (Current == "wait")
    return readQueues(Arguments, Into);
  if (Current == "async" && !IsSpecific)
    Into.Queue = Arguments.empty() ? code().tokens("-1") : Arguments;
  if (Current == "self")
    Into.Conditions.push_back(
        {code().bind("value", Arguments, "1").tokens("!($value)"), false});
  if (Current == "gang" && findWord(Arguments, "dim") &&
      split(Arguments, tok::colon).size() > 1)
    return unsupported("'dim:' in 'gang'");
  Into.AmongGangs |= Current == "gang" && !IsSpecific;
  Into.WithinGang |= isOneOf(Current, "worker vector") && !IsSpecific;
  return true;
}

/// For a clause that takes one argument.
bool ClauseReader::readValue(TokenRange Arguments, Region &Into) {
  if (Current == "num_gangs" && split(Arguments, tok::comma).size() > 1)
    return unsupported("a second dimension in 'num_gangs'");
  if (split(Arguments, tok::colon).size() > 1)
    return unsupported("'" + spell(PP, Arguments[0]) + ":' in '" + Current +
                       "'");
  if (IsSpecific)
    return true;
  if (Current == "default")
    return isOneOf(spell(PP, Arguments), "none present") ||
           refuse("'default' takes 'none' or 'present'");
  if (Current == "collapse") {
    // Collapsing fewer loops than were asked for changes only the speed.
    if (StringRef(spell(PP, stripParentheses(Arguments)))
            .getAsInteger(0, Into.Collapse))
      Into.Collapse = 1;
    return (Into.Collapse > 0 && Arguments[0].isNot(tok::minus)) ||
           refuse("'collapse' must be positive");
  }
  if (Current == "if")
    Into.Conditions.push_back({Arguments, /*Serializes=*/false});
  else if (isOneOf(Current, "num_workers vector_length"))
    Into.Hints.push_back(Arguments);
  else
    (Current == "num_gangs"    ? Into.Gangs
     : Current == "device_num" ? Into.DeviceNumber
                               : Into.DefaultQueue) = Arguments;
  return true;
}

bool ClauseReader::readClause(const Clause &Whole, Region &Into) {
  TokenRange Arguments = Whole.arguments();
  if (!D.allows(Current))
    return unsupported("the clause '" + Whole.name() + "'");
  const bool TakesValue =
      isOneOf(Current, "if default collapse num_gangs num_workers "
                       "vector_length device_num default_async");
  if ((TakesValue || Current == "async") && !Seen.insert(Current).second)
    return refuse("'" + Current + "' is given twice");

  if (isOneOf(Current, "seq auto independent finalize if_present nohost read "
                       "write update capture")) {
    if (Whole.Tokens.size() > 1)
      return refuse("'" + Current + "' takes no arguments");
    const Iterations Said = StringSwitch<Iterations>(Current)
                                .Case("seq", Iterations::InOrder)
                                .Case("auto", Iterations::Auto)
                                .Case("independent", Iterations::Independent)
                                .Default(Iterations::Unsaid);
    return Said == Iterations::Unsaid || readOrder(Said, Into);
  }
  const bool IsOptional = isOneOf(Current, "async wait gang worker vector") ||
                          (Current == "self" && D.isCompute());
  if (Arguments.empty() && (!IsOptional || Whole.Tokens.size() > 1))
    return refuse("'" + Current + "' needs arguments");
  if (IsOptional)
    return readOptional(Arguments, Into);
  if (TakesValue)
    return readValue(Arguments, Into);
  if (Current == "device_type")
    return readDeviceType(Arguments, Into);
  if (Current == "tile") {
    if (!IsSpecific)
      Into.Collapse = split(Arguments, tok::comma).size();
    return true;
  }
  if (!Into.DeviceType.empty())
    return refuse("'" + Current + "' cannot follow 'device_type'");
  if (Current == "reduction")
    return readReduction(Arguments, Into);

  if (const SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
      Parts.size() > 1) {
    if (Parts.size() > 2 || Current != "copyin" ||
        spell(PP, Parts[0]) != "readonly")
      return unsupported("'" + spell(PP, Parts[0]) + ":' in '" + Current + "'");
    Arguments = Parts[1];
  }
  return all_of(split(Arguments, tok::comma),
                [&](TokenRange Item) { return readItem(Item, Into); });
}

std::optional<Region> ClauseReader::run() {
  if (D.Fault) {
    fail(PP, D.Fault->Loc, D.Fault->Reason);
    return std::nullopt;
  }
  Region Result, OfLoop;
  Result.Loc = Loc = D.Loc;
  if (D.is(Kind::Wait) && !readQueues(D.Arguments, Result))
    return std::nullopt;
  for (const Clause &Each : D.Clauses) {
    Loc = Each.location();
    Current = modernName(Each.name());
    OfLoop.DeviceType = Result.DeviceType;
    Region &Into = D.HasLoop && isLoopClause(Current) ? OfLoop : Result;
    if (!readClause(Each, Into))
      return std::nullopt;
    if (Into.DeviceType.empty() && Into.Are == Iterations::InOrder &&
        (Into.AmongGangs || Into.WithinGang))
      return refuse("'seq' cannot go with 'gang', 'worker' or 'vector'"),
             std::nullopt;
  }
  return Result;
}

} // namespace

std::optional<Region> readClauses(Preprocessor &PP, const Directive &D) {
  return ClauseReader(PP, D).run();
}

} // namespace gfx::openacc
