// Sets of host addresses.
#include "runtime/support/Span.h"

namespace gfx {

void SpanSet::add(Span S) {
  if (isEmpty(S))
    return;
  auto First = std::ranges::lower_bound(Spans, S.Begin, {}, &Span::End);
  auto Last = std::ranges::upper_bound(Spans, S.End, {}, &Span::Begin);
  if (First == Last) {
    Spans.insert(First, S);
    return;
  }
  *First = hull(S, {First->Begin, std::prev(Last)->End});
  Spans.erase(std::next(First), Last);
}

void SpanSet::remove(Span S) {
  if (isEmpty(S))
    return;
  auto First = std::ranges::upper_bound(Spans, S.Begin, {}, &Span::End);
  auto Last = std::ranges::lower_bound(Spans, S.End, {}, &Span::Begin);
  if (First == Last)
    return;
  Span Before = {First->Begin, S.Begin};
  Span After = {S.End, std::prev(Last)->End};
  Spans.erase(First, Last);
  add(Before);
  add(After);
}

Span SpanSet::firstIn(Span Window) const {
  auto Next = std::ranges::upper_bound(Spans, Window.Begin, {}, &Span::End);
  return Next == Spans.end() ? Span{} : intersect(*Next, Window);
}

Span SpanSet::firstGapIn(Span Window) const {
  Span Present = firstIn(Window);
  if (!isEmpty(Present) && Present.Begin == Window.Begin) {
    Window.Begin = Present.End;
    Present = firstIn(Window);
  }
  return isEmpty(Present) ? Window : Span{Window.Begin, Present.Begin};
}

} // namespace gfx
