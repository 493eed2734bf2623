// An array is reduced element by element, and a scalar as an array of one.
#include "passes/frontend/teams/Reducer.h"
#include "passes/frontend/construct/Operands.h"
#include "passes/frontend/construct/Variables.h"
#include "passes/frontend/teams/Threads.h"

using namespace llvm;

namespace gfx {

/// The value of type $plain that \p Op leaves any other as it is.
static std::string identityOf(GfxOp Op, const CodeBuilder &Code) {
  const std::string Huge = Code.greatestReal("$plain");
  const std::string Greatest =
      "(~(unsigned __int128)0 >> (129 - 8 * sizeof($plain)))";
  auto Extreme = [](StringRef Real, StringRef Unsigned, const Twine &Signed) {
    return ("__builtin_classify_type(*@into) == 8 ? ($plain)" + Real +
            " : ($plain)-1 > 0 ? ($plain)" + Unsigned + " : ($plain)" + Signed)
        .str();
  };
  switch (Op) {
  case GFX_OP_MUL:
  case GFX_OP_LOGICAL_AND:
    return "($plain)1";
  case GFX_OP_AND:
    return "($plain)~0";
  case GFX_OP_MIN:
    return Extreme(Huge, "-1", Greatest);
  case GFX_OP_MAX:
    return Extreme("-" + Huge, "0", "~" + Greatest);
  default:
    return Code.isCXX() ? "$plain()" : "0";
  }
}

static std::string combinationOf(const LoopVariable &Variable) {
  if (Variable.Op == GFX_OP_MIN)
    return "*@term < *@into ? *@term : *@into";
  if (Variable.Op == GFX_OP_MAX)
    return "*@into < *@term ? *@term : *@into";
  return "*@into " + (Variable.Op == GFX_OP_ADD ? "+" : Variable.Identifier) +
         " *@term";
}

Reducer::Reducer(const Context &Shared, const LoopVariable &Variable,
                 unsigned Number)
    : Variable(Variable), Candidates(Shared.File.Reductions.find(
                              Variable.Identifier, Shared.File.IsVisible)),
      Code(
          openOperand(Shared.codeAt(Variable.Name.location()), Variable.Name)) {
  declareElement(Code, "@type");
  for (StringRef Name :
       {"element", "plain", "items", "bytes", "original", "own", "partials"})
    Code.bindText(Name, "@" + Name + Twine(Number));
  if (!Variable.Name.isSection())
    Code.bindText("count", "1");
  std::string IsDeclared = "0";
  for (const Declared *Each : Candidates)
    IsDeclared += " || " + isTypeOf(Code, "@element", *Each);

  Code.require("__builtin_constant_p(" +
                   std::string(Variable.Name.isSection() ? "$count" : "1") +
                   ")",
               "this region has teams of threads, so a section that it reduces "
               "needs a constant length");
  if (Variable.Op == GFX_OP_PRIVATE)
    Code.require(IsDeclared, "the reduction '" + Variable.Identifier +
                                 "' is not declared for this type");
  if (Code.isCXX())
    Code.require("__is_trivially_copyable(@element)",
                 "a reduction variable must be trivially copyable");
  Code.bindText("declared", IsDeclared).write(R"(
    typedef @element $element;
    typedef __typeof__(*__builtin_choose_expr(
        $declared, (int *)0, (@element *)0)) $plain;
    enum { $items = __builtin_choose_expr(__builtin_constant_p($count), ($count), 1) *
                    (sizeof(@type) / sizeof(@element)) };
    enum { $bytes = $items * sizeof(@element) };
    $element *const $original = ($element *)(
        __builtin_addressof($object) + (long)($first));)");
}

/// \p Write gets each candidate, and then null for the built-in operator, with
/// @into and @term pointing to elements of the right type.
void Reducer::forEachElement(StringRef Into, StringRef Term,
                             function_ref<void(const Declared *)> Write) {
  // For a scalar this is no loop, which would keep it out of a register.
  Code.write("{ long @at = 0; do {");
  auto Branch = [&](const Declared *Which, StringRef Type) {
    Code.write(("{ " + Type + " *const @into = (" + Type + " *)(" + Into +
                " + @at), *const @term = (" + Type + " *)(" + Term + " + @at);")
                   .str());
    Write(Which);
    Code.write("}");
  };
  for (const Declared *Each : Candidates) {
    Code.write("if (" + isTypeOf(Code, "$element", *Each) + ")");
    Branch(Each, Each->Type);
    Code.write("else");
  }
  if (Variable.Op == GFX_OP_PRIVATE)
    Code.write("{}");
  else
    Branch(nullptr, "$plain");
  Code.write("} while ($items > 1 && ++@at < $items); }");
}

void Reducer::initialize() {
  forEachElement("$own", "$original", [&](const Declared *Which) {
    if (!Which)
      return Code.write("*@into = " + identityOf(Variable.Op, Code) + ";");
    TokenRange Given = substitute(Code.preprocessor(), Which->Initializer,
                                  "omp_orig", Code.tokens("(*@term)"));
    Code.bindText("type", Which->Type).bind("given", Given);
    if (!Given.empty() && wordOf(Given[0]) == "omp_priv")
      Code.write("$type $given;");
    else
      Code.write(Code.isCXX() ? "$type omp_priv = $type(); $given;"
                              : "$type omp_priv = {0}; $given;");
    Code.write("__builtin_memcpy(@into, __builtin_addressof(omp_priv), "
               "sizeof($type));");
  });
}

void Reducer::combine(StringRef Into, StringRef Term) {
  forEachElement(Into, Term, [&](const Declared *Which) {
    if (!Which)
      return Code.write("*@into = ($plain)(" + combinationOf(Variable) + ");");
    clang::Preprocessor &PP = Code.preprocessor();
    TokenRange Combiner =
        substitute(PP, Which->Combiner, "omp_out", Code.tokens("(*@into)"));
    Code.bind("combiner",
              substitute(PP, Combiner, "omp_in", Code.tokens("(*@term)")))
        .write("(void)($combiner);");
  });
}

void Reducer::openCopy() {
  const Token &Name = Variable.Name.Base.front();
  if (Variable.Name.Base.size() != 1)
    fail(Code.preprocessor(), Name.getLocation(),
         "teams and threads reduce only a plain name, or a section of one; "
         "name a pointer or a reference to this");
  Code.bindText("new", wordOf(Name));
  if (!Variable.Name.isSection() && !Code.isCXX()) {
    openPrivate(Code, Name, /*Initialized=*/false);
    Code.write("$element *const $own = ($element *)&$new;");
  } else {
    Code.write(R"({
      char @store[$bytes] __attribute__((__aligned__(__alignof__($element))));
      $element *const $own = ($element *)@store;
      typedef __typeof__($object) @type;
      const long @first = (long)($first);)");
    Code.write(Variable.Name.isSection()
                   ? "@type *const $new = (@type *)@store - @first;"
                   : "@type &$new = *(@type *)@store;");
  }
  initialize();
}

void Reducer::combineThreads(bool Locked) {
  Code.bindText("wait", barrier())
      .bindText("scratch", teamMemory(TeamMemoryOp::Scratch, "0", "@needed"))
      .write(R"(
    if (@size > 1) {
      enum { @room = $bytes <= 8 ? 256 : $bytes <= 64 ? 32 : $bytes <= 512 ? 4 : 1 };
      enum { @needed = @room * $bytes };
      $element *const @slots = ($element *)$scratch;
      if (@me < @room)
        __builtin_memcpy(@slots + @me * $items, $own, $bytes);
      $wait
      for (unsigned long @round = @room; @round < @size; @round += @room) {
        if (@me - @round < @room))");
  combine("@slots + (@me - @round) * $items", "$own");
  Code.write(R"(
        $wait
      }
      const unsigned long @filled = @size < @room ? @size : @room;
      for (unsigned long @half = @filled > 1 ? 1UL << (63 - __builtin_clzl(@filled - 1)) : 0;
           @half; @half /= 2) {
        if (@me < @half && @me + @half < @size))");
  combine("@slots + @me * $items", "@slots + (@me + @half) * $items");
  Code.write(R"(
        $wait
      }
      if (@me == 0)
        __builtin_memcpy($own, @slots, $bytes);
    }
    if (@me == 0))");
  if (Locked)
    writeLocked(Code, "", [&] { combine("$original", "$own"); });
  else
    combine("$original", "$own");
}

void Reducer::allocatePartials(bool Offload) {
  Code.bindNumber("kind", GFX_CLAUSE_NOCOPY).write(R"(
    $element *const $partials =
        ($element *)@allocate(@teams * $bytes, __alignof__($element));)");
  if (Offload)
    Code.write("@clause($kind, 0, $name, $partials, 0, @teams, $bytes);");
}

void Reducer::storePartial() {
  Code.write("__builtin_memcpy($partials + @k * $items, $own, $bytes);");
}

void Reducer::combinePartials() {
  Code.write("for (unsigned long @each = 0; @each < @teams; ++@each)");
  combine("$original", "$partials + @each * $items");
  Code.write("__builtin_free($partials);");
}

} // namespace gfx
