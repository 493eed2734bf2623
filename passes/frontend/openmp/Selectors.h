// Decides the context selectors of 'metadirective' and 'declare variant'.
//
// A region is compiled once for every GPU, so on a device the kinds 'gpu' and
// 'nohost' hold, and no 'arch' or 'isa' does.
#pragma once

#include "passes/frontend/construct/Context.h"
#include "passes/frontend/openmp/Directive.h"

namespace gfx::openmp {

/// One of the directives that a metadirective may stand for.
struct Variant {
  /// What must hold when the program runs; nothing for the last variant.
  TokenRange Condition;
  /// Empty for no directive.
  TokenRange Words;
};

/// The variants of \p Meta that may apply, best first. \p Around has the leaves
/// of the constructs from the target inwards, and is empty on the host.
std::vector<Variant> chooseVariants(const Context &Shared,
                                    const Directive &Meta,
                                    llvm::ArrayRef<Kind> Around);

/// Whether a selector of \p D could tell a device from the host.
bool selectsDevice(const Directive &D);

/// The directive \p Pragma, a 'declare variant', with selectors that clang
/// decides on the host as they hold on a device.
TokenList variantForDevice(const Context &Shared, TokenRange Pragma);

} // namespace gfx::openmp
