// Reports what the body of a parallel loop may not do, such as jump out of it.
//
// This needs scopes and resolved names, so it runs on the AST, not on tokens.
#pragma once

namespace clang {
class ASTContext;
class Stmt;
} // namespace clang

namespace gfx {

/// Whether \p S is the loop that a construct has become.
bool isParallelLoop(const clang::Stmt *S);

/// Reports jumps across the body of a cilk_for, and changes to its variable.
void checkLoopBodies(clang::ASTContext &Context);

} // namespace gfx
