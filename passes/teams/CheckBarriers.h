// Reports a barrier that only some threads of a team reach:
//
//   if (omp_get_thread_num() == 0) {
//   #pragma omp barrier
//   }
//
// What depends on data, or on a number that only the launch knows, is possible
// and not certain, so it is not reported.
#pragma once

#include "passes/loops/ForCall.h"

namespace gfx {

/// The iterations of \p Region are threads.
void checkBarriers(const ForCall &Region);

} // namespace gfx
