// Asks about types with traits in C++, and with GNU builtins in C.
#include "passes/frontend/construct/Operands.h"

using namespace llvm;

namespace gfx {

/// C has no trait that removes all extents, so they come off one at a time.
constexpr int MaxArrayRank = 8;

void declareElement(CodeBuilder &Code, StringRef Type) {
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
      .bindText("name", quote(spell(Code.preprocessor(), Name.name())))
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

} // namespace gfx
