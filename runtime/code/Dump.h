// Writes the files of GFX_DUMP for one variant of a kernel.
//
// Each name holds the loop, the target and a digest of the IR and the options,
// as in heat.c-10-spirv-cf44df47.spv.
//
//   .bc, .ll          the IR of one iteration, from which gfx-jit starts
//   .spv, .ptx, .o    the code for a SPIR-V device, for CUDA or for this CPU
//   .bin              a native binary from the program
//   .sh               the command of gfx-jit, which prints the code again
//
// The script passes its arguments on, so --ir-after=STAGE shows the IR on the
// way. The host version is part of the program, and leaves no files.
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
