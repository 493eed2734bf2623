// Reads the records that a kernel has logged, sorts them and formats them.
#include "runtime/launch/gpu/KernelLog.h"

#include "runtime/code/Loop.h"

// The C library declares __assert_fail only for code that has assertions.
#undef NDEBUG
#include <bit>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <utility>

namespace gfx {
namespace {

thread_local std::optional<Ending> Pending;

/// A view of one record, which hands out its values in order.
class Record {
public:
  Record(const uint64_t *Words, uint32_t Rank) : Words(Words), Rank(Rank) {}

  uint8_t kind() const { return static_cast<uint8_t>(*Words); }
  size_t valueCount() const {
    return static_cast<uint8_t>(*Words >> GFX_RECORD_COUNT_SHIFT);
  }
  size_t size() const { return 1 + Rank + valueCount(); }

  /// A failure is the last thing that its iteration does.
  bool precedes(const Record &Other) const {
    auto Order = std::lexicographical_compare_three_way(
        Words + 1, Words + 1 + Rank, Other.Words + 1, Other.Words + 1 + Rank);
    if (Order != 0)
      return Order < 0;
    return fails() != Other.fails() ? Other.fails() : Words < Other.Words;
  }
  bool fails() const { return kind() >= GFX_RECORD_ASSERT; }

  uint64_t nextWord() { return Words[1 + Rank + Taken++]; }
  int nextInt() { return static_cast<int>(nextWord()); }
  const char *nextString() {
    return static_cast<const char *>(pointerTo(nextWord()));
  }
  double nextDouble() {
    if ((*Words >> (GFX_RECORD_FLOAT_SHIFT + Taken)) & 1)
      return std::bit_cast<float>(nextInt());
    return std::bit_cast<double>(nextWord());
  }

private:
  const uint64_t *Words;
  uint32_t Rank;
  uint32_t Taken = 0;
};

/// Prints one conversion, such as "%-*.3f".
void printConversion(FILE *Stream, const std::string &Format, Record &Values) {
  auto Stars = std::ranges::count(Format, '*');
  int First = Stars > 0 ? Values.nextInt() : 0;
  int Second = Stars > 1 ? Values.nextInt() : 0;
  auto Print = [&](auto Value) {
    if (Stars == 0)
      std::fprintf(Stream, Format.c_str(), Value);
    else if (Stars == 1)
      std::fprintf(Stream, Format.c_str(), First, Value);
    else
      std::fprintf(Stream, Format.c_str(), First, Second, Value);
  };
  if (Format.back() == '%')
    std::fputc('%', Stream);
  else if (std::strchr("aAeEfFgG", Format.back()))
    Print(Values.nextDouble());
  else if (std::strchr("sp", Format.back()))
    Print(Values.nextString());
  else if (Format.find_first_of("ljzt") != std::string::npos)
    Print(Values.nextWord());
  else
    Print(Values.nextInt());
}

/// The compiler has checked the format against the values.
void print(FILE *Stream, Record &Values) {
  flockfile(Stream);
  for (const char *Rest = Values.nextString(); *Rest;) {
    size_t Length = std::strcspn(Rest, "%");
    if (Length != 0) {
      std::fwrite(Rest, 1, Length, Stream);
    } else {
      Length = std::strspn(Rest + 1, GFX_FORMAT_OPTIONS) + 2;
      printConversion(Stream, {Rest, Length}, Values);
    }
    Rest += Length;
  }
  funlockfile(Stream);
}

void leaveEnding(Record &Failure) {
  Pending = {std::bit_cast<GfxEnding *>(Failure.nextWord()), {}};
  for (size_t I = 1; I < Failure.valueCount(); ++I)
    Pending->Values.at(I - 1) = Failure.nextWord();
}

[[noreturn]] void fail(Record &Failure) {
  if (Failure.kind() == GFX_RECORD_TRAP)
    __builtin_trap();
  if (Failure.kind() == GFX_RECORD_ABORT) {
    print(stderr, Failure);
    std::abort();
  }
  const char *Condition = Failure.nextString();
  const char *File = Failure.nextString();
  unsigned Line = Failure.nextInt();
  __assert_fail(Condition, File, Line, Failure.nextString());
}

void reportDropped(const GfxRegion &Region, uint32_t Dropped) {
  say(locate(Region) + ": the device's log is full: the output of " +
      (Dropped >= GFX_MAX_DROPPED ? "at least " : "") +
      std::to_string(Dropped) + " calls was dropped");
}

/// The used part of a log in device memory.
std::vector<uint64_t> fetch(Gpu &Where, const Buffer &Log, uint32_t Capacity) {
  GfxLog Header = {};
  Where.wait(Where.download(&Header, Log, 0, sizeof Header));
  std::vector<uint64_t> Words(sizeof Header / sizeof(uint64_t));
  if (Header.Used == 0)
    return Words;
  Words.resize(Words.size() + std::min(Header.Used, Capacity) +
               GFX_MAX_RECORD_WORDS);
  Where.wait(
      Where.download(Words.data(), Log, 0, std::span(Words).size_bytes()));
  return Words;
}

} // namespace

std::optional<Ending> takeEnding() {
  return Pending ? std::exchange(Pending, std::nullopt) : std::nullopt;
}

void KernelLogs::allocate(const Frame &Launch, Gpu &Where) {
  std::span<const GfxParam> Params = Launch.params();
  for (size_t I = 0; I < Params.size(); ++I) {
    if (Params[I].Kind != GFX_PARAM_LOG)
      continue;
    size_t Words = size_t{Params[I].Count} + GFX_MAX_RECORD_WORDS;
    size_t Size = sizeof(GfxLog) + Words * sizeof(uint64_t);
    static constexpr GfxLog Empty = {};
    // Threads claim their records with atomics.
    if (Where.info().HostAtomics) {
      Logs[I] = Where.allocateHost(Size);
      std::memcpy(Logs[I]->host(), &Empty, sizeof Empty);
    } else {
      Logs[I] = Where.allocate(Size);
      Where.upload(*Logs[I], 0, &Empty, sizeof Empty);
    }
  }
}

Argument KernelLogs::argument(size_t Param) const {
  return Argument::pointer(*Logs.at(Param), 0);
}

void KernelLogs::replay(const Frame &Launch, Gpu &Where) const {
  // An earlier piece has failed.
  if (Pending)
    return;
  std::vector<std::vector<uint64_t>> Fetched;
  std::vector<Record> Records;
  uint32_t Dropped = 0;
  for (const auto &[Param, Memory] : Logs) {
    const uint32_t Capacity = Launch.params()[Param].Count;
    const void *Start = Memory->host();
    if (!Start)
      Start = Fetched.emplace_back(fetch(Where, *Memory, Capacity)).data();
    const auto *Log = static_cast<const GfxLog *>(Start);
    const auto *Words = reinterpret_cast<const uint64_t *>(Log + 1);
    size_t End = std::min(Log->Used, Capacity);
    for (size_t At = 0; At < End; At += Records.back().size())
      Records.emplace_back(Words + At, Launch.Region.Rank);
    // Only one failure is ever reported, so further ones are no loss.
    if (End != 0 && !Records.back().fails())
      Dropped += Log->Dropped;
  }
  if (Dropped != 0)
    reportDropped(Launch.Region, Dropped);

  std::ranges::sort(Records, &Record::precedes);
  for (Record &Next : Records) {
    if (Next.kind() == GFX_RECORD_ENDING)
      return leaveEnding(Next);
    if (Next.fails())
      fail(Next);
    print(Next.kind() == GFX_RECORD_STDOUT ? stdout : stderr, Next);
  }
}

} // namespace gfx
