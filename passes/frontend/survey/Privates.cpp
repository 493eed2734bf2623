// A private whose parts are only read needs no copy, and one that is assigned
// before each use carries nothing from one iteration to the next.
//
// So a loop that reads only members or elements of a firstprivate reads the
// original, and must not change that through a pointer.
#include "passes/frontend/survey/Privates.h"
#include "passes/frontend/construct/Variables.h"
#include "passes/frontend/survey/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace gfx {

/// Whether \p S is the user's own mention of \p Variable.
static bool isUse(const Stmt *S, const VarDecl &Variable) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  if (!Name || Name->getDecl() != &Variable ||
      Name->isNonOdrUse() == NOUR_Unevaluated)
    return false;
  const SourceManager &SM = Variable.getASTContext().getSourceManager();
  return SM.getBufferName(SM.getSpellingLoc(Name->getLocation())) !=
         GeneratedBuffer;
}

static bool mentions(const Stmt *Root, const VarDecl &Variable) {
  bool Found = false;
  walk(Root, [&](const Stmt *S) { return !(Found |= isUse(S, Variable)); });
  return Found;
}

/// Whether a value of \p Type can lead to no other memory.
static bool isSelfContained(QualType Type) {
  const auto *Record = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!Record)
    return Type->getBaseElementTypeUnsafe()->isArithmeticType() ||
           Type->isEnumeralType();
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return (!Class || (Class->hasDefinition() && Class->getNumBases() == 0 &&
                     Class->isTriviallyCopyable())) &&
         all_of(Record->fields(), [](const FieldDecl *Field) {
           return isSelfContained(Field->getType());
         });
}

static bool hasMutable(QualType Type) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && Class->hasMutableFields();
}

/// One that is not const must have a twin that is, as a vector's has and a
/// map's has not.
bool isAccessor(const CXXOperatorCallExpr &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  if (!Method || !is_contained({OO_Subscript, OO_Arrow}, Call.getOperator()) ||
      hasMutable(Call.getArg(0)->getType()))
    return false;
  return any_of(Method->getParent()->lookup(Method->getDeclName()),
                [](const NamedDecl *Twin) {
                  const auto *Overload =
                      dyn_cast_or_null<CXXMethodDecl>(Twin->getAsFunction());
                  return Overload && Overload->isConst();
                });
}

/// What \p S loads, or lets others see only as a constant; or null.
static const Expr *readBy(const Stmt *S) {
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S))
    return Call->isPRValue() && isAccessor(*Call) ? Call : nullptr;
  const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
  if (!Cast)
    return nullptr;
  const Expr *Read = Cast->IgnoreParenImpCasts();
  QualType Seen = Cast->isGLValue() ? Cast->getType() : QualType();
  if (Read->getType()->isArrayType() && Cast->getType()->isPointerType())
    Seen = Cast->getType()->getPointeeType();
  bool IsConstant =
      !Seen.isNull() && Seen.isConstQualified() && !hasMutable(Read->getType());
  return IsConstant || Cast->getCastKind() == CK_LValueToRValue ? Read
                                                                : nullptr;
}

/// Notes the objects that \p Read may be, or be a part of.
static void noteRead(const Expr *Read, bool OfPart,
                     DenseMap<const Stmt *, bool> &Reads) {
  Read = Read->IgnoreParenImpCasts();
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(Read);
  if (const auto *Member = dyn_cast<MemberExpr>(Read)) {
    noteRead(Member->getBase(), true, Reads);
  } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Read)) {
    noteRead(Element->getBase(), true, Reads);
  } else if (Call && isAccessor(*Call)) {
    noteRead(Call->getArg(0), true, Reads);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Read)) {
    noteRead(Choice->getTrueExpr(), OfPart, Reads);
    noteRead(Choice->getFalseExpr(), OfPart, Reads);
  } else {
    Reads.try_emplace(Read, OfPart);
  }
}

/// The right side, if the statement \p S assigns to all of \p Variable.
static const Expr *valueGiven(const Stmt *S, const VarDecl &Variable) {
  if (const auto *Full = dyn_cast<FullExpr>(S))
    S = Full->getSubExpr();
  if (const auto *Plain = dyn_cast<BinaryOperator>(S);
      Plain && Plain->getOpcode() == BO_Assign &&
      isUse(Plain->getLHS(), Variable))
    return Plain->getRHS();
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
  return Call && Call->getOperator() == OO_Equal &&
                 isUse(Call->getArg(0), Variable)
             ? Call->getArg(1)
             : nullptr;
}

/// Whether \p S may use \p Variable before it has been assigned. \p IsSet says
/// whether it surely has, before the statement and then after it.
static bool mayUseUnset(const Stmt *S, const VarDecl &Variable, bool &IsSet) {
  if (const Expr *Value = valueGiven(S, Variable))
    return !std::exchange(IsSet, true) && mentions(Value, Variable);
  if (isa<Expr, DeclStmt, CapturedStmt>(S))
    return !IsSet && mentions(S, Variable);
  const bool WasSet = IsSet;
  const auto *Loop = dyn_cast<ForStmt>(S);
  for (const Stmt *Part : S->children()) {
    if (!Part)
      continue;
    if (isa<SwitchCase, LabelStmt>(Part))
      IsSet = WasSet && isa<SwitchCase>(Part);
    bool AlwaysRuns = isa<CompoundStmt>(S) || (Loop && Part == Loop->getInit());
    bool Forgotten = IsSet;
    if (mayUseUnset(Part, Variable, AlwaysRuns ? IsSet : Forgotten))
      return true;
  }
  return false;
}

std::optional<PrivateUse> surveyPrivate(const VarDecl &Variable,
                                        const Stmt *Region) {
  QualType Type = Variable.getType().getNonReferenceType();
  const auto *Alias = Type->getAs<TypedefType>();
  if (!Alias || Alias->getDecl()->getName() != PrivateType)
    return std::nullopt;

  // Any other class may own what its pointers lead to, so that whoever reads
  // one of those can change it.
  const bool IsPlain = !Type->isDependentType() &&
                       Type.isTriviallyCopyableType(Variable.getASTContext());
  // For each mention that is only read, whether that is of a part.
  DenseMap<const Stmt *, bool> Reads;
  bool Changes = false, UsesWhole = false;
  walk(Region, [&](const Stmt *S) {
    if (const Expr *Read = readBy(S);
        Read && (IsPlain || isSelfContained(Read->getType())))
      noteRead(Read, false, Reads);
    if (isUse(S, Variable)) {
      Changes |= !Reads.contains(S);
      UsesWhole |= !Reads.lookup(S);
    }
    return true;
  });
  if (IsPlain && Type.isConstQualified() && !hasMutable(Type))
    Changes = false;
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  bool IsSet = false;
  return PrivateUse{Changes || UsesWhole,
                    Changes && mayUseUnset(Region, Variable, IsSet), IsPlain,
                    Class && Class->hasDefinition() &&
                        !Class->hasTrivialDefaultConstructor()};
}

} // namespace gfx
