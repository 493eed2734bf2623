// Turns the tables of each kernel image into words.
#include "utils/info/Kernels.h"

#include "runtime/support/Error.h"
#include "utils/info/Binary.h"
#include "utils/info/Text.h"

#include <cstring>
#include <fstream>
#include <iostream>

namespace gfx::info {
namespace {

// In the order of GfxType and GfxOp.
constexpr const char *TypeNames[] = {"bytes", "i8",    "u8",    "i16",
                                     "u16",   "i32",   "u32",   "i64",
                                     "u64",   "float", "double"};
constexpr const char *OpNames[] = {"private", "last", "+",   "*",  "&",
                                   "|",       "^",    "&&",  "||", "min",
                                   "max",     "fmin", "fmax"};

std::string nameAt(std::span<const char *const> Names, size_t Index) {
  return Index < Names.size() ? Names[Index] : "unknown";
}

std::string describeReduction(const GfxParam &Param) {
  if (Param.Op == GFX_OP_PRIVATE)
    return "private array";
  std::string Type = nameAt(TypeNames, Param.Type);
  if (Param.Count != 1)
    Type += "[" + (Param.Count ? std::to_string(Param.Count) : "") + "]";
  return "reduction (" + nameAt(OpNames, Param.Op) + " of " + Type + ")";
}

std::string describe(const GfxParam &Param) {
  if (Param.Kind == GFX_PARAM_SCALAR)
    return "scalar";
  if (Param.Kind == GFX_PARAM_LOG)
    return "log";
  if (Param.Kind == GFX_PARAM_REDUCTION)
    return describeReduction(Param);
  bool Read = Param.Flags & GFX_PARAM_READ;
  if (Param.Flags & GFX_PARAM_WRITTEN)
    return Read ? "pointer (inout)" : "pointer (out)";
  return Read ? "pointer (in)" : "pointer";
}

std::string describe(const GfxPart &Part) {
  std::string Size = " (" + std::to_string(Part.Size) + " bytes)";
  switch (Part.Kind) {
  case GFX_PART_BITCODE:
    return "bitcode" + Size;
  case GFX_PART_SPIRV:
    return "SPIR-V" + Size;
  case GFX_PART_NATIVE:
    return Part.Arch + Size;
  default:
    return "";
  }
}

template <typename T> std::string describeAll(std::span<const T> Items) {
  std::vector<std::string> Words;
  for (const T &Each : Items)
    Words.push_back(describe(Each));
  return listOf(Words);
}

std::string describeNeeds(const Image &Kernel) {
  return listOf(
      {Kernel.needs(GFX_NEEDS_FP64) ? "fp64" : "",
       Kernel.needs(GFX_NEEDS_INT64_ATOMICS) ? "64-bit atomics" : "",
       Kernel.needs(GFX_NEEDS_HOST_ADDRESSES) ? "host addresses" : ""});
}

void printRemarks(const Image &Kernel) {
  for (const GfxPart &Part : Kernel.parts()) {
    if (Part.Kind == GFX_PART_FP64_LOCATION)
      printField("double at", Kernel.text(GFX_PART_FP64_LOCATION));
    if (Part.Kind == GFX_PART_NO_NATIVE)
      printField(std::string("no ") + Part.Arch,
                 Kernel.text(GFX_PART_NO_NATIVE, Part.Arch));
  }
}

/// "src/blur.c:41" gives "blur.c-41", whatever the binary claims.
std::string fileStem(const std::string &Place) {
  constexpr size_t Longest = 100;
  std::string Stem = Place.substr(Place.rfind('/') + 1, Longest);
  for (char &Letter : Stem)
    if (!std::isalnum(static_cast<unsigned char>(Letter)) && Letter != '.' &&
        Letter != '_')
      Letter = '-';
  return Stem;
}

void writeFile(const std::filesystem::path &Path, Bytes Contents) {
  std::error_code Problem;
  std::filesystem::create_directories(Path.parent_path(), Problem);
  if (Problem)
    throw Error("cannot create " + Path.parent_path().string() + ": " +
                Problem.message());
  std::ofstream Out(Path, std::ios::binary);
  Out.write(reinterpret_cast<const char *>(Contents.data()), Contents.size());
  if (!Out.flush())
    throw Error("cannot write " + Path.string() + ": " + std::strerror(errno));
}

std::string extract(const Image &Kernel, const std::filesystem::path &Path) {
  Bytes Part = Kernel.part(GFX_PART_SPIRV);
  if (Part.empty())
    return "nothing: it has no SPIR-V";
  writeFile(Path, PlannedCode(Part).Code);
  return Path;
}

} // namespace

void KernelLister::list(const std::string &Path) {
  std::vector<StoredImage> Images = readImages(Path);
  std::cout << printable(Path) << ": " << Images.size()
            << (Images.size() == 1 ? " kernel\n" : " kernels\n");
  for (const StoredImage &Stored : Images) {
    Image Kernel = Stored.view();
    std::string Place = Kernel.text(GFX_PART_LOCATION);
    std::string Label = std::to_string(++Number);
    std::cout << "kernel " << Label << ": " << printable(Place) << '\n';
    if (!Stored.Member.empty())
      printField("member", Stored.Member);
    printField("rank", std::to_string(Kernel.header().Rank));
    printField("parameters", describeAll(Kernel.params()));
    printField("needs", describeNeeds(Kernel));
    printField("code", describeAll(Kernel.parts()));
    printRemarks(Kernel);
    if (!Folder.empty())
      printField(
          "extracted",
          extract(Kernel, Folder / (Label + "-" + fileStem(Place) + ".spv")));
  }
}

} // namespace gfx::info
