// The status clause says where a loop has run, and lets 'mandatory' fail softly.
// RUN: %gfxcc -O2 -w %s -o %t
// RUN: env GFX_CPU_BACKUP=1 %t 2>%t.log | FileCheck %s --check-prefix=%if gpu %{GPU%} %else %{CPU%}
// RUN: %gfxcc -O2 -w -qno-offload %s -o %t
// RUN: %t 2>%t.log | FileCheck %s --check-prefix=CPU
// GPU: success 1, disabled 2, error 3, error 3,
// CPU: disabled 1, disabled 2, disabled 3, disabled 4,
#include <cilk/cilk.h>
#include <offload.h>
#include <stdio.h>
#include <unistd.h>

static int v[9];
static _Offload_status s;

static void show(void) {
  const char *names[] = {"success", "disabled", "unavailable", "memory", "error"};
  printf("%s %d, ", names[s.result], v[8]);
}

int main(void) {
  for (int wanted = 1; wanted >= 0; wanted--) {
#pragma offload target(gfx) if (wanted) status(s)
    cilk_for (int i = 0; i < 9; i++)
      v[i]++;
    show();
  }
#pragma offload target(gfx) status(s)
  cilk_for (int i = 0; i < 9; i++)
    v[i] += getpid() > 0;
  show();
#pragma offload target(gfx) mandatory status(s)
  cilk_for (int i = 0; i < 9; i++)
    v[i] += getpid() > 0;
  show();
}
