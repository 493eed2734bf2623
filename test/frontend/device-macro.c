// What the second compile shows, and where it cannot be had.
// RUN: %gfxcc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: not %gfxcc -DBROKEN -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=BROKEN
// RUN: %gfxcc -DBROKEN -qno-offload -c %s -o %t.o
// RUN: not %gfxcc -E %s -o %t.i 2>&1 | FileCheck %s --check-prefix=APART
// RUN: %gfxcc -M %s -o %t.d
// RUN: not %gfxcc -x c-header %s -o %t.pch 2>&1 | FileCheck %s --check-prefix=PCH
// RUN: not %gfxcxx -x c++ -DLATE -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=LATE
// APART: error: this file tests __GFX__, and separate preprocessing
// PCH: error: a precompiled header or module cannot test __GFX__
#include <cilk/cilk.h>

#warning once
// CHECK: :[[@LINE-1]]:2: warning: once
// CHECK-NEXT: once

#if defined(BROKEN) && defined(__GFX__)
int broken = missing;
// BROKEN: :[[@LINE-1]]:14: error: use of undeclared identifier 'missing'
// BROKEN: error: this file does not compile for the device
#endif

#if defined(LATE) && defined(__GFX__)
int compute();
int late = compute();
// LATE: error: 'late' exists only under __GFX__
#endif

__declspec(target(gfx_kernel)) void halve(int *a, int n) {
#ifdef __GFX__
  n /= 2;
#endif
  cilk_for (int i = 0; i < n; i++)
    a[i] = 0;
  // CHECK: :[[@LINE-2]]:3: warning: this loop stays on the host: __GFX__
  // CHECK: note: the two versions differ here
}
