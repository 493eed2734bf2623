// Write the markers for clauses.
//
//   in(p : length(n))   =>   __gfx_clause(IN, ALLOC | FREE, "p", p, 0, n, 4);
//
// Whether a name is a pointer, an array or a scalar is for Sema to say, so the
// templates ask with constant expressions that are valid for every type.
#include "passes/frontend/construct/Clauses.h"

using namespace llvm;

namespace gfx {

/// C has no trait that removes all extents, so they come off one at a time.
constexpr int MaxArrayRank = 8;

/// Declares @element: \p Type without its array extents.
static void declareElement(CodeBuilder &Code, StringRef Type) {
  Code.bindText("inner", Type);
  if (Code.isCXX())
    return Code.write("typedef __remove_all_extents($inner) @element;");
  for (int Rank = 0; Rank < MaxArrayRank; ++Rank) {
    std::string Next = "@rank" + std::to_string(Rank);
    Code.bindText("next", Next).write(R"(
      typedef __typeof__(*__builtin_choose_expr(
          __builtin_classify_type(*($inner *)0) == 5 &&
          !__builtin_types_compatible_p($inner, __typeof__(0, *($inner *)0)),
          *($inner *)0, ($inner *)0)) $next;)");
    Code.bindText("inner", Next);
  }
  Code.write("typedef $inner @element;");
}

CodeBuilder openOperand(const CodeBuilder &Outer, const Operand &Name) {
  CodeBuilder Code = Outer.at(Name.location());
  Code.bind("base", Name.Base)
      .bind("first", Name.First, "0")
      .bind("count", Name.Count)
      .bindText("name", quote(spell(Code.preprocessor(), Name.Base)))
      .bindText("object",
                Name.isSection() || Name.isThis() ? "($base)[0]" : "($base)")
      .bindText("decays", Code.isCXX() ? "!__is_pointer(@type)"
                                       : "!__builtin_types_compatible_p(@type, "
                                         "__typeof__(0, *(@type *)0))");
  // The classes are GCC's: below 5 integers, 5 pointers and arrays, 8 real,
  // 9 complex, 18 _BitInt.
  Code.write(R"({
    typedef __typeof__($object) @type;
    enum { @class = __builtin_classify_type(*(@type *)0) };
    enum { @pointer = @class == 5 && !$decays };
    enum { @scalar = @class < 5 || @class == 8 || @class == 9 || @class == 18 };
  )");
  return Code;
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

  for (const Operand &Name : Clause.Operands) {
    CodeBuilder Item = openOperand(Code, Name);
    // A scalar's address is not taken, so that it can stay in a register.
    Item.bindText("address",
                  Name.isThis()
                      ? "(const void *)($base)"
                      : "(const void *)__builtin_choose_expr(@scalar, 0, "
                        "__builtin_choose_expr(@class == 5, ($base), "
                        "__builtin_addressof($base)))");
    if (Name.isSection())
      writeSection(Item);
    else if (Clause.Length.empty())
      writeWholeObject(Item);
    else
      writeWithLength(Item);
    Item.write("}");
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

void writeClauses(const CodeBuilder &Outer, const OffloadPragma &Pragma) {
  CodeBuilder Code = Outer.at(Pragma.Loc);
  Code.bindNumber("kind", GFX_CLAUSE_TARGET)
      .bindNumber("flags", Pragma.Mandatory ? GFX_CLAUSE_MANDATORY : 0)
      .bind("device", Pragma.Device, "-1")
      .write("@clause($kind, $flags, 0, 0, 0, (long)(($device) * 1), 0);");
  if (!Pragma.Condition.empty())
    Code.bindNumber("kind", GFX_CLAUSE_IF)
        .bind("condition", Pragma.Condition)
        .write("@clause($kind, 0, 0, 0, 0, !!($condition), 0);");
  for (const DataClause &Clause : Pragma.Data)
    writeDataClause(Code, Clause);
  for (TokenRange Tag : Pragma.Waits)
    writeTag(Code, GFX_CLAUSE_WAIT, Tag);
  if (!Pragma.Signal.empty())
    writeTag(Code, GFX_CLAUSE_SIGNAL, Pragma.Signal);
}

void writeGrainsize(const CodeBuilder &Code, TokenRange Grainsize) {
  Code.at(Grainsize.front().getLocation())
      .bindNumber("kind", GFX_CLAUSE_GRAINSIZE)
      .bind("size", Grainsize)
      .write("@clause($kind, 0, 0, 0, 0, (long)(($size) * 1), 0);");
}

/// An expression for the GfxType of @element.
static std::string typeOfElement(const CodeBuilder &Code) {
  bool SignedChar = Code.preprocessor().getLangOpts().CharIsSigned;
  const std::pair<StringRef, GfxType> Types[] = {
      {Code.isCXX() ? "bool" : "_Bool", GFX_TYPE_U8},
      {"char", SignedChar ? GFX_TYPE_I8 : GFX_TYPE_U8},
      {"signed char", GFX_TYPE_I8},
      {"unsigned char", GFX_TYPE_U8},
      {"short", GFX_TYPE_I16},
      {"unsigned short", GFX_TYPE_U16},
      {"int", GFX_TYPE_I32},
      {"unsigned", GFX_TYPE_U32},
      {"long", GFX_TYPE_I64},
      {"unsigned long", GFX_TYPE_U64},
      {"long long", GFX_TYPE_I64},
      {"unsigned long long", GFX_TYPE_U64},
      {"float", GFX_TYPE_F32},
      {"double", GFX_TYPE_F64},
      {"default", GFX_TYPE_OTHER}};
  std::string Text = "_Generic(*(@element *)0";
  for (auto [Name, Type] : Types)
    Text += (", " + Name + ": " + Twine(int(Type))).str();
  return Text + ")";
}

static void writeVariable(const CodeBuilder &Outer,
                          const SimdVariable &Variable) {
  CodeBuilder Code = openOperand(Outer, Variable.Name);
  declareElement(Code, "@type");
  Code.bindNumber("op", Variable.Op).bindText("type", typeOfElement(Code));
  if (Variable.Op != GFX_OP_PRIVATE)
    Code.require("__builtin_classify_type(*(@element *)0) != 5",
                 "a pointer cannot be reduced; name a section, p[0:count]");
  if (is_contained({GFX_OP_AND, GFX_OP_OR, GFX_OP_XOR}, Variable.Op))
    Code.require("__builtin_classify_type(*(@element *)0) != 8",
                 "a bitwise reduction needs an integer");
  if (Code.isCXX())
    Code.require("__is_trivially_copyable(@element)",
                 "a private or reduction variable must be trivially copyable");
  if (!Variable.Name.isSection())
    Code.bindText("count", "1");
  Code.bindText("items", "(long)(sizeof(@type) / sizeof(@element))").write(R"(
    @variable($op, $type, (const void *)__builtin_addressof($object),
              (long)($first) * $items, (long)($count) * $items,
              sizeof(@element));
  })");
}

void writeVariables(const CodeBuilder &Code, const SimdPragma &Pragma) {
  for (TokenRange Length : Pragma.VectorLengths)
    Code.at(Length.front().getLocation())
        .bind("length", Length)
        .require("($length) > 0", "'vectorlength' must be positive");
  for (const SimdVariable &Variable : Pragma.Variables)
    writeVariable(Code, Variable);
}

static void writeLinears(const CodeBuilder &Code, const SimdPragma &Pragma,
                         StringRef Control, StringRef Template) {
  for (auto [Number, Linear] : enumerate(Pragma.Linears))
    if (wordOf(Linear.Name) != Control)
      Code.at(Linear.Name.getLocation())
          .bind("name", Linear.Name)
          .bind("step", Linear.Step, "1")
          .bindText("start", "@start" + Twine(Number))
          .bindText("pace", "@pace" + Twine(Number))
          .write(Template);
}

void startLinears(const CodeBuilder &Code, const SimdPragma &Pragma,
                  StringRef Control) {
  writeLinears(Code, Pragma, Control, R"(
    const __typeof__($name) $start = $name;
    const long $pace = (long)(($step) * 1);)");
}

void stepLinears(const CodeBuilder &Code, const SimdPragma &Pragma,
                 StringRef Control) {
  writeLinears(Code, Pragma, Control,
               "$name = (__typeof__($name))($start + (long)@k * $pace);");
}

void writeHostLoopTarget(CodeBuilder Code, unsigned Flags) {
  Code.bindNumber("kind", GFX_CLAUSE_TARGET)
      .bindNumber("flags", Flags | GFX_CLAUSE_HOST_LOOP)
      .write("@clause($kind, $flags, 0, 0, 0, -1, 0);");
}

} // namespace gfx
