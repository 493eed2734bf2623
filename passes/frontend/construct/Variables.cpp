// The pass copies what the markers name. A private is simply declared again.
#include "passes/frontend/construct/Variables.h"
#include "passes/common/Frontend.h"
#include "passes/frontend/construct/Operands.h"

using namespace llvm;

namespace gfx {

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
                          const LoopVariable &Variable, bool SkipsComplex) {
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
  if (SkipsComplex)
    Code.write("if (__builtin_classify_type(*(@element *)0) != 9)");
  Code.bindText("items", "(long)(sizeof(@type) / sizeof(@element))").write(R"(
    @variable($op, $type, (const void *)__builtin_addressof($object),
              (long)($first) * $items, (long)($count) * $items,
              sizeof(@element));
  })");
}

void writeVariables(const CodeBuilder &Code, const Construct &C,
                    StringRef Control) {
  for (TokenRange Length : C.VectorLengths)
    Code.at(Length.front().getLocation())
        .bind("length", Length)
        .require("($length) > 0", "'vectorlength' must be positive");
  // OpenACC has no teams to reduce a complex number, but the pass can find the
  // sums of its parts.
  const bool IsOpenACC = C.Flags & GFX_CLAUSE_OPENACC;
  for (const LoopVariable &Variable : C.Variables)
    if (Variable.Op != GFX_OP_PRIVATE || Variable.Name.Base.size() != 1 ||
        wordOf(Variable.Name.Base[0]) != Control)
      writeVariable(Code, Variable, IsOpenACC && !Variable.Name.isSection());
}

static void writeLinears(const CodeBuilder &Code, const Construct &C,
                         StringRef Control, StringRef Template) {
  for (auto [Number, Linear] : enumerate(C.Linears))
    if (wordOf(Linear.Name) != Control)
      Code.at(Linear.Name.getLocation())
          .bind("name", Linear.Name)
          .bind("step", Linear.Step, "1")
          .bindText("start", "@start" + Twine(Number))
          .bindText("pace", "@pace" + Twine(Number))
          .write(Template);
}

void startLinears(const CodeBuilder &Code, const Construct &C,
                  StringRef Control) {
  writeLinears(Code, C, Control, R"(
    const __typeof__($name) $start = $name;
    const long $pace = (long)(($step) * 1);)");
}

void stepLinears(const CodeBuilder &Code, const Construct &C,
                 StringRef Control) {
  writeLinears(Code, C, Control,
               "$name = (__typeof__($name))($start + (long)@k * $pace);");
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
  Code.bind("old", Name)
      .bindText("new", wordOf(Name))
      .bindText("own", PrivateType);
  if (!Initialized)
    Code.write("{ typedef __typeof__($old) $own; $own $new;");
  else if (Code.isCXX())
    Code.write(R"({
      typedef __typeof__($old) $own;
      struct @box { $own @value; } @copy = *(@box *)__builtin_addressof($old);
      $own &$new = @copy.@value;)");
  else
    Code.write(R"({
      typedef __typeof_unqual__($old) $own;
      const void *@original = (const void *)&$old;
      $own $new;
      __builtin_memcpy(&$new, @original, sizeof($own));)");
  Code.write("(void)&$new;");
}

void openPrivate(const CodeBuilder &Outer, const Private &Own) {
  if (Own.Count.empty())
    return openPrivate(Outer, Own.Name, Own.Initialized);
  Outer.at(Own.Name.getLocation())
      .bind("old", Own.Name)
      .bindText("new", wordOf(Own.Name))
      .bind("first", Own.First, "0")
      .bind("count", Own.Count)
      .bindNumber("copies", Own.Initialized)
      .write(R"({
    typedef __typeof__($old[0]) @item;
    const long @low = (long)(($first) * 1), @many = (long)(($count) * 1);
    const void *@original = (const void *)&$old[@low];
    __typeof_unqual__(@item) @room[@low + @many];
    if ($copies)
      __builtin_memcpy(@room + @low, @original, @many * sizeof(@item));
    @item *$new = @room;
    (void)$new;)");
}

void openPossibleCopy(const CodeBuilder &Outer, const Token &Name) {
  // A struct cannot hold an array of variable length.
  Outer.at(Name.getLocation())
      .bind("old", Name)
      .bindText("new", wordOf(Name))
      .bindText("own", PrivateType)
      .bindText("copy", PossibleCopy)
      .write(R"({
    typedef __typeof__($old) $own;
    void *@original = (void *)__builtin_addressof($old);
    typedef __typeof__(*__builtin_choose_expr(
        __is_trivially_copyable($own), (char *)0, ($own *)0)) @held;
    struct @box { @held @value; } $copy = *(@box *)@original;
    $own &$new = *($own *)@original;)");
}

void writeScalarRule(const CodeBuilder &Outer, const Construct &C,
                     bool ForEach) {
  if (C.MapsScalars)
    return;
  CodeBuilder Code = Outer;
  Code.bindNumber("copies", ForEach ? CopyScalarsEachOp : CopyScalarsOp)
      .bindNumber("keeps", KeepScalarOp)
      .write("@variable($copies, 0, 0, 0, 0, 0);");
  for (TokenRange Name : C.Mapped)
    Code.bind("name", Name).write(R"(
      @variable($keeps, 0, (const void *)__builtin_addressof($name), 0, 0, 0);)");
}

} // namespace gfx
