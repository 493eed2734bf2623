// One file for each entry, named by the hash of its key. It holds a checksum of
// key and value, then the value. It is written as a draft, and gets its name
// only when it is complete. Its date is that of its last use.
//
// Listing the folder is slow, so each store adds a byte to a tally for each of
// its blocks. The folder is swept only when the tally passes the limit, and by
// the first store of a day. Nothing is locked, so no process waits for another.
#include "runtime/code/DiskCache.h"

#include "runtime/support/Error.h"
#include "runtime/support/File.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

namespace gfx {
namespace {

using Checksum = XXH128_hash_t;

constexpr size_t DigestLength = 32;
constexpr const char *TallyName = "tally.gfx";
constexpr time_t Minute = 60;
constexpr time_t Hour = 60 * Minute;
constexpr time_t Day = 24 * Hour;
/// Whatever bears an entry's name, a larger file is not read into memory.
constexpr uint64_t LargestEntry = uint64_t{1} << 28;
constexpr int SafeOpen = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;

Checksum checksum(const std::string &Key, Bytes Value) {
  return XXH3_128bits_withSeed(Value.data(), Value.size(),
                               XXH3_64bits(Key.data(), Key.size()));
}

std::string entryName(const std::string &Key) {
  return digest(asBytes(Key)) + ".gfx";
}

/// Distinct among the processes of every machine that shares the folder.
std::string draftName(const std::string &Entry) {
  std::byte Noise[8] = {};
  std::ignore = getentropy(Noise, sizeof Noise);
  return Entry + "." + digest(Noise).substr(0, 6);
}

uint64_t blocksIn(uint64_t Size) {
  return Size == 0 ? 1 : (Size - 1) / DiskCache::BlockSize + 1;
}

/// Null if it is trusted. Whoever can write to the cache can run code in this
/// process.
const char *whyUntrusted(const File &Opened) {
  struct stat Status = Opened.status();
  if (!S_ISDIR(Status.st_mode) && !S_ISREG(Status.st_mode))
    return "it is not a folder";
  if (Status.st_uid != geteuid() && Status.st_uid != 0)
    return "it belongs to another user";
  if (Status.st_mode & (S_IWGRP | S_IWOTH))
    return "other users can write to it: run 'chmod go-w' on it";
  return nullptr;
}

int openFolder(const std::filesystem::path &Folder) {
  return open(Folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void createPrivateFolders(const std::filesystem::path &Folder) {
  std::filesystem::path Prefix;
  for (const std::filesystem::path &Step : Folder)
    mkdir((Prefix /= Step).c_str(), S_IRWXU);
}

struct Stored {
  std::string Name;
  bool IsDraft;
  uint64_t Blocks;
  std::pair<time_t, long> Used;
};

bool isNamed(std::string_view Name, const char *Ending) {
  return Name.find_first_not_of("0123456789abcdef") == DigestLength &&
         fnmatch(Ending, &Name[DigestLength], 0) == 0;
}

/// The entries and drafts, and none of the other files.
std::vector<Stored> listStored(const File &Parent) {
  std::vector<Stored> Found;
  int Copy = openat(Parent.descriptor(), ".", O_RDONLY | O_CLOEXEC);
  std::unique_ptr<DIR, int (*)(DIR *)> Listing(fdopendir(Copy), closedir);
  while (const dirent *Each = Listing ? readdir(Listing.get()) : nullptr) {
    bool IsDraft = isNamed(Each->d_name, ".gfx.??????");
    struct stat Status = {};
    if ((IsDraft || isNamed(Each->d_name, ".gfx")) &&
        fstatat(Copy, Each->d_name, &Status, AT_SYMLINK_NOFOLLOW) == 0 &&
        S_ISREG(Status.st_mode))
      Found.push_back({Each->d_name,
                       IsDraft,
                       blocksIn(Status.st_size),
                       {Status.st_mtim.tv_sec, Status.st_mtim.tv_nsec}});
  }
  return Found;
}

bool discard(const File &Parent, const std::string &Name) {
  return unlinkat(Parent.descriptor(), Name.c_str(), 0) == 0 || errno == ENOENT;
}

/// Removes the drafts of dead writers. If more than Most blocks remain, frees
/// an eighth of those too, so that sweeps are rare. Returns the blocks left.
uint64_t sweep(const File &Parent, uint64_t Most) {
  std::vector<Stored> Files = listStored(Parent);
  std::erase_if(Files, [&](const Stored &Each) {
    return Each.IsDraft && Each.Used.first < time(nullptr) - Hour &&
           discard(Parent, Each.Name);
  });
  uint64_t Blocks = 0;
  for (const Stored &Each : Files)
    Blocks += Each.Blocks;
  if (Blocks <= Most)
    return Blocks;
  std::ranges::sort(Files, {}, &Stored::Used);
  for (const Stored &Each : Files)
    if (Blocks > Most - Most / 8 && discard(Parent, Each.Name))
      Blocks -= Each.Blocks;
  return Blocks;
}

/// Counts a file of this many blocks that is about to be written, and makes
/// room for it.
void reserve(const File &Parent, uint64_t Blocks, uint64_t Most) {
  File Tally(openat(Parent.descriptor(), TallyName,
                    O_WRONLY | O_CREAT | O_APPEND | SafeOpen,
                    S_IRUSR | S_IWUSR));
  struct stat Before = Tally.status();
  if (Before.st_size != 0 && Before.st_mtime / Day == time(nullptr) / Day &&
      Tally.write(std::vector<std::byte>(Blocks)) &&
      uint64_t(Tally.status().st_size) <= Most)
    return;
  std::ignore = Tally.resize(sweep(Parent, Most - Blocks) + Blocks);
}

DiskCache::Usage survey(const std::filesystem::path &Folder, bool Remove) {
  if (Folder.empty())
    throw Error("there is no cache: set HOME or GFX_CACHE_DIR");
  File Parent(openFolder(Folder));
  if (!Parent && errno == ENOENT)
    return {};
  if (const char *Why = Parent ? whyUntrusted(Parent) : std::strerror(errno))
    throw Error("the cache " + Folder.string() + " is not used: " + Why);

  DiskCache::Usage Total;
  for (const Stored &Each : listStored(Parent)) {
    if (Remove && !discard(Parent, Each.Name))
      throw Error("cannot remove " + (Folder / Each.Name).string() + ": " +
                  std::strerror(errno));
    Total.Entries += !Each.IsDraft;
    Total.Size += Each.Blocks * DiskCache::BlockSize;
  }
  if (Remove)
    discard(Parent, TallyName);
  return Total;
}

} // namespace

std::string digest(Bytes Contents) {
  XXH128_hash_t Hash = XXH3_128bits(Contents.data(), Contents.size());
  char Text[DigestLength + 1];
  std::snprintf(Text, sizeof Text, "%016" PRIx64 "%016" PRIx64, Hash.high64,
                Hash.low64);
  return Text;
}

std::optional<std::vector<std::byte>>
DiskCache::find(const std::string &Key) const {
  File Parent(openFolder(Folder));
  if (whyUntrusted(Parent))
    return std::nullopt;
  File Entry(
      openat(Parent.descriptor(), entryName(Key).c_str(), O_RDONLY | SafeOpen));
  struct stat Status = Entry.status();
  if (whyUntrusted(Entry) || uint64_t(Status.st_size) > LargestEntry)
    return std::nullopt;

  std::vector<std::byte> Value = Entry.read();
  Checksum Expected;
  if (Value.size() < sizeof Expected)
    return std::nullopt;
  std::memcpy(&Expected, Value.data(), sizeof Expected);
  Value.erase(Value.begin(), Value.begin() + sizeof Expected);
  if (!XXH128_isEqual(Expected, checksum(Key, Value)))
    return std::nullopt;
  if (Status.st_mtime < time(nullptr) - Minute)
    futimens(Entry.descriptor(), nullptr);
  return Value;
}

void DiskCache::store(const std::string &Key, Bytes Value) const {
  uint64_t Blocks = blocksIn(sizeof(Checksum) + Value.size());
  if (Blocks > std::min(Limit, LargestEntry) / BlockSize)
    return;
  createPrivateFolders(Folder);
  File Parent(openFolder(Folder));
  if (whyUntrusted(Parent) || faccessat(Parent.descriptor(), ".", W_OK, 0) != 0)
    return;
  reserve(Parent, Blocks, Limit / BlockSize);

  Checksum Sum = checksum(Key, Value);
  std::vector<std::byte> Contents(sizeof Sum);
  std::memcpy(Contents.data(), &Sum, sizeof Sum);
  Contents.insert(Contents.end(), Value.begin(), Value.end());

  int In = Parent.descriptor();
  std::string Final = entryName(Key);
  std::string Draft = draftName(Final);
  File Entry(openat(In, Draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | SafeOpen,
                    S_IRUSR | S_IWUSR));
  if (Entry && (!Entry.write(Contents) ||
                renameat(In, Draft.c_str(), In, Final.c_str()) != 0))
    discard(Parent, Draft);
}

DiskCache::Usage DiskCache::usage() const { return survey(Folder, false); }

DiskCache::Usage DiskCache::clear() const { return survey(Folder, true); }

} // namespace gfx
