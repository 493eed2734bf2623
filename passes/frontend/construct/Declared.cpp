#include "passes/frontend/construct/Declared.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfx {

void DeclaredSet::add(CodeBuilder Code, Declared New, TokenRange Type) {
  New.Type = (Twine(New.Variable.empty() ? "__gfx_reduced" : "__gfx_mapped") +
              Twine(All.size()))
                 .str();
  Code.bind("type", Type)
      .bindText("name", New.Type)
      .write("typedef __typeof__($type) $name;");
  All.push_back(std::move(New));
}

SmallVector<const Declared *>
DeclaredSet::find(StringRef Identifier,
                  function_ref<bool(StringRef)> IsVisible) const {
  SmallVector<const Declared *> Found;
  const Declared *Latest = nullptr;
  for (const Declared &Each : reverse(All)) {
    if (Each.Identifier != Identifier)
      continue;
    Latest = Latest ? Latest : &Each;
    if (IsVisible(Each.Type))
      Found.push_back(&Each);
  }
  // What applies without being named must be known to be in scope.
  const bool IsNamed =
      Latest && Identifier != "default" &&
      (isAlpha(Identifier.front()) || Identifier.front() == '_') &&
      Identifier != "min" && Identifier != "max";
  if (Found.empty() && IsNamed)
    Found.push_back(Latest);
  return Found;
}

std::string isTypeOf(const CodeBuilder &Code, StringRef Type,
                     const Declared &Candidate) {
  return (Twine(Code.isCXX() ? "__is_same(__remove_cv(" + Type.str() + ")"
                             : "__builtin_types_compatible_p(" + Type.str()) +
          ", " + Candidate.Type + ")")
      .str();
}

} // namespace gfx
