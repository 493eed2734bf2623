// Make learns of the headers that only one of the two compiles reads.
// RUN: mkdir -p %t/system && cd %t && touch host.h device.h system/library.h
// RUN: %gfxcc -I. -isystem system -MD -MP -c %s -o all.o
// RUN: FileCheck %s --input-file=all.d --check-prefixes=CHECK,ALL
// RUN: %gfxcc -I. -isystem system -MMD -MP -c %s -o user.o
// RUN: FileCheck %s --input-file=user.d --implicit-check-not=library.h

// CHECK: .o:
// CHECK: host.h
// CHECK: device.h
// ALL: system/library.h
// CHECK: host.h:
// CHECK: device.h:

#ifdef __GFX__
#include "device.h"
#include <library.h>
#else
#include "host.h"
#endif
