// The state with which the clauses of one directive are read.
//
// Nothing is reported here, since what is an error in a target construct only
// keeps a host loop on the host.
#pragma once

#include "passes/frontend/openmp/Clauses.h"

namespace gfx::openmp {

class ClauseReader {
public:
  ClauseReader(const Unit &File, const Directive &D, Region &Result)
      : File(File), PP(File.PP), D(D), Result(Result) {}

  bool readAll();
  Refusal Why;

private:
  using enum llvm::omp::Clause;

  bool refuse(const llvm::Twine &Reason) {
    Why.Reason = Reason.str();
    return false;
  }
  bool unsupported(const llvm::Twine &What) {
    return refuse(What + " is not supported on 'omp " + D.Name + "'");
  }
  /// Notes that a host loop cannot have this clause.
  bool onlyInTarget();
  bool needsTeam() { return Result.NeedsTeam = onlyInTarget(); }
  CodeBuilder code() { return {PP, Scratch, Why.Loc}; }

  // In Clauses.cpp.
  bool readClause(const Clause &Whole);
  bool readSharing(llvm::omp::Clause Which, TokenRange Arguments);
  bool readOrder(llvm::omp::Clause Which, TokenRange Arguments);
  bool readNames(TokenRange List, llvm::function_ref<void(const Token &)> Add);
  bool readReduction(TokenRange Arguments);
  bool readPrivates(TokenRange List, bool Initialized, bool IsLast);
  bool readLastPrivates(TokenRange Arguments);
  bool readLinear(TokenRange Arguments);
  bool readIf(TokenRange Arguments);
  bool readCount(TokenRange Arguments, std::vector<TokenRange> &Counts);
  void keepOriginal(TokenRange Name);

  // In Maps.cpp.
  bool readData(llvm::omp::Clause Which, TokenRange Arguments);
  bool readOperand(TokenRange Tokens, Operand &Name);
  bool readIterators(TokenRange List, DataClause &Map);
  bool readModifier(const Clause &Modifier, DataClause &Map);
  bool readMap(TokenRange Arguments, GfxClauseKind Moves);
  bool addMap(TokenRange Item, DataClause Map);
  bool readDefaultMap(TokenRange Arguments);
  bool readAddresses(TokenRange List, bool ArePointers);

  const Unit &File;
  clang::Preprocessor &PP;
  const Directive &D;
  Region &Result;
  llvm::StringRef Current;
  TokenList Scratch;
};

} // namespace gfx::openmp
