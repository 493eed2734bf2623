// The two compilers share no source locations, so they go by file and line.
#include "passes/frontend/construct/Findings.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gfx {

std::string describe(const SourceManager &SM, SourceLocation Loc) {
  PresumedLoc Where = SM.getPresumedLoc(SM.getFileLoc(Loc));
  if (Where.isInvalid())
    return "";
  return (Twine(Where.getFilename()) + ":" + Twine(Where.getLine()) + ":" +
          Twine(Where.getColumn()))
      .str();
}

void Findings::object(Against Which, const SourceManager &SM,
                      const std::optional<Refusal> &Why) {
  if (Why)
    Objections.insert({Which, {Why->Reason, describe(SM, Why->Loc)}});
}

std::optional<Refusal> Findings::refusal(const Preprocessor &PP,
                                         TokenRange Body,
                                         SourceLocation Directive,
                                         Against Which) const {
  const auto Found = Objections.find(Which);
  if (Found == Objections.end())
    return std::nullopt;
  const Token *Cause = find_if(Body, [&](const Token &Tok) {
    return describe(PP.getSourceManager(), Tok.getLocation()) ==
           Found->second.Where;
  });
  return Refusal{Cause == Body.end() ? Directive : Cause->getLocation(),
                 Found->second.Reason};
}

/// Finds the scalars that a target changes, though no clause has them come
/// back.
static void findLent(const Preprocessor &PP, Construct &C,
                     const Findings &Found) {
  std::map<std::string, const Token *> Candidates;
  for (const DataClause &Map : C.Data)
    if (const Operand &Name = Map.Operands.front();
        !Name.isSection() && Name.Base.size() == 1)
      Candidates[spell(PP, Name.Base)] = Name.Base.data();
  for (const DataClause &Map : C.Data)
    if (Map.copiesBack())
      Candidates.erase(spell(PP, Map.Operands.front().Base));
  for (const auto &[Name, Use] : Candidates)
    if (auto Known = Found.Outer.find(Name);
        Known != Found.Outer.end() &&
        Known->second.Kind != Category::Aggregate && Known->second.IsDirect &&
        Known->second.MayChange && !Known->second.IsConstant &&
        !Found.OnDevice.contains(Name))
      C.Lent.push_back(*Use);
}

void applyFindings(CodeBuilder Code, Construct &C, const Findings &Found,
                   TokenRange Body) {
  for (const std::string &Name : Found.OnDevice)
    if (const Token *Use = findWord(Body, Name))
      C.Mapped.emplace_back(*Use);
  findLent(Code.preprocessor(), C, Found);
  if (Found.StaysInThis && none_of(C.Data, [](const DataClause &Map) {
        return Map.Operands[0].isThis() || Map.Kind != GFX_CLAUSE_INOUT;
      }))
    C.Data.push_back(
        {GFX_CLAUSE_INOUT, GFX_CLAUSE_MAPPED, {{Code.tokens("this"), {}, {}}}});
}

std::string regionKey(const Preprocessor &PP, StringRef Prefix,
                      SourceLocation Loc, TokenRange Body) {
  // One macro may expand to several regions.
  const SourceManager &SM = PP.getSourceManager();
  std::string Words;
  for (const Token &Tok : Body)
    if (wordOf(Tok) != ThreadNumber && wordOf(Tok) != FirstThread)
      Words += wordOf(Tok).str() + " ";
  // A static assertion takes only UTF-8, which a path need not be.
  return (Prefix + toHex(describe(SM, SM.getExpansionLoc(Loc))) + " " +
          Twine(size_t(hash_value(Words))))
      .str();
}

void markRegion(CodeBuilder Code, StringRef Key) {
  Code.bindText("key", quote(Key)).write("_Static_assert(1, $key);");
}

} // namespace gfx
