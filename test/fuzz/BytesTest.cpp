// Feeds seeded mutations to the readers of kernel images and cache entries.
// TEST_FUZZ_SCALE multiplies the number of seeds.
#include "runtime/code/DiskCache.h"
#include "runtime/support/File.h"
#include "test/unit/Fixture.h"
#include "utils/info/Kernels.h"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <random>
#include <sys/mman.h>
#include <xxhash.h>

namespace gfx::test {
namespace {

using Blob = std::vector<std::byte>;

template <typename T> Blob blobOf(const T &Object) {
  Bytes All = std::as_bytes(std::span(&Object, 1));
  return {All.begin(), All.end()};
}

/// Flips bits, puts edge values in fields, and moves, adds or drops bytes.
Blob mutate(Blob Data, unsigned Seed) {
  std::mt19937_64 Random(Seed);
  for (int Left = 1 + Random() % 3; Left > 0 && Data.size() >= 8; --Left) {
    const uint64_t Edges[] = {
        0,          1,          8,          Data.size(), Data.size() + 8,
        0x7fffffff, 0x80000000, 0xfffffff8, UINT64_MAX,  Random() % 256};
    size_t At = Random() % (Data.size() - 7);
    size_t Width = size_t{1} << Random() % 4;
    switch (Random() % 12) {
    case 0:
      Data.resize(At);
      break;
    case 1:
      Data.insert(Data.begin() + At, Width, std::byte(Random()));
      break;
    case 2:
      std::memmove(&Data[At], &Data[Random() % (Data.size() - 7)], 8);
      break;
    case 3:
    case 4:
      Data[At] ^= std::byte(1 << Random() % 8);
      break;
    default:
      std::memcpy(&Data[At / Width * Width],
                  &Edges[Random() % std::size(Edges)], Width);
    }
  }
  return Data;
}

/// Accepts(Mutant) may also refuse with an Error. Both outcomes must occur.
void fuzz(const Blob &Sound, unsigned Seeds,
          const std::function<bool(const Blob &)> &Accepts) {
  ASSERT_TRUE(Accepts(Sound));
  const char *Scale = std::getenv("TEST_FUZZ_SCALE");
  Seeds *= parseNumber(Scale ? Scale : "").value_or(1);
  unsigned Accepted = 0;
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    try {
      Accepted += Accepts(mutate(Sound, Seed));
    } catch (const Error &Problem) {
      EXPECT_GT(std::strlen(Problem.what()), 0U);
    }
    ASSERT_FALSE(testing::Test::HasFailure()) << "seed " << Seed;
  }
  EXPECT_GT(Accepted, 0U);
  EXPECT_LT(Accepted, Seeds);
}

void overwrite(const File &Target, const Blob &Contents) {
  ASSERT_TRUE(Target.write(Contents) && Target.resize(Contents.size()));
}

struct ObjectFile {
  Elf64_Ehdr Header;
  TestImage Images[2];
  char Names[16];
  Elf64_Shdr Sections[3];
};

ObjectFile objectWith(TestImage Code) {
  XXH128_hash_t Digest = XXH3_128bits(Code.Bitcode, sizeof Code.Bitcode);
  Code.Header.Digest[0] = Digest.low64;
  Code.Header.Digest[1] = Digest.high64;
  return {{{ELFMAG0, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
           ET_REL,
           EM_X86_64,
           EV_CURRENT,
           0,
           0,
           offsetof(ObjectFile, Sections),
           0,
           sizeof(Elf64_Ehdr),
           0,
           0,
           sizeof(Elf64_Shdr),
           3,
           2},
          {Code, Code},
          "\0" GFX_IMAGE_SECTION,
          {{},
           {1, SHT_PROGBITS, 0, 0, offsetof(ObjectFile, Images),
            2 * sizeof Code, 0, 0, 8, 0},
           {0, SHT_STRTAB, 0, 0, offsetof(ObjectFile, Names), 16, 0, 0, 1, 0}}};
}

Blob archiveOf(const Blob &Member) {
  char Text[SARMAG + sizeof(ar_hdr) + 1];
  std::snprintf(Text, sizeof Text, ARMAG "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG,
                "k.o/", 0, 0, 0, 644, Member.size());
  Blob Whole = blobOf(Text);
  Whole.pop_back();
  Whole.insert(Whole.end(), Member.begin(), Member.end());
  return Whole;
}

using Fuzz = RuntimeTest;

TEST_F(Fuzz, AnAcceptedImageLiesWithinItsSize) {
  fuzz(blobOf(Code), 20000, [](const Blob &Data) {
    // The runtime has only an address, so it must believe the header's size.
    const auto *Header = reinterpret_cast<const GfxImage *>(Data.data());
    if (Data.size() < sizeof *Header || Header->Size > Data.size())
      return false;
    Image View(*Header);
    auto ExpectInside = [&](Bytes Part) {
      EXPECT_TRUE(Part.empty() ||
                  (Part.data() > Data.data() &&
                   Part.data() + Part.size() <= Data.data() + Header->Size));
    };
    ExpectInside(std::as_bytes(View.params()));
    ExpectInside(std::as_bytes(View.parts()));
    for (const GfxPart &Part : View.parts())
      if (Part.Kind <= GFX_PART_FP64_LOCATION)
        ExpectInside(View.part(GfxPartKind(Part.Kind), Part.Arch));
    EXPECT_LE(View.architectures().size(),
              View.parts().size() * sizeof(GfxPart::Arch));
    PlannedCode Spirv(View.part(GFX_PART_SPIRV));
    ExpectInside(Spirv.Code);
    EXPECT_EQ(std::ranges::count(Spirv.Plan.Tile, 0U), 0);
    return true;
  });
}

TEST_F(Fuzz, GfxInfoListsOrRefusesAnyFile) {
  File Input(memfd_create("object", MFD_CLOEXEC));
  Blob Object = blobOf(objectWith(Code));
  for (const Blob &Sound : {Object, archiveOf(Object)})
    fuzz(Sound, 4000, [&](const Blob &Data) {
      overwrite(Input, Data);
      std::ostringstream Listing;
      std::shared_ptr<std::streambuf> Restore(
          std::cout.rdbuf(Listing.rdbuf()),
          [](std::streambuf *Before) { std::cout.rdbuf(Before); });
      info::KernelLister("").list("/proc/self/fd/" +
                                  std::to_string(Input.descriptor()));
      return Listing.str().find("kernel 2:") != std::string::npos;
    });
}

TEST_F(Fuzz, AChangedCacheEntryIsAMiss) {
  const std::string Key = "key";
  const Blob Value = blobOf(Code);
  DiskCache Cache(Settings);
  Cache.store(Key, Value);
  std::string Name = digest(std::as_bytes(std::span(Key))) + ".gfx";
  File Entry(open((Settings.CacheDir / Name).c_str(), O_RDWR | O_CLOEXEC));
  const Blob Sound = Entry.read();
  fuzz(Sound, 2000, [&](const Blob &Data) {
    overwrite(Entry, Data);
    std::optional<Blob> Found = Cache.find(Key);
    EXPECT_EQ(Found, Data == Sound ? std::optional(Value) : std::nullopt);
    return Found.has_value();
  });
  overwrite(Entry, Sound);
  ASSERT_TRUE(Entry.resize(uint64_t{1} << 36));
  EXPECT_FALSE(Cache.find(Key));
}

} // namespace
} // namespace gfx::test
