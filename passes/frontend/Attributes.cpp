//===- Attributes.cpp - Lower the target attribute ------------------------===//
//
// Other attributes, and target("avx2"), pass through untouched.
//
//===----------------------------------------------------------------------===//

#include "passes/frontend/Attributes.h"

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

void writeAttribute(CodeBuilder Code, TokenRange Tokens, TokenList &Out) {
  TokenList Rest;
  SmallVector<StringRef> Annotations;
  while (!Tokens.empty()) {
    StringRef Annotation = annotationFor(Tokens);
    if (Annotation.empty())
      Rest.push_back(Tokens.front());
    else
      Annotations.push_back(Annotation);
    Tokens = Tokens.drop_front(Annotation.empty() ? 1 : TargetLength);
  }

  bool IsEmptyDeclspec = !Annotations.empty() && Rest.size() == 3;
  if (!IsEmptyDeclspec)
    append_range(Out, Rest);
  // A kernel may be named by nothing but a string.
  if (is_contained(Annotations, KernelAnnotation))
    Code.write("__attribute__((__used__))");
  for (StringRef Annotation : Annotations)
    Code.bindText("text", quote(Annotation))
        .write("__attribute__((annotate($text)))");
}

} // namespace gfx
