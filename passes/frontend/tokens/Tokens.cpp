// Finds brackets and separators in tokens, and turns tokens back into text.
#include "passes/frontend/tokens/Tokens.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace clang;
using namespace llvm;

namespace gfx {

StringRef wordOf(const Token &Tok) {
  if (Tok.isAnnotation() || !Tok.getIdentifierInfo())
    return "";
  return Tok.getIdentifierInfo()->getName();
}

const Token *findWord(TokenRange Body, StringRef Word) {
  const Token *Found =
      find_if(Body, [&](const Token &Tok) { return wordOf(Tok) == Word; });
  return Found == Body.end() ? nullptr : Found;
}

bool isOpening(const Token &Tok) {
  return Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
}

bool isClosing(const Token &Tok) {
  return Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
}

size_t unitLength(TokenRange Tokens) {
  int Depth = 0;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    Depth += isOpening(Tokens[I]) - isClosing(Tokens[I]);
    if (Depth <= 0)
      return I + 1;
  }
  return 0;
}

SmallVector<TokenRange> split(TokenRange Tokens, tok::TokenKind Separator) {
  SmallVector<TokenRange> Parts;
  size_t Start = 0;
  int Depth = 0;
  unsigned OpenConditionals = 0;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    const Token &Tok = Tokens[I];
    Depth += isOpening(Tok) - isClosing(Tok);
    if (Depth != 0)
      continue;
    if (Tok.is(tok::question)) {
      ++OpenConditionals;
    } else if (Tok.is(tok::colon) && OpenConditionals) {
      --OpenConditionals;
    } else if (Tok.is(Separator)) {
      Parts.push_back(Tokens.slice(Start, I - Start));
      Start = I + 1;
    }
  }
  Parts.push_back(Tokens.drop_front(Start));
  return Parts;
}

TokenRange stripParentheses(TokenRange Tokens) {
  while (!Tokens.empty() && Tokens.front().is(tok::l_paren) &&
         unitLength(Tokens) == Tokens.size())
    Tokens = Tokens.drop_front().drop_back();
  return Tokens;
}

TokenRange substitute(Preprocessor &PP, TokenRange Tokens, StringRef Name,
                      TokenRange With) {
  TokenList Result;
  for (const Token &Tok : Tokens)
    if (wordOf(Tok) != Name ||
        (!Result.empty() &&
         Result.back().isOneOf(tok::period, tok::arrow, tok::coloncolon)))
      Result.push_back(Tok);
    else
      append_range(Result, With);
  return TokenRange(Result).copy(PP.getPreprocessorAllocator());
}

std::string spell(const Preprocessor &PP, TokenRange Tokens) {
  std::string Text;
  for (const Token &Tok : Tokens)
    if (!Tok.isAnnotation())
      Text += PP.getSpelling(Tok);
  return Text;
}

std::string quote(StringRef Text) {
  std::string Literal;
  raw_string_ostream OS(Literal);
  OS << '"';
  // A static assertion takes no numeric escapes.
  const bool IsText = json::isUTF8(Text);
  for (const char &C : Text)
    if (IsText && !llvm::isASCII(C))
      OS << C;
    else
      OS.write_escaped(StringRef(&C, 1));
  OS << '"';
  return Literal;
}

bool fail(Preprocessor &PP, SourceLocation Loc, const Twine &Message) {
  DiagnosticsEngine &Diags = PP.getDiagnostics();
  Diags.Report(Loc, Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message.str();
  return false;
}

void warn(Preprocessor &PP, SourceLocation Loc, const Twine &Message) {
  PP.getDiagnostics().Report(Loc, diag::warn_fe_backend_plugin)
      << Message.str();
}

bool failFatally(Preprocessor &PP, SourceLocation Loc, const Twine &Message) {
  DiagnosticsEngine &Diags = PP.getDiagnostics();
  Diags.Report(Loc, Diags.getCustomDiagID(DiagnosticsEngine::Fatal, "%0"))
      << Message.str();
  // hasFatalErrorOccurred is true only from the next error, which is not shown.
  return fail(PP, Loc, Message);
}

bool checkSize(Preprocessor &PP, TokenRange Tokens, StringRef What) {
  constexpr unsigned MaxTokens = 4096;
  constexpr int MaxDepth = 256;
  if (Tokens.size() > MaxTokens)
    return failFatally(PP, Tokens.front().getLocation(),
                       What + " has more than " + Twine(MaxTokens) + " tokens");
  int Depth = 0;
  for (const Token &Tok : Tokens) {
    Depth += isOpening(Tok) - isClosing(Tok);
    if (Depth > MaxDepth)
      return failFatally(PP, Tok.getLocation(),
                         What + " nests brackets more than " + Twine(MaxDepth) +
                             " deep");
  }
  return true;
}

} // namespace gfx
