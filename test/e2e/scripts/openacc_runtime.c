// <openacc.h>, both reference counts, queues, tables of pointers and the choice
// of a device.
// E2E: real-driver
// RUN: %gfxcc -O2 -Werror -qopenacc %s -o %t
// RUN: env GFX_ZERO_COPY=0 %t all 2>%t.log | FileCheck %s --check-prefixes=CHECK,DEVICE
// RUN: env ACC_DEVICE_TYPE=not_host ACC_DEVICE_NUM=0 %t 2>%t.log | FileCheck %s --check-prefix=DEVICE
// RUN: env ACC_DEVICE_TYPE=HOST %t 2>%t.log | FileCheck %s --check-prefix=HOST
// RUN: not env ACC_DEVICE_TYPE=abacus %t 2>&1 | FileCheck %s --check-prefix=TYPE
// RUN: not env ACC_DEVICE_NUM=first %t 2>&1 | FileCheck %s --check-prefix=NUMBER
// RUN: not %t absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// TYPE: ACC_DEVICE_TYPE='abacus' is not valid
// NUMBER: ACC_DEVICE_NUM='first' is not valid
// DEVICE: type is host=0, ran on host=0, GPUs=1
// HOST: type is host=1, ran on host=1
// clang-format off
#include <openacc.h>
#include <stdio.h>
#include <string.h>

enum { N = 1000 };
static int a[N];

static void bump(int *p, int queue) {
#pragma acc parallel loop async(queue)
  for (int i = 0; i < N; i++)
    p[i]++;
}

static void report(const char *what) {
  printf("%s: present=%d a=%d\n", what, acc_is_present(a, sizeof a), a[N - 1]);
}

static void counts(void) {
  acc_copyin(a, sizeof a);
#pragma acc enter data copyin(a)
  bump(a, acc_async_sync);
#pragma acc exit data copyout(a)
  report("one left"); // CHECK: one left: present=1 a=0
  acc_copyout(a, sizeof a);
  report("none left"); // CHECK: none left: present=0 a=1

#pragma acc data copy(a)
  {
    acc_create(a, sizeof a);
    acc_create(a, sizeof a);
    bump(a, acc_async_sync);
#pragma acc exit data copyout(a) finalize
    acc_delete(a, sizeof a);
    report("structured"); // CHECK: structured: present=1 a=1
#pragma acc enter data create(a)
  }
  report("dynamic"); // CHECK: dynamic: present=1 a=1
  acc_update_self(a, sizeof a);
  bump(a, acc_async_sync);
  acc_delete_finalize(a, sizeof a);
  report("deleted"); // CHECK: deleted: present=0 a=2
}

static void queues(void) {
#pragma acc data copy(a)
  {
    bump(a, 1);
#pragma acc wait(1) async(2)
    bump(a, 2);
#pragma acc update self(a) async(2)
    acc_wait(2);
    report("waited"); // CHECK: waited: present=1 a=4
#pragma acc set default_async(7)
    bump(a, acc_async_noval);
    while (!acc_async_test(7)) {}
    printf("%d %d\n", acc_get_default_async(), acc_async_test_all() != 0); // CHECK: 7 1
  }
  bump(a, 3);
#pragma acc wait
  report("unmapped"); // CHECK: unmapped: present=0 a=6
}

static void memory(void) {
  int *device = acc_malloc(sizeof a);
  acc_memcpy_to_device(device, a, sizeof a);
  bump(device, acc_async_sync);
  acc_memcpy_from_device(a, device, sizeof a);
  acc_free(device);
  report("allocated"); // CHECK: allocated: present=0 a=7
}

// Level Zero's test driver has no way to follow these pointers.
static void tables(void) {
  int *rows[] = {a + 100, a + 500, a + 300}, **table = rows;
#pragma acc data copy(table[0:3][0:9])
  {
    table[2][4] = 1000;
#pragma acc update device(table[2:1][4:1])
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 9; j++)
        table[i][j] += i * j;
  }
  printf("rows: %d %d %d\n", a[508], a[509], a[304]); // CHECK: rows: 15 7 1008
}

int main(int argc, char **argv) {
  if (argc > 1 && !strcmp(argv[1], "absent")) {
    // ABSENT: c:[[@LINE+1]]: error: 'a' is not present
#pragma acc update self(a)
  }
  int on_host = -1;
#pragma acc serial copyout(on_host)
  on_host = acc_on_device(acc_device_host);
  printf("type is host=%d, ran on host=%d, GPUs=%d\n", acc_get_device_type() == acc_device_host,
         on_host, acc_get_num_devices(acc_device_not_host) > 0);
  if (argc > 1) {
    counts();
    queues();
    memory();
    tables();
  }
}
