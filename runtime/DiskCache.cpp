// One file for each entry, named by the hash of its key. It holds a checksum of
// key and value, then the value, and gets its name only when it is complete.
#include "runtime/DiskCache.h"

#include "runtime/File.h"

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

namespace gfx {
namespace {

using Checksum = XXH128_hash_t;

Checksum checksum(const std::string &Key, Bytes Value) {
  return XXH3_128bits_withSeed(Value.data(), Value.size(),
                               XXH3_64bits(Key.data(), Key.size()));
}

std::string entryName(const std::string &Key) {
  return digest(std::as_bytes(std::span(Key))) + ".gfx";
}

/// Whoever can write to the cache can run code in this process.
bool isTrusted(const File &Opened) {
  struct stat Status = {};
  return Opened && fstat(Opened.descriptor(), &Status) == 0 &&
         (S_ISDIR(Status.st_mode) || S_ISREG(Status.st_mode)) &&
         (Status.st_uid == geteuid() || Status.st_uid == 0) &&
         !(Status.st_mode & (S_IWGRP | S_IWOTH));
}

int openFolder(const std::filesystem::path &Folder) {
  return open(Folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void createPrivateFolders(const std::filesystem::path &Folder) {
  std::filesystem::path Prefix;
  for (const std::filesystem::path &Step : Folder)
    mkdir((Prefix /= Step).c_str(), S_IRWXU);
}

} // namespace

std::string digest(Bytes Contents) {
  XXH128_hash_t Hash = XXH3_128bits(Contents.data(), Contents.size());
  char Text[33];
  std::snprintf(Text, sizeof Text, "%016" PRIx64 "%016" PRIx64, Hash.high64,
                Hash.low64);
  return Text;
}

std::optional<std::vector<std::byte>>
DiskCache::find(const std::string &Key) const {
  File Parent(openFolder(Folder));
  if (!isTrusted(Parent))
    return std::nullopt;
  File Entry(openat(Parent.descriptor(), entryName(Key).c_str(),
                    O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (!isTrusted(Entry))
    return std::nullopt;

  std::vector<std::byte> Value = Entry.read();
  Checksum Expected;
  if (Value.size() < sizeof Expected)
    return std::nullopt;
  std::memcpy(&Expected, Value.data(), sizeof Expected);
  Value.erase(Value.begin(), Value.begin() + sizeof Expected);
  if (!XXH128_isEqual(Expected, checksum(Key, Value)))
    return std::nullopt;
  return Value;
}

void DiskCache::store(const std::string &Key, Bytes Value) const {
  createPrivateFolders(Folder);
  if (!isTrusted(File(openFolder(Folder))))
    return;

  Checksum Sum = checksum(Key, Value);
  std::vector<std::byte> Contents(sizeof Sum);
  std::memcpy(Contents.data(), &Sum, sizeof Sum);
  Contents.insert(Contents.end(), Value.begin(), Value.end());

  std::string Final = Folder / entryName(Key);
  std::string Draft = Final + ".XXXXXX";
  File Entry(mkostemp(Draft.data(), O_CLOEXEC));
  if (Entry && (!Entry.write(Contents) ||
                std::rename(Draft.c_str(), Final.c_str()) != 0))
    unlink(Draft.c_str());
}

} // namespace gfx
