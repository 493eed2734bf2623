// The record of a run is an entry in the cache: for each variant that it has
// needed, a count of words, and then the words of its key.
#include "runtime/code/Forecast.h"

#include "runtime/code/DiskCache.h"
#include "runtime/code/Exports.h"
#include "runtime/code/GpuCode.h"
#include "runtime/report/Report.h"
#include "runtime/support/Habits.h"

#include <cstring>
#include <unistd.h>

namespace gfx {
namespace {

using Kind = Fact::Kind;
using Key = std::vector<uint64_t>;

/// With fewer kernels, there is little to compile side by side.
constexpr size_t LeastGuesses = 4;
/// A library may have far more kernels than a run will use.
constexpr size_t MostGuesses = 256, MostRemembered = 512;
/// Exit waits for a compile that has begun.
constexpr size_t MostGuessedBytes = 65536;
constexpr unsigned MostThreads = 32;

/// Never destroyed, since files unregister in their destructors.
std::vector<const GfxImage *> &images() {
  static auto *const Only = new std::vector<const GfxImage *>;
  return *Only;
}

/// The caller holds exportsMutex for as long as it uses these.
std::vector<Image> listImages() {
  std::vector<Image> Found;
  for (const GfxImage *Header : images()) {
    try {
      Found.emplace_back(*Header);
    } catch (const Error &) {
      continue; // Its launch will say so.
    }
  }
  return Found;
}

Key keyOf(const Image &Source, const Facts &Assumed) {
  Key Words = {Source.header().Digest[0], Source.header().Digest[1]};
  appendWords(Words, Assumed);
  return Words;
}

Facts factsOf(const Key &Words) {
  Facts Assumed;
  for (size_t I = 2; I + 1 < Words.size(); I += 2)
    Assumed.push_back({Kind(std::min(Words[I] >> 32, uint64_t(Kind::Required))),
                       uint32_t(Words[I]), Words[I + 1]});
  return Assumed;
}

std::string nameRecord(const Options &Settings, std::span<const Image> All) {
  Key Digests;
  for (const Image &Each : All)
    Digests.push_back(Each.header().Digest[0]);
  return "run " GFX_VERSION "\n" + digest(std::as_bytes(std::span(Digests))) +
         "\n" + Settings.Backend;
}

std::optional<std::vector<Key>> readRecord(const Options &Settings,
                                           const std::string &Name) {
  const auto Entry = DiskCache(Settings).find(Name);
  if (!Entry)
    return std::nullopt;
  Key Words(Entry->size() / sizeof(uint64_t));
  std::memcpy(Words.data(), Entry->data(), Words.size() * sizeof(uint64_t));
  std::vector<Key> Keys;
  for (std::span Rest(Words);
       !Rest.empty() && Rest[0] >= 2 && Rest[0] < Rest.size();
       Rest = Rest.subspan(1 + Rest[0]))
    Keys.emplace_back(&Rest[1], &Rest[1] + Rest[0]);
  return Keys;
}

void writeRecord(const Options &Settings, const std::string &Name,
                 std::span<const Key> Keys) {
  Key Words;
  for (const Key &Each : Keys) {
    Words.push_back(Each.size());
    Words.insert(Words.end(), Each.begin(), Each.end());
  }
  Words.push_back(0);
  DiskCache(Settings).store(Name, std::as_bytes(std::span(Words)));
}

bool canGuess(const Image &Source, const Gpu &Where) {
  return Source.part(GFX_PART_BITCODE).size() <= MostGuessedBytes &&
         Source.part(GFX_PART_NATIVE, Where.info().Architecture).empty() &&
         !Source.needs(GFX_NEEDS_HOST_ADDRESSES) &&
         (Where.info().Fp64 || !Source.needs(GFX_NEEDS_FP64)) &&
         std::ranges::none_of(Source.params(), [](const GfxParam &Param) {
           return (Param.Flags & GFX_PARAM_REQUIRED) ||
                  (Param.Kind == GFX_PARAM_REDUCTION && Param.Count == 0);
         });
}

/// A device that is the CPU needs the cores itself.
unsigned chooseThreads(const Options &Settings, const Gpu &Where) {
  const bool HasSpare = Where.info().IsGpu &&
                        countCores() >= Forecast::LeastCores &&
                        Settings.LocalRank == 0;
  const unsigned Wanted = Settings.JitThreads.value_or(
      HasSpare ? std::min(countCores(), MostThreads) : 0);
  if (!Settings.Jit || Wanted == 0)
    return 0;
  const std::string_view Bar = findBarToCompilingAside(Settings.ClocksWait);
  if (!Bar.empty() && Settings.Log)
    say("no code is made ahead, because the program calls " + std::string(Bar));
  return Bar.empty() ? Wanted : 0;
}

std::shared_ptr<Commission> writeOrder(const Options &Settings, Gpu &Where,
                                       const Image &Source,
                                       const Facts &Assumed, bool MayCompile) {
  // Its library may be unloaded meanwhile.
  return std::make_shared<Commission>(
      [&Settings, &Where, Copy = std::make_shared<OwnedImage>(Source),
       Kept = Facts(Assumed.begin(), Assumed.end()),
       MayCompile](Variant &Result) {
        makeGpuCode(Settings, Copy->image(), Where, Kept, Result, MayCompile);
      });
}

} // namespace

void addImage(const GfxImage *Header) {
  std::lock_guard Lock(exportsMutex());
  images().push_back(Header);
}

void removeImage(const GfxImage *Header) {
  std::lock_guard Lock(exportsMutex());
  const auto Found = std::find(images().rbegin(), images().rend(), Header);
  if (Found != images().rend())
    images().erase(std::next(Found).base());
}

Facts likelyFacts(const Image &Source) {
  Facts Likely = {{Kind::Small, 0, 0}};
  for (uint32_t P = 0; P < Source.params().size(); ++P)
    if (Source.params()[P].Kind == GFX_PARAM_POINTER)
      Likely.insert(Likely.end(), {{Kind::Align, P, GFX_MAX_ALIGNMENT},
                                   {Kind::Disjoint, P, 0},
                                   {Kind::Near, P, 0}});
  return Likely;
}

void Forecast::expect(const Image &Source, const Facts &Assumed,
                      bool MayCompile) {
  std::shared_ptr<Commission> &Entry = Orders[keyOf(Source, Assumed)];
  if (Entry)
    return;
  Entry = writeOrder(Settings, *Device, Source, Assumed, MayCompile);
  Shop.place(Entry, Workshop::Need::Possible);
}

void Forecast::startOnce(Gpu &Where) {
  const unsigned Threads = chooseThreads(Settings, Where);
  std::scoped_lock Lock(Mutex, exportsMutex());
  if (Gpu *None = nullptr; !Device.compare_exchange_strong(None, &Where))
    return;
  Shop.allowThreads(Threads);
  if (!hasThreads())
    return;
  Process = getpid();
  const std::vector<Image> All = listImages();
  RecordKey = nameRecord(Settings, All);
  NeededBefore = readRecord(Settings, RecordKey);
  // A dump is to show the code that has run.
  if (!Settings.DumpDir.empty())
    return;
  if (NeededBefore && !NeededBefore->empty()) {
    std::map<Key, const Image *> ByDigest;
    for (const Image &Each : All)
      ByDigest[keyOf(Each, {})] = &Each;
    for (const Key &Each : *NeededBefore)
      if (const Image *Source = ByDigest[{Each[0], Each[1]}])
        expect(*Source, factsOf(Each), /*MayCompile=*/false);
  } else if (All.size() >= LeastGuesses) {
    for (const Image &Each : All)
      if (Orders.size() < MostGuesses && canGuess(Each, Where))
        expect(Each, likelyFacts(Each), /*MayCompile=*/true);
  }
}

bool Forecast::wasIdleBefore() const {
  std::lock_guard Lock(exportsMutex());
  const auto Record = readRecord(Settings, nameRecord(Settings, listImages()));
  return Record && Record->empty();
}

std::shared_ptr<Commission>
Forecast::find(const Gpu &Where, const Image &Source, const Facts &Assumed) {
  if (&Where != Device || !hasThreads())
    return nullptr;
  std::lock_guard Lock(Mutex);
  const auto Found = Orders.find(keyOf(Source, Assumed));
  return Found == Orders.end() ? nullptr : Found->second;
}

std::shared_ptr<Commission> Forecast::order(Gpu &Where, const Image &Source,
                                            const Facts &Assumed) {
  auto New = writeOrder(Settings, Where, Source, Assumed, /*MayCompile=*/true);
  if (hasThreads())
    Shop.place(New, Workshop::Need::Certain);
  return New;
}

void Forecast::remember(const Gpu &Where, const Image &Source,
                        const Facts &Assumed) {
  if (!hasThreads())
    return;
  std::lock_guard Lock(Mutex);
  if ((&Where == Device || Needed.empty()) && Needed.size() < MostRemembered)
    Needed.push_back(keyOf(Source, Assumed));
}

void Forecast::finish() {
  if (Process != getpid())
    return;
  Shop.finish();
  std::lock_guard Lock(Mutex);
  if (Needed != NeededBefore)
    writeRecord(Settings, RecordKey, Needed);
  NeededBefore = Needed;
}

} // namespace gfx
