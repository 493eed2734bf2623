// Each starts from its operator's identity, which an empty section returns.
#include "passes/frontend/sections/Reductions.h"
#include "passes/frontend/sections/Elements.h"
#include "passes/frontend/sections/Syntax.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

enum class Family { Arithmetic, Extreme, Position, Test };

struct Reduction {
  StringLiteral Name;
  Family Kind;
  StringLiteral Operator; ///< As '#pragma simd reduction' spells it.
  StringLiteral Start;
  StringLiteral Update;
};

constexpr StringLiteral KeepLess =
    "const @item @next = ($item); @result = @next < @result ? @next : @result;";
constexpr StringLiteral KeepGreater =
    "const @item @next = ($item); @result = @next > @result ? @next : @result;";

constexpr Reduction Reductions[] = {
    {"add", Family::Arithmetic, "+", "0", "@result += ($item);"},
    {"mul", Family::Arithmetic, "*", "1", "@result *= ($item);"},
    {"min", Family::Extreme, "min", "@highest", KeepLess},
    {"max", Family::Extreme, "max", "@lowest", KeepGreater},
    {"min_ind", Family::Position, "<", "@highest", ""},
    {"max_ind", Family::Position, ">", "@lowest", ""},
    {"all_zero", Family::Test, "&", "1", "@result &= ($item) ? 0 : 1;"},
    {"all_nonzero", Family::Test, "&", "1", "@result &= ($item) ? 1 : 0;"},
    {"any_zero", Family::Test, "|", "0", "@result |= ($item) ? 0 : 1;"},
    {"any_nonzero", Family::Test, "|", "0", "@result |= ($item) ? 1 : 0;"}};

const Reduction *findReduction(const Token &Tok) {
  StringRef Name = wordOf(Tok);
  if (Name.consume_front(ReducePrefix))
    for (const Reduction &Known : Reductions)
      if (Known.Name == Name)
        return &Known;
  return nullptr;
}

/// Declares the @lowest and @highest values of an @item.
void declareLimits(CodeBuilder &Code) {
  Code.write(R"(
    enum { @sort = __builtin_classify_type(*(@item *)0), @real = @sort == 8 };
  )");
  Code.require("@sort < 5 || @real || @sort == 18",
               "a minimum or maximum needs integers or real numbers");
  Code.bindText("huge", Code.greatestReal("@item")).write(R"(
    const int @negative = (@item)-1 < (@item)0;
    const unsigned __int128 @ones =
        ~(unsigned __int128)0 >> (128 - 8 * sizeof(@item) + @negative);
    const @item @highest = @real ? (@item)$huge : (@item)@ones;
    const @item @lowest = @real ? (@item)-$huge : (@item)(__int128)~@ones;
    (void)@highest, (void)@lowest;)");
}

/// Declares the type @item, and @result with its first value.
void declareResult(CodeBuilder &Code, const Reduction &Kind) {
  if (Kind.Kind == Family::Test)
    return Code.write("int @result = $start;");
  Code.write(Code.isCXX() ? "typedef __remove_cvref(decltype(($item))) @item;"
                          : "typedef __typeof__((void)0, ($item)) @item;");
  if (Kind.Kind == Family::Arithmetic)
    // Truth values are counted, in C++ as in C.
    return Code.bindText("bool", Code.isCXX() ? "bool" : "_Bool").write(R"(
      typedef __typeof__(_Generic(*(@item *)0, $bool: 0, default: *(@item *)0))
          @total;
      @total @result = (@total)$start;)");
  declareLimits(Code);
  Code.write(Kind.Kind == Family::Position ? "long @result = 0;"
                                           : "@item @result = $start;");
}

/// A value with its position is no reduction that a device knows, so an
/// offloaded search is a loop of one iteration.
void writeSearch(CodeBuilder &Code, Nest &Loops, const Governing &Above,
                 TokenList &Out) {
  append_range(Out, Above.Pragmas);
  if (Above.Offload) {
    Code.write("@pragma simd reduction(+ : @result) @pragma_end _Cilk_for");
    Out.back().setLocation(Loops.Loc);
    Code.write("(int @only = 0; @only < 1; ++@only)");
  }
  Code.write("{ @item @best = $start; long @at = 0;");
  Loops.Ordered = true;
  Loops.writeLoops(Out, {});
  Code.bindText("index", Nest::indexName(0)).write(R"({
      const @item @next = ($item);
      if (@next $operator @best) { @best = @next; @at = $index; }
    }
    @result += @at; })");
}

} // namespace

bool isReduction(const Token &Tok) { return findReduction(Tok) != nullptr; }

void writeReduction(Preprocessor &PP, const Token &Name, TokenRange Argument,
                    const Governing &Above, TokenList &Out) {
  const Reduction &Kind = *findReduction(Name);
  Nest Loops(PP, Name.getLocation());
  TokenList Item;
  unsigned Rank = ElementWriter(Loops, Item).write(Argument);
  if (Rank == 0 || splitAtOperator(Argument, tok::comma).size() > 1)
    Loops.fail(Loops.Loc, "'" + wordOf(Name) + "' takes one array section");
  if (Kind.Kind == Family::Position && Rank > 1)
    Loops.fail(Loops.Loc, "'" + wordOf(Name) + "' needs a section of rank 1");
  CodeBuilder Code = Loops.code(Out);
  if (!Loops.finish())
    return Code.write("0");

  Code.bind("item", Item)
      .bindText("start", Kind.Start)
      .bindText("operator", Kind.Operator)
      .write("(__extension__({");
  Loops.writeSetup(Out);
  declareResult(Code, Kind);
  Code.write("{");
  if (Kind.Kind == Family::Position) {
    writeSearch(Code, Loops, Above, Out);
  } else {
    Loops.writeLoops(Out, Above,
                     ("reduction(" + Kind.Operator + " : @result)").str());
    Code.write(("{" + Kind.Update + "}").str());
  }
  Code.write("} @result; }))");
}

} // namespace gfx
