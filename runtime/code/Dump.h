// Writes the files of GFX_DUMP for one variant of a kernel.
#pragma once

#include "runtime/code/Image.h"
#include "runtime/support/Options.h"

namespace gfx {

/// Does nothing without GFX_DUMP. A file that cannot be written is a warning.
class Dump {
public:
  /// Writes the IR and the command at once, in case the compile fails. The
  /// first of JitOptions is the target. Origin, if any, goes into the name.
  Dump(const Options &Settings, const Image &Source,
       std::span<const std::string> JitOptions, const std::string &Origin = "");

  /// What the command makes: SPIR-V, PTX or an object file.
  void addCode(Bytes Code) const { write(CodeSuffix, Code); }
  void addBinary(Bytes Native) const { write(".bin", Native); }

private:
  void write(const std::string &Suffix, Bytes Contents) const;

  std::filesystem::path Stem;
  std::string CodeSuffix;
};

} // namespace gfx
