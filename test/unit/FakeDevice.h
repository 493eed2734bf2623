// A device with memory of its own, which runs a C++ function as its kernel. It
// fails a test that breaks a rule of Device.h, and can fail any call.
#pragma once

#include "runtime/device/Device.h"
#include "runtime/support/Span.h"

#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <sys/mman.h>

namespace gfx::test {

/// Outlives the device, so that a test can look at it at any time.
struct FakeState {
  DeviceInfo Info;
  std::function<void(uint32_t Groups, std::span<const Argument>)> Body;
  std::map<std::string, ErrorKind> Failing; ///< By the function's name.

  std::recursive_mutex Mutex;
  std::map<std::string, int> Calls;
  uint64_t Up = 0;
  uint64_t Down = 0;
  uint64_t Copied = 0;        ///< Within the device.
  uint64_t UsedElsewhere = 0; ///< Of its memory.
  int LiveBuffers = 0;
  SpanSet Pinned;
  std::set<const Buffer *> Buffers;

  /// The runtime abandons a lost device's buffers on purpose.
  ~FakeState() {
    while (!Failing.empty() && !Buffers.empty())
      delete *Buffers.begin();
  }

  std::unique_lock<std::recursive_mutex> enter(const std::string &Call) {
    std::unique_lock Lock(Mutex);
    ++Calls[Call];
    if (Failing.contains(Call))
      throw Error(Call + " failed", Failing[Call]);
    return Lock;
  }
};

class FakeBuffer : public Buffer {
public:
  enum class Kind { Device, Host, Pin, Migrating };
  static constexpr std::align_val_t Alignment{256};

  FakeBuffer(FakeState &State, Kind Sort, void *Start, size_t Size)
      : Buffer(Size, Sort == Kind::Device ? nullptr : Start), State(State),
        Sort(Sort), Start(static_cast<std::byte *>(Start)) {
    EXPECT_NE(Size, 0U);
    ++State.LiveBuffers;
    State.Buffers.insert(this);
    if (Sort == Kind::Migrating)
      return;
    if (Sort != Kind::Pin) {
      std::memset(Start, 0xCD, Size);
      return;
    }
    EXPECT_TRUE(isEmpty(State.Pinned.firstIn(bytes()))) << "pins overlap";
    State.Pinned.add(bytes());
  }
  ~FakeBuffer() override {
    std::lock_guard Lock(State.Mutex);
    --State.LiveBuffers;
    State.Buffers.erase(this);
    if (Sort == Kind::Pin)
      State.Pinned.remove(bytes());
    else if (Sort == Kind::Migrating)
      munmap(Start, size());
    else
      operator delete(Start, Alignment);
  }

  /// Checks that the access lies inside the buffer.
  static std::byte *at(const Buffer &Memory, uint64_t Offset, size_t Size) {
    if (Size == 0 || Offset > Memory.size() || Size > Memory.size() - Offset)
      throw std::out_of_range("an access leaves its buffer");
    return static_cast<const FakeBuffer &>(Memory).Start + Offset;
  }

private:
  Span bytes() const { return spanOf(Start, size()); }

  FakeState &State;
  Kind Sort;
  std::byte *Start;
};

class FakeKernel : public Kernel {
public:
  std::vector<std::byte> nativeBinary() const override {
    return {std::byte{42}};
  }
  uint32_t maxGroupSize() const override { return 64; }
};

class FakeDevice : public Device {
public:
  explicit FakeDevice(FakeState &State) : Device(State.Info), State(State) {}

  std::unique_ptr<Buffer> allocate(size_t Size) override {
    return create("allocate", FakeBuffer::Kind::Device, Size);
  }
  std::unique_ptr<Buffer> allocateHost(size_t Size) override {
    return create("allocateHost", FakeBuffer::Kind::Host, Size);
  }
  uint64_t freeMemory() override { return info().Memory - State.UsedElsewhere; }
  /// The child of a fork lacks it, as it does CUDA's.
  std::unique_ptr<Buffer> allocateMigrating(size_t Size) override {
    auto Lock = State.enter("allocateMigrating");
    void *Start = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    madvise(Start, Size, MADV_DONTFORK);
    madvise(Start, Size, MADV_NOHUGEPAGE);
    return std::make_unique<FakeBuffer>(State, FakeBuffer::Kind::Migrating,
                                        Start, Size);
  }
  /// The pages leave the host, and their contents are lost.
  Event prefetch(const Buffer &Memory, size_t Offset, size_t Size) override {
    auto Lock = State.enter("prefetch");
    madvise(FakeBuffer::at(Memory, Offset, Size), Size, MADV_DONTNEED);
    return {};
  }
  std::unique_ptr<Buffer> pin(void *Host, size_t Size, bool) override {
    auto Lock = State.enter("pin");
    return std::make_unique<FakeBuffer>(State, FakeBuffer::Kind::Pin, Host,
                                        Size);
  }
  Event upload(const Buffer &To, size_t Offset, const void *From, size_t Size,
               Stream) override {
    auto Lock = State.enter("upload");
    EXPECT_EQ(To.host(), nullptr);
    EXPECT_EQ(Offset % 16, addressOf(From) % 16) << "not congruent";
    std::memcpy(FakeBuffer::at(To, Offset, Size), From, Size);
    State.Up += Size;
    return {};
  }
  Event download(void *To, const Buffer &From, size_t Offset, size_t Size,
                 Stream) override {
    auto Lock = State.enter("download");
    std::memcpy(To, FakeBuffer::at(From, Offset, Size), Size);
    State.Down += Size;
    return {};
  }
  Event copy(const Buffer &To, size_t ToOffset, const Buffer &From,
             size_t FromOffset, size_t Size) override {
    auto Lock = State.enter("copy");
    std::memcpy(FakeBuffer::at(To, ToOffset, Size),
                FakeBuffer::at(From, FromOffset, Size), Size);
    State.Copied += Size;
    return {};
  }
  std::unique_ptr<Kernel> load(CodeFormat Format,
                               std::span<const std::byte>) override {
    State.enter(Format == CodeFormat::Native ? "loadNative" : "load");
    return std::make_unique<FakeKernel>();
  }
  Event launch(const Kernel &, uint32_t Groups, uint32_t,
               std::span<const Argument> Arguments) override {
    auto Lock = State.enter("launch");
    State.Body(Groups, Arguments);
    return {};
  }
  void wait(Event) override { State.enter("wait"); }
  void finish() override { State.enter("finish"); }

private:
  std::unique_ptr<Buffer> create(const char *Call, FakeBuffer::Kind Sort,
                                 size_t Size) {
    auto Lock = State.enter(Call);
    return std::make_unique<FakeBuffer>(
        State, Sort, operator new(Size, FakeBuffer::Alignment), Size);
  }

  FakeState &State;
};

} // namespace gfx::test
