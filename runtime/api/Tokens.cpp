// strtok has one state for the whole process, and some drivers use it. They get
// their own, since they may start or compile while the program reads its input.
#include "runtime/api/Interpose.h"
#include "runtime/api/Process.h"
#include "runtime/device/DriverUse.h"

#include <cstring>

using namespace gfx;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
GFX_EXPORT char *strtok(char *Text, const char *Separators) noexcept {
  thread_local char *Rest = nullptr;
  return DriverUse::isOnThisThread()
             ? strtok_r(Text, Separators, &Rest)
             : theirs<strtok>("strtok")(Text, Separators);
}
