#include "passes/support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/GlobalValue.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gfx {
namespace {

decltype(&gfxFrontendReport) FrontendReport = nullptr;
decltype(&gfxFrontendSpelling) FrontendSpelling = nullptr;

/// LLVM's own diagnostics can only point at debug locations.
class PlacedDiagnostic : public DiagnosticInfo {
  const Place &Where;
  const std::string &Message;

  static int kind() {
    static const int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }

public:
  PlacedDiagnostic(DiagnosticSeverity Level, const Place &Where,
                   const std::string &Message)
      : DiagnosticInfo(kind(), Level), Where(Where), Message(Message) {}

  void print(DiagnosticPrinter &Out) const override {
    if (Where.Line)
      Out << Where.File << ":" << Where.Line << ":" << Where.Column << ": ";
    Out << Message;
  }
};

std::string pathOf(const DILocation &Loc) {
  const DICompileUnit *Unit = Loc.getScope()->getSubprogram()->getUnit();
  if (sys::path::is_absolute(Loc.getFilename()) ||
      Loc.getDirectory() == Unit->getDirectory())
    return Loc.getFilename().str();
  return (Loc.getDirectory() + "/" + Loc.getFilename()).str();
}

constexpr StringLiteral OurPrefix = "__gfx_";

/// Whether clang gives \p Name to addresses or temporaries. LLVM adds digits.
bool isClangsName(StringRef Name) {
  return Name.starts_with("add.ptr") || Name.starts_with("incdec.ptr") ||
         Name.starts_with("ref.tmp") || Name.starts_with("agg.tmp") ||
         Name.starts_with("arrayidx") || Name.starts_with("arraydecay");
}

/// Our front end ends a variable's name with what it stands for: the control
/// variable of a cilk_for, or an expression in hexadecimal.
std::string decodeOurName(StringRef Name) {
  Name = Name.split('.').first.rtrim("0123456789");
  if (Name.consume_front("first_"))
    return Name.drop_back().str();
  std::string Text;
  if (Name.starts_with("once") &&
      tryGetFromHex(Name.split('_').second.rtrim('_'), Text) && !Text.empty())
    return Text;
  return Name == "result" ? "__sec_reduce" : "a temporary";
}

/// LLVM makes "x7" of a function's second "x". Where \p V is used, the source
/// tells whether the digits are the user's.
std::string withoutNumbering(StringRef Name, const Value &V) {
  if (Name.empty() || !isDigit(Name.back()) || !isa<Instruction>(V))
    return Name.str();
  SmallVector<const Value *> Mentions{&V};
  if (isa<AllocaInst>(V))
    append_range(Mentions, V.users());
  for (const Value *Mention : Mentions) {
    if (isa<CallBase>(Mention))
      continue;
    std::string Text = spellingAt(cast<Instruction>(Mention)->getDebugLoc());
    StringRef Word = StringRef(Text).substr(Text.find_last_of(".>") + 1);
    if (!Word.empty() && Name.starts_with(Word) &&
        all_of(Name.substr(Word.size()), isDigit))
      return Word.str();
  }
  return Name.str();
}

} // namespace

bool isInSystemHeader(const DILocation *Loc) {
  std::string Path = Loc ? pathOf(*Loc) : "";
  return StringRef(Path).starts_with("/usr/include/") ||
         StringRef(Path).contains("/include/c++/") ||
         StringRef(Path).contains("/gfx/stdpar/");
}

std::string spellingAt(const DILocation *Loc) {
  if (!FrontendSpelling || !Loc)
    return "";
  const char *Begin = nullptr;
  unsigned Length = FrontendSpelling(pathOf(*Loc).c_str(), Loc->getLine(),
                                     Loc->getColumn(), &Begin);
  return StringRef(Begin, Length).str();
}

std::string encodeName(StringRef Text) {
  return (OurPrefix + "once_" + toHex(Text) + "_").str();
}

std::string quoted(const Value *V) {
  std::string Name = sourceName(*V);
  return V->hasName() ? "'" + Name + "'" : Name;
}

Place Place::of(const DILocation *Loc) {
  if (!Loc)
    return {};
  while (Loc->getInlinedAt() && (!Loc->getLine() || isInSystemHeader(Loc)))
    Loc = Loc->getInlinedAt();
  return {pathOf(*Loc), Loc->getLine(), Loc->getColumn()};
}

void useFrontend(decltype(&gfxFrontendReport) Report,
                 decltype(&gfxFrontendSpelling) Spelling) {
  FrontendReport = Report;
  FrontendSpelling = Spelling;
}

void report(LLVMContext &Context, Severity Level, const Place &Where,
            const Twine &Message) {
  std::string Text = Message.str();
  if (FrontendReport && FrontendReport(Level, Where.File.c_str(), Where.Line,
                                       Where.Column, Text.c_str()))
    return;
  DiagnosticSeverity Mapped = Level == Severity::Error     ? DS_Error
                              : Level == Severity::Warning ? DS_Warning
                                                           : DS_Note;
  Context.diagnose(PlacedDiagnostic(Mapped, Where, Text));
}

void warn(LLVMContext &Context, const Place &Loop, const Twine &Verdict,
          const Problem &Why) {
  report(Context, Severity::Warning, Loop, Verdict + ": " + Why.Reason);
  if (Why.Cause.Line && !Why.Note.empty())
    report(Context, Severity::Note, Why.Cause, Why.Note);
}

std::string sourceName(const Value &V) {
  StringRef Name = V.getName();
  if (const auto *Step = dyn_cast<GEPOperator>(&V);
      Step && (Name.empty() || isClangsName(Name)))
    return sourceName(*Step->getPointerOperand());
  if (Name.empty())
    return "a variable";
  if (!isa<GlobalValue>(V) && Name.consume_front(OurPrefix))
    return decodeOurName(Name);
  if (!isa<GlobalValue>(V) && isClangsName(Name))
    return "a temporary";
  // Where a method that has been inlined or outlined keeps its object.
  if (!isa<GlobalValue>(V) && Name.split('.').first == "this1")
    return "this";
  if (!isa<GlobalValue>(V))
    return withoutNumbering(Name.split('.').first, V);
  // C names a static local "function.variable".
  if (isa<GlobalVariable>(V) && Name.contains('.') && !Name.starts_with("_Z"))
    return Name.split('.').second.split('.').first.str();
  return demangle(Name);
}

bool isUsersName(const Value &V) {
  return V.hasName() && !V.getName().starts_with(OurPrefix) &&
         !isClangsName(V.getName());
}

} // namespace gfx
