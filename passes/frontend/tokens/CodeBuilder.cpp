// Generated text lives in a buffer that counts as a system header, so it draws
// no warning under any flag. Each of its lines claims to be the user's line,
// for the sake of errors and debug information.
#include "passes/frontend/tokens/CodeBuilder.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace gfx {

CodeBuilder CodeBuilder::at(SourceLocation NewLoc) const {
  CodeBuilder Copy = *this;
  Copy.Loc = NewLoc;
  return Copy;
}

CodeBuilder &CodeBuilder::bind(StringRef Name, TokenRange Tokens) {
  BoundText.erase(Name);
  BoundTokens[Name] = Tokens;
  return *this;
}

CodeBuilder &CodeBuilder::bind(StringRef Name, TokenRange Tokens,
                               StringRef Default) {
  return Tokens.empty() ? bindText(Name, Default) : bind(Name, Tokens);
}

CodeBuilder &CodeBuilder::bindText(StringRef Name, const Twine &Text) {
  BoundText[Name] = Text.str();
  return *this;
}

CodeBuilder &CodeBuilder::bindNumber(StringRef Name, long Value) {
  return bindText(Name, Twine(Value));
}

CodeBuilder &CodeBuilder::bindPosition() {
  PresumedLoc Where = PP.getSourceManager().getPresumedLoc(Loc);
  SmallString<256> File(Where.getFilename());
  Preprocessor::processPathForFileMacro(File, PP.getLangOpts(),
                                        PP.getTargetInfo());
  return bindText("position", quote(File) + ", " + Twine(Where.getLine()) +
                                  ", " + Twine(Where.getColumn()));
}

std::string CodeBuilder::greatestReal(StringRef Type) const {
  if (!PP.getLangOpts().NoHonorInfs)
    return "__builtin_inf()";
  return ("(sizeof(" + Type + ") == 2 ? 65504.0 : sizeof(" + Type +
          ") == 4 ? 0x1.fffffep127 : 0x1.fffffffffffffp1023)")
      .str();
}

std::string CodeBuilder::substituteText(StringRef Template) const {
  std::string Text;
  while (Template.contains('$')) {
    auto [Before, After] = Template.split('$');
    StringRef Name = After.take_while([](char C) { return isLetter(C); });
    auto Found = BoundText.find(Name);
    Text += Before;
    Text += Found != BoundText.end() ? Found->second : ("$" + Name).str();
    Template = After.drop_front(Name.size());
  }
  return Text + Template.str();
}

FileID CodeBuilder::createBuffer(StringRef Text) const {
  SourceManager &SM = PP.getSourceManager();
  FileID File =
      SM.createFileID(MemoryBuffer::getMemBufferCopy(Text, GeneratedBuffer),
                      SrcMgr::C_System, 0, 0, SM.getExpansionLoc(Loc));
  PresumedLoc Where = SM.getPresumedLoc(Loc);
  int Name = SM.getLineTableFilenameID(Where.getFilename());
  // Like #line, a note gives the number of the line after its own.
  for (size_t I = 0; I < Text.size(); ++I)
    if (I == 0 || Text[I - 1] == '\n')
      SM.AddLineNote(SM.getComposedLoc(File, I), Where.getLine() + 1, Name,
                     /*IsFileEntry=*/false, /*IsFileExit=*/false,
                     SrcMgr::C_System);
  return File;
}

void CodeBuilder::append(Token Raw) {
  if (Raw.is(tok::raw_identifier)) {
    StringRef Word = Raw.getRawIdentifier();
    if (Word.consume_front("$") && BoundTokens.contains(Word)) {
      append_range(Out, BoundTokens.at(Word));
      return;
    }
    PP.LookUpIdentifierInfo(Raw);
  }
  Out.push_back(Raw);
}

void CodeBuilder::write(StringRef Template) {
  SourceManager &SM = PP.getSourceManager();
  FileID File = createBuffer(substituteText(Template));
  LangOptions Options;
  Options.DollarIdents = true;
  Options.ObjC = true; // Makes '@' a token.
  Lexer Raw(File, SM.getBufferOrFake(File), SM, Options);

  Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(tok::eof);
       Raw.LexFromRawLexer(Tok)) {
    if (Tok.is(tok::at)) {
      Raw.LexFromRawLexer(Tok);
      std::string Name = ("__gfx_" + Tok.getRawIdentifier()).str();
      Tok.setKind(tok::identifier);
      Tok.setIdentifierInfo(PP.getIdentifierInfo(Name));
    }
    append(Tok);
  }
}

TokenRange CodeBuilder::tokens(StringRef Template) {
  const size_t Start = Out.size();
  write(Template);
  TokenRange Made =
      TokenRange(Out).drop_front(Start).copy(PP.getPreprocessorAllocator());
  Out.resize(Start);
  return Made;
}

void CodeBuilder::require(StringRef Condition, const Twine &Message) {
  // A constant that an earlier error has spoilt is 0, so no second one follows.
  write(("{ enum { @wrong = !(" + Condition + ") }; _Static_assert(").str());
  size_t Start = Out.size();
  write("!@wrong");
  for (Token &Tok : drop_begin(Out, Start))
    Tok.setLocation(Loc);
  bindText("message", quote(Message.str())).write(", $message); }");
}

} // namespace gfx
