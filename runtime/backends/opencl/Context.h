// An OpenCL context for one device, with an in-order queue for each stream.
#pragma once

#include "runtime/backends/opencl/Device.h"
#include "runtime/device/Streams.h"
#include "runtime/support/Span.h"

namespace gfx::opencl {

/// Where a command goes, and the events that it must follow.
struct Slot {
  cl_command_queue Queue;
  std::vector<cl_event> After;

  cl_uint waitCount() const { return After.size(); }
  const cl_event *waitList() const {
    return After.empty() ? nullptr : After.data();
  }
};

bool isPending(cl_event Done);

class Context {
public:
  explicit Context(const Description &Target);
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context() { Work.drain(); }

  const Description &target() const { return Target; }
  cl_context handle() const { return Handle.get(); }
  Streams<_cl_event> &work() { return Work; }

  /// Calls Enqueue, under the stream's lock, with a Slot and the place for the
  /// event of its last command.
  template <typename Function> Event submit(Stream Where, Function Enqueue) {
    return Work.submit(Where, [&](const auto &After) {
      Slot Next{Queues[static_cast<size_t>(Where)].get(),
                Streams<_cl_event>::handles(After)};
      cl_event Last = nullptr;
      Enqueue(Next, &Last);
      Owned<cl_event> Done(Last);
      checkOrLose(api().clFlush(Next.Queue), "clFlush");
      return Done;
    });
  }

  /// Buffers over overlapping host memory are undefined, so each one reserves
  /// its bytes. False if some are taken. So of two read-only arrays that are
  /// rounded outward into one cache line, the second is copied.
  bool reserve(Span Bytes);
  void unreserve(Span Bytes);

  /// The driver's own host memory, such as SVM, needs no buffer over it.
  void noteUsm(Span Bytes, bool Allocated);
  bool isUsm(Span Bytes);

private:
  const Description &Target;
  Owned<cl_context> Handle;
  std::array<Owned<cl_command_queue>, StreamCount> Queues;
  Streams<_cl_event> Work;
  std::mutex ReservedLock;
  SpanSet Reserved;
  SpanSet UsmBlocks;
};

} // namespace gfx::opencl
