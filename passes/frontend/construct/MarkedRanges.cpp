#include "passes/frontend/construct/MarkedRanges.h"

using namespace llvm;

namespace gfx {

void MarkedRanges::addPragma(TokenRange Pragma) {
  SourceLocation Loc =
      PP.getSourceManager().getExpansionLoc(Pragma.front().getLocation());
  std::string Text;
  for (const Token &Tok : Pragma.drop_front())
    Text += PP.getSpelling(Tok) + " ";

  StringRef Rest = Text;
  bool Marked = !Changes.empty() && Changes.back().Marked;
  bool Pushes = Rest.consume_front("( push , ");
  if (Pushes)
    Pushed.push_back({Loc, Marked});

  if ((Pushes || Rest.consume_front("( ")) &&
      is_contained({"target ( gfx ) ) ", "target ( none ) ) "}, Rest)) {
    Changes.push_back({Loc, Rest.contains("gfx")});
  } else if (Text != "( pop ) ") {
    fail(PP, Loc,
         "'#pragma offload_attribute' takes '([push,] target(gfx))', "
         "'([push,] target(none))' or '(pop)'");
  } else if (Pushed.empty()) {
    fail(PP, Loc, "this 'offload_attribute(pop)' has no matching push");
  } else {
    Changes.push_back({Loc, Pushed.back().Marked});
    Pushed.pop_back();
  }
}

void MarkedRanges::push(SourceLocation Loc, StringRef Directive) {
  Loc = PP.getSourceManager().getExpansionLoc(Loc);
  Pushed.push_back({Loc, !Changes.empty() && Changes.back().Marked, Directive});
  Changes.push_back({Loc, true});
}

void MarkedRanges::pop(SourceLocation Loc, StringRef Directive) {
  if (Pushed.empty()) {
    fail(PP, Loc, "this '" + Directive + "' ends nothing");
    return;
  }
  Changes.push_back(
      {PP.getSourceManager().getExpansionLoc(Loc), Pushed.back().Marked});
  Pushed.pop_back();
}

bool MarkedRanges::contains(SourceLocation Loc) const {
  if (Changes.empty() || Loc.isInvalid())
    return false;
  const clang::SourceManager &SM = PP.getSourceManager();
  auto Next = partition_point(Changes, [&](const State &Change) {
    return !SM.isBeforeInTranslationUnit(Loc, Change.Loc);
  });
  return Next != Changes.begin() && std::prev(Next)->Marked;
}

void MarkedRanges::checkBalance() const {
  for (const State &Push : Pushed)
    fail(PP, Push.Loc,
         Push.Directive.empty()
             ? "this 'offload_attribute(push)' has no matching pop"
             : "this '" + Push.Directive.str() + "' has no end");
}

} // namespace gfx
