// Hands out the orders, and starts threads for them.
#include "runtime/code/Workshop.h"

#include "runtime/device/DriverUse.h"
#include "runtime/support/StandardStreams.h"
#include "runtime/support/Subprocess.h"

namespace gfx {

const Variant &Commission::await() {
  if (Ready)
    return Code;
  std::lock_guard Lock(Making);
  if (Started.exchange(true))
    return Code;
  try {
    Make(Code);
  } catch (const std::exception &Problem) {
    Code.Failure = Problem.what();
  }
  Make = nullptr;
  Ready = true;
  return Code;
}

Workshop::~Workshop() {
  std::unique_lock Lock(Mutex);
  Closing = true;
  Lock.unlock();
  Placed.notify_all();
  Threads.clear();
}

void Workshop::place(const std::shared_ptr<Commission> &New, Need How) {
  std::lock_guard Lock(Mutex);
  Waiting.insert(How == Need::Certain ? Waiting.begin() : Waiting.end(), New);
  std::erase_if(Owed, std::mem_fn(&Commission::isReady));
  if (How == Need::Certain)
    Owed.push_back(New);
  if (Waiting.size() > Idle && Threads.size() < MostThreads)
    if (auto Started = Thread::startAside([this] { serve(); }))
      Threads.push_back(std::move(Started));
  Placed.notify_one();
}

void Workshop::serve() {
  constexpr std::chrono::seconds Patience(1);
  KeptHelper Compiler;
  auto IsCalled = [&] { return Closing || !Waiting.empty(); };
  for (std::unique_lock Lock(Mutex);; Lock.lock()) {
    ++Idle;
    if (!Placed.wait_for(Lock, Patience, IsCalled)) {
      Lock.unlock();
      Compiler.dismiss();
      Lock.lock();
      Placed.wait(Lock, IsCalled);
    }
    --Idle;
    if (Closing)
      return;
    const std::shared_ptr<Commission> Next = std::move(Waiting.front());
    Waiting.pop_front();
    Lock.unlock();
    const DriverUse InDriver;
    if (DriverUse::refusal() || Next->isStarted())
      continue;
    const ReserveStandardStreams Reserved;
    Next->await();
  }
}

void Workshop::finish() {
  std::unique_lock Lock(Mutex);
  const std::vector<std::shared_ptr<Commission>> Last = std::exchange(Owed, {});
  Waiting.assign(Last.rbegin(), Last.rend());
  Lock.unlock();
  const DriverUse InDriver;
  for (const std::shared_ptr<Commission> &Each : Last)
    if (!DriverUse::refusal())
      Each->await();
}

} // namespace gfx
