// The directives that declare something for the device.
#include "passes/frontend/construct/Operands.h"
#include "passes/frontend/openacc/Compute.h"
#include "passes/frontend/openacc/Parser.h"

using namespace clang;
using namespace llvm;

namespace gfx::openacc {

/// The parenthesis that opens the parameters of the function which the input
/// starts to declare, or null.
static const Token *findParameters(TokenStream &In) {
  constexpr size_t MostTokens = 4096;
  int Depth = 0;
  for (size_t I = 0; I < MostTokens; ++I) {
    const Token Tok = In.peek(I);
    if (Tok.is(tok::eof) ||
        (Depth == 0 && Tok.isOneOf(tok::semi, tok::l_brace)))
      break;
    if (Tok.isOneOf(tok::kw_for, tok::kw_while, tok::kw_if, tok::kw_switch,
                    tok::kw_return))
      break;
    if (Depth == 0 && I > 0 && Tok.is(tok::l_paren) &&
        !In.peek(I - 1).isOneOf(tok::kw___attribute, tok::kw___declspec,
                                tok::kw_decltype, tok::kw_typeof,
                                tok::kw_alignas, tok::kw_sizeof))
      return &In.peek(I);
    Depth += isOpening(Tok) - isClosing(Tok);
  }
  return nullptr;
}

void Parser::markRoutine(const Directive &D, const Region &R) {
  File.HasDeclareTarget = true;
  File.HasGangRoutine |= R.AmongGangs;
  if (D.Arguments.empty()) {
    const Token *Parameters = findParameters(In);
    if (!Parameters)
      return (void)refuse(D, "must name a function, or be followed by one");
    File.Ranges.push(D.Loc, "acc routine");
    return File.Ranges.pop(Parameters->getLocation(), "acc routine");
  }
  // A function with a qualified name needs its mark only in another file.
  const Token &Name = D.Arguments.back();
  if (wordOf(Name).empty() ||
      (D.Arguments.size() == 1 && !File.IsVisible(wordOf(Name))))
    return (void)refuse(D, "names '" + spell(PP, D.Arguments) +
                               "', which has not been declared");
  if (D.Arguments.size() == 1)
    File.OnDeclareTarget(Name);
}

/// At file scope, the data is present from before main.
void Parser::declare(const Directive &D, const Region &R) {
  for (const Clause &Each : D.Clauses)
    if (isOneOf(Each.name(), "copy copyout present"))
      return (void)refuse(D, "takes '" + Each.name() + "' only in a function");
  File.HasDeclareTarget = true;
  for (const Token &Name : R.Linked)
    File.OnDeclareTarget(Name);
  for (const DataClause &Map : R.Data)
    if (const TokenRange Name = Map.Operands.front().Base; Name.size() == 1)
      File.OnDeclareTarget(Name.front());
  File.DataScopes.emplace_back(R, File.Depth).Mapped.clear();
  if (R.Data.empty())
    return;

  Construct C = startData(R);
  CodeBuilder Code = codeAt(D.Loc);
  // C++ must have initialised the variables first.
  Code.bindText("name", "@declare" + Twine(File.Declarations++))
      .write(Code.isCXX() ? "static int $name() {"
                          : "__attribute__((__constructor__)) "
                            "static void $name(void) {");
  Lower.lowerTransfer(C, GFX_CLAUSE_ALLOC);
  Code.bindText("done", "@declare" + Twine(File.Declarations++))
      .write(Code.isCXX() ? "return 0; } static const int $done = $name();"
                          : "}");
}

/// The data is present until the block ends, by whichever way.
void Parser::declareInFunction(const Directive &D, const Region &R) {
  if (Lower.isInTeam())
    return (void)refuse(D, "is not supported in an offloaded region");
  if (!R.Separate.empty())
    return (void)refuse(D, "takes sections of one dimension in a function");
  File.DataScopes.emplace_back(R, File.Depth);
  for (const DataClause &Map : File.Offload ? R.Data : decltype(R.Data)()) {
    const Operand &Name = Map.Operands.front();
    CodeBuilder Code = codeAt(Name.location());
    Code.bindText("entered", "@entered" + Twine(File.Declarations++)).write(R"(
      __attribute__((__cleanup__(@acc_leave), __unused__))
      void *$entered = __extension__()");
    CodeBuilder Item = openOperand(Code, Name);
    if (!Name.isSection())
      Item.bindText("count", "1");
    Item.bindNumber("kind", Map.Kind)
        .bindNumber("flags", Map.Flags)
        .bindNumber("single", Name.isSection() ? 0 : GFX_CLAUSE_SCALAR)
        .write(R"(
      @acc_enter($kind, $flags | (@scalar || @pointer) * $single, $name,
                 (const void *)__builtin_addressof($object),
                 (long)(($first) * 1), (long)(($count) * 1), sizeof(@type));
    });)");
  }
}

} // namespace gfx::openacc
