// Reference counts, the device calls, and host loops that move to the device.
// E2E: gpu
// RUN: %gfxcc -O2 -Wall -Wextra -qopenmp-offload=gfx -qopenmp %libomp -qoffload-all %s -o %t 2>&1 | FileCheck %s --check-prefix=BUILD --implicit-check-not=warning:
// RUN: %t 2>&1 | FileCheck %s -DDEVICE=%backend
// RUN: %gfxcc -O2 -Werror -qopenmp-offload=gfx -qno-offload %s -o %t.host
// RUN: %t.host 2>&1 | FileCheck %s --check-prefix=HOST --implicit-check-not=device=%backend
#include <cilk/cilk.h>
#include <omp.h>
#include <stdio.h>

enum { N = 100 };
static int a[N];

#define SAY(...) fprintf(stderr, __VA_ARGS__)

static void increment(int *p) {
#pragma omp target parallel for simd map(p[ : N])
  for (int i = 0; i < N; i++)
    p[i]++;
}

static void counts(void) {
  // CHECK: transfer device=[[DEVICE]]{{.*}} up=400 down=0
#pragma omp target enter data map(to : a)
  // CHECK-NEXT: transfer {{.*}} up=0 down=0
#pragma omp target enter data map(to : a[10 : ])
  // CHECK-NEXT: device=[[DEVICE]]{{.*}} up=0 down=0
  increment(a);
  // CHECK-NEXT: transfer {{.*}} up=0 down=0
#pragma omp target exit data map(from : a)
  // CHECK-NEXT: present 1, 0
  SAY("present %d, %d\n", omp_target_is_present(a, 0), a[0]);
  // CHECK-NEXT: transfer {{.*}} up=8 down=0
  // CHECK-NEXT: transfer {{.*}} up=0 down=0
  // CHECK-NEXT: transfer {{.*}} up=0 down=12
#pragma omp target enter data map(always, to : a[ : 2])
#pragma omp target enter data map(alloc : a)
#pragma omp target exit data map(always, from : a[ : 5])
  // CHECK-NEXT: transfer {{.*}} up=0 down=0
  // CHECK-NEXT: transfer {{.*}} up=0 down=0
#pragma omp target exit data map(release : a)
#pragma omp target exit data map(delete : a)
  // CHECK-NEXT: present 0, 0 1 0
  SAY("present %d, %d %d %d\n", omp_target_is_present(a, 0), a[1], a[2], a[5]);

  // Two clauses of one directive are one reference.
  // CHECK-NEXT: transfer {{.*}} up=400 down=0
  // CHECK-NEXT: device=[[DEVICE]]{{.*}} up=0 down=0
  // CHECK-NEXT: transfer {{.*}} up=0 down=400
#pragma omp target data map(from : a) map(to : a)
  increment(a);
}

static int onHost(int device) {
  int initial = -1;
#pragma omp target map(from : initial) device(device)
  initial = omp_is_initial_device();
  return initial;
}

static void devices(void) {
  int host = omp_get_initial_device(), first = onHost(0), last = onHost(host);
  // CHECK: devices 1 1 0 1
  // HOST: devices 0 1 1 1
  SAY("devices %d %d %d %d\n", omp_get_num_devices() > 0,
      omp_is_initial_device(), first, last);
  // CHECK-NEXT: device=cpu
  // CHECK-NEXT: default 1
  omp_set_default_device(host);
  increment(a);
  SAY("default %d\n", omp_get_default_device() == host);
  omp_set_default_device(0);
}

static int worker(void) { return omp_get_thread_num(); }

static void hostLoops(void) {
  long sum = 0;
  // CHECK-NEXT: .c:[[#@LINE+3]]: device=[[DEVICE]]
#pragma offload target(gfx)
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    a[i] = i;
  // CHECK-NEXT: .c:[[#@LINE+1]]: device=[[DEVICE]]
  cilk_for (int i = 0; i < N; i++)
    a[i] = i;
  // CHECK: .c:[[#@LINE+2]]: device=[[DEVICE]]
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += a[i];
  // BUILD: .c:[[#@LINE+3]]:{{.*}} warning: this loop stays on the host: it uses 'omp_get_thread_num'
#pragma omp parallel for num_threads(2) schedule(static)
  for (int i = 0; i < N; i++)
    a[i] = worker();
  // CHECK: sum 4950, workers 0 1
  // HOST: sum 4950, workers 0 0
  SAY("sum %ld, workers %d %d\n", sum, a[0], a[N - 1]);
}

int main(void) {
  counts();
  devices();
  hostLoops();
}
