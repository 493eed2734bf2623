// The disk cache among crowds, deaths, limits and other people's files.
#include "runtime/code/DiskCache.h"
#include "test/unit/Fixture.h"

#include <csignal>
#include <fstream>
#include <sys/resource.h>
#include <sys/wait.h>

namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace gfx::test {
namespace {

constexpr uint64_t Block = DiskCache::BlockSize;

class Cache : public RuntimeTest {
protected:
  static std::vector<std::byte> valueOf(int Key, size_t Size = 100) {
    return {Size, std::byte(Key)};
  }
  void store(int Key, size_t Size = 100) const {
    DiskCache(Settings).store(std::to_string(Key), valueOf(Key, Size));
  }
  std::optional<std::vector<std::byte>> find(int Key) const {
    return DiskCache(Settings).find(std::to_string(Key));
  }
  DiskCache::Usage usage() const { return DiskCache(Settings).usage(); }
  fs::path pathOf(int Key, const char *Ending = ".gfx") const {
    std::string Text = std::to_string(Key);
    return Settings.CacheDir /
           (digest(std::as_bytes(std::span(Text))) + Ending);
  }
  void ageAll(std::chrono::hours Time) const {
    for (const auto &Each : fs::directory_iterator(Settings.CacheDir))
      fs::last_write_time(Each, fs::last_write_time(Each) - Time);
  }
  std::string complaint() const {
    try {
      usage();
      return "";
    } catch (const Error &Problem) {
      return Problem.what();
    }
  }
};

pid_t inChild(const std::function<bool()> &Work) {
  pid_t Child = fork();
  if (Child == 0)
    _exit(Work() ? 0 : 1);
  return Child;
}

int statusOf(pid_t Child) {
  int Status = -1;
  waitpid(Child, &Status, 0);
  return Status;
}

bool limitFiles(rlim_t Size) {
  const rlimit Limit = {Size, Size};
  return setrlimit(RLIMIT_FSIZE, &Limit) == 0;
}

TEST_F(Cache, ManyProcessesSeeWholeEntriesOrNone) {
  Settings.CacheSize = 32 * Block;
  std::vector<pid_t> Children;
  for (int Step : {1, 3, 5, 7, 9, 11, 13, 15})
    Children.push_back(inChild([&] {
      for (int I = 0; I < 100; ++I) {
        int Key = I * Step % 16;
        if (auto Found = find(Key); Found && *Found != valueOf(Key, 3 * Block))
          return false;
        store(Key, 3 * Block);
        if (I == 50)
          DiskCache(Settings).clear();
      }
      return true;
    }));
  for (pid_t Child : Children)
    EXPECT_EQ(statusOf(Child), 0);
  ageAll(24h);
  store(99, 3 * Block);
  EXPECT_TRUE(find(99));
  EXPECT_LE(usage().Size, Settings.CacheSize);
  EXPECT_EQ(usage().Size, usage().Entries * 4 * Block) << "a draft is left";
}

TEST_F(Cache, AKilledWritersDraftIsNeverReadAndGoesLater) {
  constexpr size_t Size = 255 * Block;
  auto HasDraft = [&] { return usage().Size > usage().Entries * 256 * Block; };
  while (!HasDraft()) {
    pid_t Writer = inChild([&] {
      for (pid_t Test = getppid(); getppid() == Test;)
        store(1, Size);
      return true;
    });
    while (!HasDraft())
      sched_yield();
    kill(Writer, SIGKILL);
    statusOf(Writer);
  }
  EXPECT_EQ(find(1).value_or(valueOf(1, Size)), valueOf(1, Size));
  store(1, Size);
  EXPECT_TRUE(HasDraft()) << "its writer might be alive";
  ageAll(24h);
  store(2, Size);
  EXPECT_FALSE(HasDraft());
  EXPECT_TRUE(find(1));
}

TEST_F(Cache, TheLeastRecentlyUsedGoFirst) {
  Settings.CacheSize = 16 * Block;
  for (int Key = 0; Key < 16; ++Key) {
    store(Key);
    ageAll(1h);
  }
  EXPECT_EQ(usage().Entries, 16U);
  EXPECT_TRUE(find(0));
  store(16);
  for (int Key = 0; Key <= 16; ++Key)
    EXPECT_EQ(find(Key).has_value(), Key != 1 && Key != 2) << Key;
}

TEST_F(Cache, StaysWithinItsLimit) {
  for (uint64_t Blocks : {40, 9, 1}) {
    Settings.CacheSize = Blocks * Block;
    for (int Key = 0; Key < 60; ++Key) {
      if (Key % 25 == 24)
        fs::remove(Settings.CacheDir / "tally.gfx");
      store(Key, Key % 4 * Block);
      ASSERT_LE(usage().Size, Settings.CacheSize);
    }
  }
  EXPECT_TRUE(find(56)) << "an entry that cannot fit has displaced it";
  Settings.CacheSize = 0;
  store(60);
  EXPECT_FALSE(find(60));
}

TEST_F(Cache, RemovesOnlyItsOwnFiles) {
  Settings.CacheSize = 2 * Block;
  store(0);
  const fs::path Others[] = {Settings.CacheDir / "notes.gfx",
                             pathOf(1, ""),
                             pathOf(1, ".gfx.bak"),
                             pathOf(1, ".txt"),
                             pathOf(1, "0.gfx"),
                             pathOf(2) / "inside"};
  fs::create_directory(pathOf(2));
  for (const fs::path &Each : Others)
    std::ofstream(Each) << "mine";
  fs::create_symlink(Others[0], pathOf(3));
  ageAll(48h);
  for (int Key = 4; Key < 9; ++Key)
    store(Key);
  EXPECT_EQ(DiskCache(Settings).clear().Entries, 2U);
  EXPECT_EQ(usage().Size, 0U);
  for (const fs::path &Each : Others)
    EXPECT_TRUE(fs::exists(Each)) << Each;
  EXPECT_TRUE(fs::is_symlink(pathOf(3)));
}

TEST_F(Cache, TrustsNothingThatOthersCanWrite) {
  mode_t Mask = umask(0);
  store(1);
  umask(Mask);
  for (const fs::path &Path : {pathOf(1), Settings.CacheDir})
    for (fs::perms Write : {fs::perms::group_write, fs::perms::others_write}) {
      EXPECT_TRUE(find(1));
      fs::permissions(Path, Write, fs::perm_options::add);
      EXPECT_FALSE(find(1)) << Path;
      fs::permissions(Path, Write, fs::perm_options::remove);
    }
  fs::rename(pathOf(1), Folder / "elsewhere");
  fs::create_symlink(Folder / "elsewhere", pathOf(1));
  EXPECT_FALSE(find(1));

  fs::permissions(Settings.CacheDir, fs::perms::all);
  store(2);
  EXPECT_FALSE(fs::exists(pathOf(2)));
  EXPECT_NE(complaint().find("other users can write"), std::string::npos);
}

TEST_F(Cache, AFullDiskLeavesNothingAndRaisesNoSignal) {
  for (rlim_t Room : {0, 1, 5000})
    EXPECT_EQ(statusOf(inChild([&] {
                bool Limited = limitFiles(Room);
                store(1, 3 * Block);
                return Limited && usage().Size == 0;
              })),
              0);
  store(1);
  EXPECT_TRUE(find(1));
}

TEST_F(Cache, TheProgramStillGetsItsOwnSigxfsz) {
  int Status = statusOf(inChild([&] {
    const rlimit NoCore = {0, 0};
    setrlimit(RLIMIT_CORE, &NoCore);
    std::signal(SIGXFSZ, SIG_DFL);
    limitFiles(0);
    store(1);
    return (std::ofstream(Folder / "own") << "text" << std::flush).good();
  }));
  EXPECT_EQ(WTERMSIG(Status), SIGXFSZ);
}

TEST_F(Cache, WithoutAHomeThereIsNone) {
  EXPECT_EQ(statusOf(inChild([] {
              for (const char *Name :
                   {"HOME", "XDG_CACHE_HOME", "GFX_CACHE_DIR"})
                unsetenv(Name);
              return readOptions().CacheDir.empty();
            })),
            0);
  Settings.CacheDir.clear();
  store(1);
  EXPECT_FALSE(find(1));
  EXPECT_EQ(complaint(), "there is no cache: set HOME or GFX_CACHE_DIR");
}

} // namespace
} // namespace gfx::test
