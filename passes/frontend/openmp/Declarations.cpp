// The directives that declare something for the device.
#include "passes/frontend/openmp/Parser.h"
#include "passes/frontend/openmp/Selectors.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

/// Splits at the commas that are in no list of a template's arguments.
static SmallVector<TokenRange> splitTypes(TokenRange List) {
  SmallVector<TokenRange> Types;
  int Open = 0;
  for (TokenRange Part : split(List, tok::comma)) {
    if (Open > 0)
      Types.back() = {Types.back().begin(), Part.end()};
    else
      Types.push_back(Part);
    for (const Token &Tok : Part)
      Open += Tok.is(tok::less) - Tok.is(tok::greater) -
              2 * Tok.is(tok::greatergreater);
  }
  return Types;
}

void Parser::declareTarget(Directive D) {
  if (D.is(OMPD_end_declare_target))
    return File.Ranges.pop(D.Loc, "end declare target");
  File.HasDeclareTarget = true;
  TokenList Names = takeArguments(D.Clauses);
  SmallVector<Clause> Clauses;
  if (std::optional<Refusal> Why = splitClauses(PP, D.Clauses, Clauses))
    refuse(*Why);
  bool IsForDevice = true;
  for (const Clause &Each : Clauses)
    if (is_contained({"to", "enter", "link"}, Each.name()))
      append_range(Names, Each.arguments());
    else if (Each.name() == "device_type")
      IsForDevice = !findWord(Each.arguments(), "host");
    else
      refuse({Each.location(), ("the clause '" + Each.name() +
                                "' is not supported on 'omp " + D.Name + "'")
                                   .str()});
  if (Names.empty())
    File.Ranges.push(D.Loc, "declare target");
  for (const Token &Name : Names)
    if (IsForDevice && !wordOf(Name).empty())
      File.OnDeclareTarget(Name);
}

/// clang sees the directive too, and reports one that is malformed.
void Parser::declareReduction(Directive D) {
  SmallVector<TokenRange> Parts = split(takeArguments(D.Clauses), tok::colon);
  if (Parts.size() != 3 || Parts[0].empty())
    return;
  const Declared New = {spell(PP, Parts[0]), Parts[2],
                        D.Clauses.size() > 3
                            ? D.Clauses.drop_front(2).drop_back()
                            : TokenRange()};
  for (TokenRange Type : splitTypes(Parts[1]))
    File.Reductions.add(codeAt(D.Loc), New, Type);
}

void Parser::declareMapper(Directive D) {
  SmallVector<TokenRange> Parts = split(takeArguments(D.Clauses), tok::colon);
  Region R;
  std::optional<Refusal> Why = addDirective(File, D, R);
  if (Parts.size() > 2 || Parts[0].empty() || Parts.back().size() < 2 ||
      Parts.back().back().isNot(tok::identifier))
    Why = {D.Loc, "expected 'declare mapper([name :] type variable)'"};
  if (Why)
    return (void)refuse(*Why);
  append_range(R.Data, R.Separate);
  File.Mappers.add(codeAt(D.Loc),
                   {Parts.size() == 2 ? spell(PP, Parts[0]) : "default",
                    {},
                    {},
                    wordOf(Parts.back().back()),
                    R.Data},
                   Parts.back().drop_back());
}

void Parser::require(const Directive &D) {
  SmallVector<Clause> Clauses;
  if (std::optional<Refusal> Why = splitClauses(PP, D.Clauses, Clauses))
    refuse(*Why);
  for (const Clause &Each : Clauses)
    if (Each.name() == "atomic_default_mem_order")
      File.OrdersAtomics = !findWord(Each.arguments(), "relaxed");
    else if (Each.name() == "unified_shared_memory")
      File.SharedHeap = File.UnifiesMemory = true;
    else if (Each.name() != "unified_address" &&
             Each.name() != "dynamic_allocators")
      refuse({Each.location(),
              ("'omp requires " + Each.name() + "' is not supported").str()});
}

Rewritten Parser::rewriteDeclaration(const Directive &D) {
  TokenList Pragma = takeDirective(In);
  if (!checkSize(PP, Pragma, "this pragma"))
    return Rewritten::Fragment;
  if (D.isDeclareTarget()) {
    declareTarget(D);
  } else if (D.is(OMPD_requires)) {
    require(D);
  } else if (D.is(OMPD_declare_mapper)) {
    declareMapper(D);
  } else if (D.is(OMPD_declare_reduction)) {
    append_range(Out, Pragma);
    declareReduction(D);
  } else {
    const bool Differs =
        selectsDevice(D) && !PP.getSourceManager().isInSystemHeader(D.Loc);
    File.HasDeviceVariants |= Differs;
    // To ask for this macro is to ask for a second compile, which defines it.
    if (Differs && PP.isMacroDefined("__GFX__"))
      Pragma = variantForDevice(*this, Pragma);
    append_range(Out, Pragma);
  }
  return Rewritten::Fragment;
}

} // namespace gfx::openmp
