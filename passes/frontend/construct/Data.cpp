// Write the code for OpenMP's clauses.
//
//   map(to : p[0 : n])   =>   __gfx_clause(IN, MAPPED | ALLOC, "p", p, 0, n, 4)
//
// A loop's own maps count no references. Data that is present stays where it
// is, and any other moves for that loop alone, which is what nocopy does.
#include "passes/frontend/construct/Data.h"
#include "passes/frontend/construct/Clauses.h"
#include "passes/loops/Fetches.h"
#include "passes/loops/ScalarRule.h"

using namespace llvm;

namespace gfx::openmp {

/// Binds the names of the variables that hold the bounds of a map.
static CodeBuilder &bindBounds(CodeBuilder &Code, size_t Number) {
  for (StringRef Field : {"at", "from", "items", "size", "single"})
    Code.bindText(Field, "@" + Field + Twine(Number));
  return Code;
}

static void evaluateMap(CodeBuilder Code, const Operand &Name, size_t Number) {
  bindBounds(Code, Number)
      .write("const void *$at; long $from, $items, $size; int $single;");
  CodeBuilder Item = openOperand(Code, Name);
  if (!Name.isSection())
    Item.bindText("count", "1");
  Item.bindNumber("whole", !Name.isSection()).write(R"(
    $at = (const void *)__builtin_addressof($object);
    $from = (long)(($first) * 1);
    $items = (long)(($count) * 1);
    $size = sizeof(@type);
    $single = $whole && (@scalar || @pointer);
  })");
}

void evaluateClauses(const CodeBuilder &Outer, const Construct &C) {
  CodeBuilder Code = Outer;
  for (TokenRange Hint : C.Hints)
    Code.bind("hint", Hint, "0").write("(void)($hint);");
  if (C.mayBeDisabled())
    Code.write("int @enabled = 1;");
  if (any_of(C.Conditions, std::mem_fn(&Condition::Serializes)))
    Code.write("int @asked = 0;");
  if (!C.Device.empty())
    Code.bind("device", C.Device).write(R"(
      const int @device = (int)(($device) * 1);
      @enabled = @omp_is_device(@device);)");
  for (const Condition &If : C.Conditions)
    Code.bind("value", If.Value)
        .bindText("serialize", If.Serializes ? "@asked = 1;" : "")
        .write("if (!($value)) { @enabled = 0; $serialize }");
}

void writeCondition(CodeBuilder Code, const Construct &C) {
  if (C.mayBeDisabled())
    Code.bindNumber("kind", GFX_CLAUSE_IF)
        .write("@clause($kind, 0, 0, 0, 0, @enabled, 0);");
}

static void writeTarget(CodeBuilder Code, const Construct &C) {
  Code.bindNumber("target", GFX_CLAUSE_TARGET)
      .bindNumber("flags", GFX_CLAUSE_MAPPED)
      .bindText("device", C.Device.empty() ? "-1" : "@device")
      .write("@clause($target, $flags, 0, 0, 0, $device, 0);");
  writeCondition(Code, C);
}

void writeSerial(CodeBuilder Code, const Order &How) {
  if (How.Serial != Never)
    Code.bindNumber("kind", GFX_CLAUSE_GRAINSIZE)
        .bindText("serial", How.Serial)
        .bindNumber("size", GFX_GRAINSIZE_IN_ORDER)
        .write("@clause($kind, 0, 0, 0, 0, $serial * $size, 0);");
}

static CodeBuilder codeFor(const CodeBuilder &Outer, const Map &Item,
                           unsigned Flags) {
  CodeBuilder Code = Outer.at(Item.Name.location());
  Code.bindNumber("kind", Item.Kind)
      .bindNumber("flags", Item.Flags | Flags | GFX_CLAUSE_MAPPED)
      .bindNumber("scalar", GFX_CLAUSE_SCALAR)
      .bindText("name", quote(spell(Code.preprocessor(), Item.Name.Base)));
  return Code;
}

void writeLoopClauses(const CodeBuilder &Outer, const Construct &C) {
  writeTarget(Outer, C);
  for (const Map &Item : C.Maps) {
    CodeBuilder Code = openOperand(codeFor(Outer, Item, 0), Item.Name);
    bool Moves = Item.Flags & GFX_CLAUSE_ALWAYS;
    if (!Moves)
      Code.bindNumber("kind", GFX_CLAUSE_NOCOPY).bindNumber("flags", 0);
    if (!Item.Name.isSection())
      Code.bindText("count", "1");
    // A clause of no kind vanishes, so a scalar can stay in a register.
    Code.bindNumber("needless", !Item.Name.isSection() && !Moves).write(R"(
      @clause($needless && (@scalar || @pointer) ? 0 : $kind, $flags, $name,
              (const void *)__builtin_addressof($object),
              (long)(($first) * 1), (long)(($count) * 1), sizeof(@type));
    })");
  }
}

void evaluateMaps(const CodeBuilder &Code, const Construct &C) {
  for (auto [Number, Item] : enumerate(C.Maps))
    evaluateMap(Code, Item.Name, Number);
}

void writeTransfer(const CodeBuilder &Outer, const Construct &C,
                   unsigned Step) {
  writeTarget(Outer, C);
  for (auto [Number, Item] : enumerate(C.Maps)) {
    CodeBuilder Code = codeFor(Outer, Item, Step);
    bindBounds(Code, Number).write(R"(
      @clause($kind, $flags | $single * $scalar, $name, $at, $from, $items,
              $size);)");
  }
  CodeBuilder(Outer).bindPosition().write("@transfer($position);");
}

void writeFetching(const CodeBuilder &Outer, function_ref<void()> Write) {
  CodeBuilder Code = Outer;
  Code.bindNumber("begin", BeginFetchingOp)
      .bindNumber("end", EndFetchingOp)
      .write("@variable($begin, 0, 0, 0, 0, 0);");
  Write();
  Code.write("@variable($end, 0, 0, 0, 0, 0);");
}

void writeFetchAll(CodeBuilder Code) {
  Code.bindNumber("kind", FetchAllClause).bindPosition().write(R"(
    if (@clause($kind, 0, 0, 0, 0, 0, 0), @transfer($position), 0) {} else)");
}

void openScalarCopy(const CodeBuilder &Outer, const Token &Name) {
  CodeBuilder Code = Outer.at(Name.getLocation());
  Code.bind("old", Name).bindText("new", wordOf(Name));
  // Another instance of a template may have a class here, which is not copied.
  Code.write(Code.isCXX() ? R"({
    typedef __typeof__($old) @own;
    typedef __remove_pointer(__typeof__(__builtin_choose_expr(
        __is_scalar(@own), (@own *)0, (char *)0))) @scalar;
    typedef decltype(__builtin_choose_expr(
        __is_scalar(@own), @scalar(), ($old))) @copy;)"
                          : "{ typedef __typeof__($old) @copy;");
  Code.write("@copy @value = $old; @copy $new = @value; (void)$new;");
}

void openPrivate(const CodeBuilder &Outer, const Token &Name,
                 bool Initialized) {
  // As generated text, the new name draws no warning for hiding the old.
  CodeBuilder Code = Outer.at(Name.getLocation());
  Code.bind("old", Name).bindText("new", wordOf(Name));
  if (!Initialized)
    Code.write("{ typedef __typeof__($old) @own; @own $new;");
  else if (Code.isCXX())
    Code.write(R"({
      typedef __typeof__($old) @own;
      struct @box { @own @value; } @copy = *(@box *)__builtin_addressof($old);
      @own &$new = @copy.@value;)");
  else
    Code.write(R"({
      typedef __typeof_unqual__($old) @own;
      const void *@original = (const void *)&$old;
      @own $new;
      __builtin_memcpy(&$new, @original, sizeof(@own));)");
  Code.write("(void)&$new;");
}

void writeScalarRule(const CodeBuilder &Outer, const Construct &C) {
  if (C.MapsScalars)
    return;
  CodeBuilder Code = Outer;
  Code.bindNumber("copies", CopyScalarsOp)
      .bindNumber("keeps", KeepScalarOp)
      .write("@variable($copies, 0, 0, 0, 0, 0);");
  for (TokenRange Name : C.Mapped)
    Code.bind("name", Name).write(R"(
      @variable($keeps, 0, (const void *)__builtin_addressof($name), 0, 0, 0);)");
}

} // namespace gfx::openmp
