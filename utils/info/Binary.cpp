// Walks ELF files and archives with libelf, and cuts their image sections up.
#include "utils/info/Binary.h"

#include "runtime/support/Error.h"
#include "runtime/support/File.h"

#include <algorithm>
#include <ar.h>
#include <cstring>
#include <fcntl.h>
#include <gelf.h>
#include <memory>
#include <sys/stat.h>
#include <xxhash.h>

namespace gfx::info {
namespace {

using Images = std::vector<StoredImage>;
using ElfHandle = std::unique_ptr<Elf, decltype(&elf_end)>;

void require(bool Condition, const std::string &Fault) {
  if (!Condition)
    throw Error("it is damaged: " + Fault);
}

/// Checks the result of a call to libelf.
template <typename T> T *checked(T *Result) {
  if (!Result)
    throw Error(std::string("it is damaged: ") + elf_errmsg(-1));
  return Result;
}

void checkContents(const Image &Kernel) {
  Bytes Bitcode = Kernel.part(GFX_PART_BITCODE);
  XXH128_hash_t Digest = XXH3_128bits(Bitcode.data(), Bitcode.size());
  require(Digest.low64 == Kernel.header().Digest[0] &&
              Digest.high64 == Kernel.header().Digest[1],
          "a kernel's bitcode does not match its digest");
  for (const GfxPart &Part : Kernel.parts())
    require((Part.Kind != GFX_PART_SPIRV && Part.Kind != GFX_PART_NATIVE) ||
                Part.Size > sizeof(GfxPlan),
            "a kernel's code is cut short");
}

/// A linker may leave zeros between the images of different files.
void splitSection(Bytes Rest, Images &Found) {
  constexpr size_t Word = sizeof(uint64_t);
  while (!Rest.empty()) {
    Bytes Gap = Rest.first(std::min(Word, Rest.size()));
    if (std::ranges::count(Gap, std::byte{0}) == std::ssize(Gap)) {
      Rest = Rest.subspan(Gap.size());
      continue;
    }
    GfxImage Header{};
    require(Rest.size() >= sizeof Header, "a kernel image is cut short");
    std::memcpy(&Header, Rest.data(), sizeof Header);
    require(Header.Size >= sizeof Header && Header.Size <= Rest.size() &&
                Header.Size % Word == 0,
            "a kernel image has an impossible size");
    StoredImage &Copy = Found.emplace_back();
    Copy.Words.resize(Header.Size / Word);
    std::memcpy(Copy.Words.data(), Rest.data(), Header.Size);
    checkContents(Copy.view());
    Rest = Rest.subspan(Header.Size);
  }
}

Images readElf(Elf *Object) {
  GElf_Ehdr Header{};
  checked(gelf_getehdr(Object, &Header));
  if (Header.e_shoff == 0)
    throw Error("its section table has been stripped");
  size_t Names = 0;
  require(elf_nextscn(Object, nullptr) && !elf_getshdrstrndx(Object, &Names),
          "its section table is cut short");

  Images Found;
  for (Elf_Scn *Section = nullptr; (Section = elf_nextscn(Object, Section));) {
    GElf_Shdr Entry{};
    checked(gelf_getshdr(Section, &Entry));
    std::string_view Name = checked(elf_strptr(Object, Names, Entry.sh_name));
    if (Name != GFX_IMAGE_SECTION || Entry.sh_size == 0)
      continue;
    if (Entry.sh_type == SHT_NOBITS)
      throw Error("it holds only debug information: name the program itself");
    const Elf_Data *Data = checked(elf_rawdata(Section, nullptr));
    splitSection({static_cast<const std::byte *>(Data->d_buf), Data->d_size},
                 Found);
  }
  return Found;
}

/// Names the kinds of file that may hold kernels, but not in a form we read.
void rejectKnownFormats(Elf *Unknown) {
  size_t Size = 0;
  const char *Raw = elf_rawfile(Unknown, &Size);
  std::string_view Start(Raw ? Raw : "", Raw ? Size : 0);
  if (Start.starts_with("BC\xC0\xDE"))
    throw Error("it is LLVM bitcode, as from -flto: name the linked program");
  if (Start.starts_with("!<thin>\n"))
    throw Error("it is a thin archive: name its members");
  require(!Start.starts_with(ELFMAG), "its ELF header is cut short or invalid");
}

/// An archive may also hold indexes and data, which have no kernels.
void readMember(Elf *Member, const std::string &Name, Images &Found) {
  try {
    if (elf_kind(Member) != ELF_K_ELF)
      return rejectKnownFormats(Member);
    for (StoredImage &Each : readElf(Member))
      Found.push_back({Name, std::move(Each.Words)});
  } catch (const Error &Problem) {
    throw Error("member " + Name + ": " + Problem.what());
  }
}

Images readArchive(const File &Input, Elf *Archive, int64_t Size) {
  Images Found;
  // libelf ends the walk quietly at a bad header, so count the bytes.
  for (int64_t End = SARMAG; End + 1 < Size;) {
    ElfHandle Member(elf_begin(Input.descriptor(), ELF_C_READ_MMAP, Archive),
                     elf_end);
    require(Member && elf_getbase(Member.get()) > End,
            "the header of a member is cut short or invalid");
    const Elf_Arhdr *Header = checked(elf_getarhdr(Member.get()));
    End = elf_getbase(Member.get()) + Header->ar_size;
    readMember(Member.get(), Header->ar_name, Found);
    elf_next(Member.get());
  }
  return Found;
}

} // namespace

std::vector<StoredImage> readImages(const std::string &Path) {
  // Opening a pipe that nobody writes must not block.
  File Input(open(Path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat Status = {};
  if (!Input || fstat(Input.descriptor(), &Status) != 0)
    throw Error(std::strerror(errno));
  if (!S_ISREG(Status.st_mode))
    throw Error("it is not a regular file");

  elf_version(EV_CURRENT);
  ElfHandle Whole(
      checked(elf_begin(Input.descriptor(), ELF_C_READ_MMAP, nullptr)),
      elf_end);
  if (elf_kind(Whole.get()) == ELF_K_ELF)
    return readElf(Whole.get());
  if (elf_kind(Whole.get()) == ELF_K_AR)
    return readArchive(Input, Whole.get(), Status.st_size);
  rejectKnownFormats(Whole.get());
  throw Error(
      "it is not an executable, a library, an object file or an archive");
}

} // namespace gfx::info
