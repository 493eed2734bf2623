// Intel's vector attribute goes, since a kernel inlines its callees and clang
// vectorises them there. Other attributes, and target("avx2"), pass through.
#include "passes/frontend/cilk/Attributes.h"

using namespace llvm;

namespace gfx {

constexpr size_t TargetLength = 4;

/// The annotation for the target that starts \p Tokens, if one does.
static StringRef annotationFor(TokenRange Tokens) {
  if (Tokens.size() < TargetLength ||
      !is_contained({"target", "__target__"}, wordOf(Tokens[0])) ||
      Tokens[1].isNot(tok::l_paren) || Tokens[3].isNot(tok::r_paren))
    return "";
  if (wordOf(Tokens[2]) == "gfx")
    return TargetAnnotation;
  return wordOf(Tokens[2]) == "gfx_kernel" ? KernelAnnotation : "";
}

/// The length of the attribute that starts \p Tokens, with its arguments.
static size_t attributeLength(TokenRange Tokens) {
  return Tokens.size() > 1 && Tokens[1].is(tok::l_paren)
             ? 1 + unitLength(Tokens.drop_front())
             : 1;
}

void writeAttribute(CodeBuilder Code, TokenRange Tokens, TokenList &Out) {
  const bool IsDeclspec = Tokens[0].isNot(tok::kw___attribute);
  // Unless __declspec is a keyword, clang knows none of its attributes.
  const bool Translates = Tokens[0].is(tok::identifier);
  const size_t Written = Tokens.size();
  TokenList Rest;
  SmallVector<StringRef> Annotations;
  SmallVector<TokenRange> Translated;
  for (int Depth = 0; !Tokens.empty();) {
    bool IsListed = Depth == (IsDeclspec ? 1 : 2);
    StringRef Word = IsListed ? wordOf(Tokens[0]) : "";
    size_t Length = attributeLength(Tokens);
    if (StringRef Annotation = annotationFor(Tokens); !Annotation.empty()) {
      Annotations.push_back(Annotation);
    } else if (Translates && is_contained({"align", "noinline"}, Word)) {
      Translated.push_back(Tokens.take_front(Length));
    } else if (!is_contained({"vector", "__vector__"}, Word)) {
      Length = 1;
      Depth += isOpening(Tokens[0]) - isClosing(Tokens[0]);
      if (!IsDeclspec || !IsListed || Tokens[0].isNot(tok::comma))
        Rest.push_back(Tokens[0]);
    }
    Tokens = Tokens.drop_front(Length);
  }

  bool IsEmptyDeclspec = Rest.size() == 3 && Written > 3;
  if (!IsEmptyDeclspec)
    append_range(Out, Rest);
  for (TokenRange Attribute : Translated)
    Code.bindText("name", wordOf(Attribute[0]) == "align" ? "__aligned__"
                                                          : "__noinline__")
        .bind("arguments", Attribute.drop_front())
        .write("__attribute__(($name $arguments))");
  // A kernel may be named by nothing but a string.
  if (is_contained(Annotations, KernelAnnotation))
    Code.write("__attribute__((__used__))");
  for (StringRef Annotation : Annotations)
    Code.bindText("text", quote(Annotation))
        .write("__attribute__((annotate($text)))");
}

} // namespace gfx
