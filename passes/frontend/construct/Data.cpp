// Each operand of a data clause becomes one marker:
//
//   in(p : length(n))    =>   __gfx_clause(IN, ALLOC | FREE, "p", p, 0, n, 4);
//   map(to : p[0 : n])   =>   __gfx_clause(IN, MAPPED | ALLOC, "p", p, 0, n,
//   4);
//
// A loop's own maps count no references. Data that is present stays where it
// is, and any other moves for that loop alone, which is what nocopy does.
#include "passes/frontend/construct/Data.h"
#include "passes/common/Frontend.h"
#include "passes/frontend/construct/Operands.h"

using namespace llvm;

namespace gfx {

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

static void writeSection(CodeBuilder &Code) {
  Code.write(R"(
    @clause($kind, @flags, $name, (const void *)__builtin_addressof($object),
            (long)(($first) * 1), (long)(($count) * 1), sizeof(@type));)");
}

static void writeWholeObject(CodeBuilder &Code) {
  Code.bindNumber("noLength", GFX_CLAUSE_NO_LENGTH).write(R"(
    @clause(@scalar ? 0 : $kind, @flags | (@pointer ? $noLength : 0), $name,
            $address, 0, !@pointer, @pointer ? 1 : sizeof(@type));)");
}

static void writeWithLength(CodeBuilder &Code) {
  Code.require("@class == 5 || @scalar",
               "'length' applies only to pointers and arrays");
  Code.write(Code.isCXX() ? R"(
    typedef __remove_pointer(@type) @target;
    typedef __typeof__(*__builtin_choose_expr(
        __is_void(@target), (char *)0, (@target *)0)) @pointee;)"
                          : R"(
    typedef __typeof__(*__builtin_choose_expr(
        @class == 5, *(@type *)0, (@type *)0)) @target;
    typedef __typeof__(*__builtin_choose_expr(
        __builtin_types_compatible_p(@target, void), (char *)0, (@target *)0))
        @pointee;)");
  declareElement(Code, "@pointee");
  Code.write(R"(
    @clause(@scalar ? 0 : $kind, @flags, $name, $address, 0, @length,
            sizeof(@element));)");
}

static void writeDataClause(const CodeBuilder &Outer,
                            const DataClause &Clause) {
  CodeBuilder Code = Outer.at(Clause.Operands.front().location());
  StringRef Default = Clause.Kind == GFX_CLAUSE_NOCOPY ? "0" : "1";
  Code.bindNumber("kind", Clause.Kind)
      .bindNumber("alloc", GFX_CLAUSE_ALLOC)
      .bindNumber("free", GFX_CLAUSE_FREE)
      .bind("allocIf", Clause.AllocIf, Default)
      .bind("freeIf", Clause.FreeIf, Default)
      .bind("length", Clause.Length)
      .bind("align", Clause.Align)
      .write("{ const int @flags = !!($allocIf) * $alloc | "
             "!!($freeIf) * $free;");
  if (!Clause.Length.empty())
    Code.write("const long @length = (long)(($length) * 1);");
  if (!Clause.Align.empty()) {
    Code.write("enum { @align = ($align) };");
    Code.require("@align > 0 && !(@align & (@align - 1))",
                 "'align' needs a power of two");
  }

  auto Write = [&](const Operand &Name) {
    CodeBuilder Item = openOperand(Code, Name);
    // A scalar's address is not taken, so that it can stay in a register.
    Item.bindText("address",
                  Name.isThis()
                      ? "(const void *)($base)"
                      : "(const void *)__builtin_choose_expr(@scalar, 0, "
                        "__builtin_choose_expr(@class == 5, ($base), "
                        "__builtin_addressof($base)))");
    if (!Clause.Into.empty() && !Name.isSection())
      Item.require(
          "!@scalar",
          "'into' takes arrays and sections; for a scalar, write (&x)[0:1]");
    if (Name.isSection())
      writeSection(Item);
    else if (Clause.Length.empty())
      writeWholeObject(Item);
    else
      writeWithLength(Item);
    Item.write("}");
  };
  // With 'into', the device's operand only stays, and the host's follows it.
  const bool Sends = Clause.Kind == GFX_CLAUSE_IN;
  for (auto [Number, Name] : enumerate(Clause.Operands)) {
    if (Clause.Into.empty()) {
      Write(Name);
      continue;
    }
    Code.bindNumber("kind", GFX_CLAUSE_NOCOPY);
    Write(Sends ? Clause.Into[Number] : Name);
    Code.bindNumber("kind", Sends ? GFX_CLAUSE_SOURCE : GFX_CLAUSE_DESTINATION);
    Write(Sends ? Name : Clause.Into[Number]);
  }
  Code.write("}");
}

static void writeTag(const CodeBuilder &Code, GfxClauseKind Kind,
                     TokenRange Tag) {
  Code.at(Tag.front().getLocation())
      .bindNumber("kind", Kind)
      .bindText("name", quote(spell(Code.preprocessor(), Tag)))
      .bind("tag", Tag)
      .write("@clause($kind, 0, $name, (const void *)($tag), 0, 0, 0);");
}

static CodeBuilder codeForMap(const CodeBuilder &Outer, const DataClause &Map,
                              const Operand &Name, unsigned Step) {
  CodeBuilder Code = Outer.at(Name.location());
  Code.bindNumber("kind", Map.Kind)
      .bindNumber("flags", Map.Flags | Step)
      .bindNumber("scalar", GFX_CLAUSE_SCALAR)
      .bindText("name", quote(spell(Code.preprocessor(), Name.name())));
  return Code;
}

static void writeLoopMap(const CodeBuilder &Outer, const DataClause &Map,
                         const Operand &Name) {
  CodeBuilder Code = openOperand(codeForMap(Outer, Map, Name, 0), Name);
  bool Moves = Map.Flags & GFX_CLAUSE_ALWAYS;
  if (!Moves)
    Code.bindNumber("kind", GFX_CLAUSE_NOCOPY)
        .bindNumber("flags", Map.Flags & GFX_CLAUSE_PRESENT ? GFX_CLAUSE_PRESENT
                             : Map.copiesBack() ? 0
                                                : GFX_CLAUSE_DISCARD);
  if (!Name.isSection())
    Code.bindText("count", "1");
  // A clause of no kind vanishes, so a scalar can stay in a register.
  Code.bindNumber("needless", !Name.isSection() && !Moves).write(R"(
    @clause($needless && (@scalar || @pointer) ? 0 : $kind, $flags, $name,
            (const void *)__builtin_addressof($object),
            (long)(($first) * 1), (long)(($count) * 1), sizeof(@type));
  })");
}

void evaluateMaps(const CodeBuilder &Code, const Construct &C) {
  size_t Number = 0;
  for (const DataClause &Clause : C.Data)
    for (const Operand &Name : Clause.Operands)
      if (Clause.Flags & GFX_CLAUSE_MAPPED)
        evaluateMap(Code, Name, Number++);
}

void writeClauses(const CodeBuilder &Outer, const Construct &C,
                  std::optional<unsigned> Step) {
  CodeBuilder Code = Outer.at(C.Loc);
  if (!C.Status.empty() || any_of(C.Data, [](const DataClause &Clause) {
        return !Clause.Into.empty();
      }))
    Code.bindNumber("kind", GFX_CLAUSE_STATUS).write("@require_clause($kind);");
  Code.bind("device", C.Device, "-1");
  if (C.hasNumberedHost() && !C.Device.empty())
    Code.bindText("device", "@device");
  Code.bindNumber("kind", GFX_CLAUSE_TARGET)
      .bindNumber("flags", C.Flags)
      .write("@clause($kind, $flags, 0, 0, 0, (long)(($device) * 1), 0);");
  Code.bindNumber("kind", GFX_CLAUSE_IF).bind("condition", C.OffloadIf);
  if (!C.OffloadIf.empty())
    Code.write("@clause($kind, 0, 0, 0, 0, !!($condition), 0);");
  if (C.mayBeDisabled())
    Code.write("@clause($kind, 0, 0, 0, 0, @enabled, 0);");
  if (C.Second != Original::None)
    Code.bindNumber("kind", GFX_CLAUSE_ORIGINAL)
        .bindNumber("team", C.Second == Original::OfTeam)
        .write("@clause($kind, 0, 0, &@original, 0, $team, 0);");

  if (C.IsUnproved)
    Code.bindNumber("kind", GFX_CLAUSE_UNPROVED).write(R"(
      @require_clause($kind);
      @clause($kind, 0, 0, &@in_order, 0, 0, 0);)");

  size_t Number = 0;
  for (const DataClause &Clause : C.Data) {
    if (!(Clause.Flags & GFX_CLAUSE_MAPPED)) {
      writeDataClause(Code, Clause);
      continue;
    }
    for (const Operand &Name : Clause.Operands) {
      if (!Step) {
        writeLoopMap(Code, Clause, Name);
        continue;
      }
      CodeBuilder Item = codeForMap(Code, Clause, Name, *Step);
      bindBounds(Item, Number++).write(R"(
        @clause($kind, $flags | $single * $scalar, $name, $at, $from, $items,
                $size);)");
    }
  }
  for (TokenRange Tag : C.Waits)
    writeTag(Code, GFX_CLAUSE_WAIT, Tag);
  if (!C.Signal.empty())
    writeTag(Code, GFX_CLAUSE_SIGNAL, C.Signal);
  if (!C.Status.empty())
    Code.bindNumber("kind", GFX_CLAUSE_STATUS)
        .bind("status", C.Status)
        .write(R"({
      struct _Offload_status *const @status = &($status);
      @clause($kind, 0, 0, @status, 0, 0, 0); })");
}

std::string openTranslated(const CodeBuilder &Outer, const Construct &C,
                           bool ToDevice) {
  std::string Closers;
  for (const Translated &Each : C.OnDevice) {
    CodeBuilder Code = Outer.at(Each.Name.getLocation());
    std::string Device = C.Device.empty() ? "-1" : "@device";
    Code.bind("old", Each.Name)
        .bindText("new", wordOf(Each.Name))
        .bindText("auto", Code.isCXX() ? "auto" : "__auto_type")
        .bindText("address",
                  Each.IsPointer ? "$old" : "__builtin_addressof($old)")
        .bindText("declare", Each.IsPointer || !Code.isCXX() ? "" : "&")
        .bindText("follow", Each.IsPointer || !Code.isCXX() ? "" : "*")
        .bindText("translate", ToDevice ? "@omp_to_device" : "@omp_to_host")
        .bindText("device", ToDevice ? ", " + Device : "")
        .bindText("wanted", ToDevice && C.mayBeDisabled() ? "@enabled" : "1")
        .write(R"({
      $auto @before = $address;
      $auto $declare $new = $follow (!$wanted ? @before : (__typeof__(@before))
          $translate((const void *)@before $device));
      (void)$new;)");
    Closers += "}";
  }
  return Closers;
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

} // namespace gfx
