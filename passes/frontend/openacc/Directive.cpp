// LLVM's tables for OpenACC differ between its versions, and describe 3.x.
#include "passes/frontend/openacc/Directive.h"

using namespace clang;
using namespace llvm;

namespace gfx::openacc {
namespace {

struct Entry {
  llvm::StringLiteral Name;
  Kind What;
  llvm::StringLiteral Clauses;
};

#define GFX_DATA "copy copyin copyout create no_create present deviceptr attach"
#define GFX_COMPUTE "async wait if self default device_type " GFX_DATA
#define GFX_SIZES "num_gangs num_workers vector_length"
#define GFX_LOOP                                                               \
  "collapse gang worker vector seq auto independent tile private reduction"

constexpr Entry Table[] = {
    {"parallel", Kind::Parallel,
     GFX_COMPUTE " " GFX_SIZES " reduction private firstprivate"},
    {"serial", Kind::Serial, GFX_COMPUTE " reduction private firstprivate"},
    {"kernels", Kind::Kernels, GFX_COMPUTE " " GFX_SIZES},
    {"loop", Kind::Loop, GFX_LOOP " device_type"},
    {"atomic", Kind::Atomic, "read write update capture"},
    {"cache", Kind::Cache, "-"},
    {"data", Kind::Data, "if default " GFX_DATA},
    {"enter data", Kind::EnterData, "if async wait copyin create attach"},
    {"exit data", Kind::ExitData,
     "if async wait copyout delete detach finalize"},
    {"host_data", Kind::HostData, "use_device if if_present"},
    {"update", Kind::Update,
     "async wait device_type if if_present self host device"},
    {"wait", Kind::Wait, "async"},
    {"init", Kind::Init, "device_type device_num"},
    {"shutdown", Kind::Shutdown, "device_type device_num"},
    {"set", Kind::Set, "default_async device_type device_num"},
    {"routine", Kind::Routine, "gang worker vector seq device_type nohost"},
    {"declare", Kind::Declare,
     "copy copyin copyout create present deviceptr device_resident link"}};

bool isEnd(const Token &Tok) {
  return wordOf(Tok) == PragmaEnd || Tok.is(tok::eof);
}

} // namespace

bool isLoopClause(StringRef Name) { return isOneOf(Name, GFX_LOOP); }

bool startsWithDirective(TokenRange Tokens) {
  return Tokens.size() > 1 && wordOf(Tokens[0]) == PragmaBegin &&
         wordOf(Tokens[1]) == OpenACCPragma;
}

bool atDirective(TokenStream &In) {
  return wordOf(In.peek()) == PragmaBegin &&
         wordOf(In.peek(1)) == OpenACCPragma;
}

TokenList takeDirective(TokenStream &In) {
  TokenList Tokens;
  do
    Tokens.push_back(In.take());
  while (!isEnd(Tokens.back()));
  return Tokens;
}

Directive::Directive(Preprocessor &PP, TokenRange Pragma)
    : Loc(Pragma.front().getLocation()),
      Whole(Pragma.take_front(Pragma.take_until(isEnd).size() + 1)
                .copy(PP.getPreprocessorAllocator())) {
  TokenRange Rest = Whole.drop_front(2).take_until(isEnd);
  auto TakeWord = [&] {
    Name += (Name.empty() ? "" : " ") + spell(PP, Rest.front());
    Rest = Rest.drop_front();
  };
  if (Rest.empty()) {
    Fault = {Loc, "expected a directive after 'acc'"};
    return;
  }
  TakeWord();
  if (isOneOf(Name, "enter exit") && !Rest.empty())
    TakeWord();
  for (const Entry &Known : Table)
    if (Known.Name == Name)
      What = Known.What;
  HasLoop = isCompute() && !Rest.empty() && wordOf(Rest.front()) == "loop";
  if (HasLoop)
    TakeWord();
  if (is(Kind::Cache, Kind::Wait, Kind::Routine) && !Rest.empty() &&
      Rest.front().is(tok::l_paren)) {
    Arguments = takeArguments(Rest);
    if (Arguments.empty() || Arguments.end()->isNot(tok::r_paren)) {
      Fault = {Loc, "expected a list and its ')' after " + quoted()};
      return;
    }
  }
  Fault = is(Kind::Unknown)
              ? Refusal{Loc, quoted() + " is no directive of OpenACC 2.7"}
              : splitClauses(PP, Rest, Clauses);
}

bool Directive::allows(StringRef Clause) const {
  return (HasLoop && isLoopClause(Clause)) ||
         any_of(Table, [&](const Entry &Known) {
           return Known.What == What && isOneOf(Clause, Known.Clauses);
         });
}

} // namespace gfx::openacc
