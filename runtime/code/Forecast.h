// Gets code ready before the launches that need it. A program that has run
// before is likely to want the same again. For one that has not, each kernel is
// compiled for the facts that most launches have.
#pragma once

#include "runtime/code/Image.h"
#include "runtime/code/Workshop.h"
#include "runtime/device/Gpu.h"
#include "runtime/support/Library.h"
#include "runtime/support/Options.h"

#include <set>

namespace gfx {

/// The kernels of the object files that are loaded, under exportsMutex.
void addImage(const GfxImage *Header);
void removeImage(const GfxImage *Header);

/// What is true of most light launches.
Facts likelyFacts(const Image &Source);

/// Thread-safe. It does nothing on a machine that has no cores to spare.
class Forecast {
public:
  static constexpr unsigned LeastCores = 4;

  explicit Forecast(const Options &Settings) : Settings(Settings) {}

  /// The forecast is for the device of the first call that counts. One from a
  /// library's constructor does not, since a driver may need the loader's lock.
  void start(Gpu &Where) {
    if (!Device && !isCalledByLoader())
      startOnce(Where);
  }
  /// Whether the program ended without wanting a device the last time.
  bool wasIdleBefore() const;

  /// Null unless this code has been ordered.
  std::shared_ptr<Commission> find(const Gpu &Where, const Image &Source,
                                   const Facts &Assumed);
  /// Orders code that a launch has needed.
  std::shared_ptr<Commission> order(Gpu &Where, const Image &Source,
                                    const Facts &Assumed);
  /// A launch has needed this code, so the next run is to expect that.
  void remember(const Gpu &Where, const Image &Source, const Facts &Assumed);
  /// For exit.
  void finish();

  bool hasThreads() const { return Shop.hasThreads(); }

private:
  /// An image's digest, and facts.
  using Key = std::vector<uint64_t>;

  void startOnce(Gpu &Where);
  void expect(const Image &Source, const Facts &Assumed, bool MayCompile);

  const Options &Settings;
  std::atomic<Gpu *> Device = nullptr;
  /// The child of a fork has no device, and perhaps a lock that is held.
  std::atomic<pid_t> Process = 0;
  std::mutex Mutex;
  std::string RecordKey;
  std::map<Key, std::shared_ptr<Commission>> Orders;
  std::vector<Key> Needed;
  std::optional<std::vector<Key>> NeededBefore;
  Workshop Shop;
};

} // namespace gfx
