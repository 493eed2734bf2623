// GFX_TRACE and GFX_DUMP, in a program that forks and then stops with an error.
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir && %gfxcc -O2 %s -o program
// DEFINE: %{run} = env GFX_ZERO_COPY=0 GFX_HOST_JIT_WORK=0 GFX_CPU_BACKUP=1
// RUN: %{run} GFX_TRACE=t.json GFX_DUMP='a dump' not ./program
// RUN: python3 %S/../Inputs/check_trace.py %backend t.json t.*.json

// The command repeats the code, and cached code is dumped like fresh code.
// RUN: sh 'a dump'/we_ird_.c-7-*.sh > again
// RUN: find 'a dump' -name '*.spv' -o -name '*.ptx' -o -name '*.o' > found
// RUN: xargs -d '\n' cmp again < found
// RUN: grep 'define .*gfx.body' 'a dump'/we_ird_.c-7-*.ll
// RUN: %{run} GFX_DUMP=warm GFX_TRACE=p%%p.json not ./program 2>&1 | grep -a code=cache
// RUN: diff -r 'a dump' warm && ls p[0-9]*.json | count 2

// A later rank leaves the first one's file alone.
// RUN: cp t.json first && %{run} GFX_JIT=0 GFX_DUMP=embedded GFX_TRACE=t.json \
// RUN:   OMPI_COMM_WORLD_RANK=1 not ./program
// RUN: cmp t.json first && ls t.*.json | count 3
// RUN: %if spirv %{ sh embedded/*-embedded-*.sh | cmp - embedded/*.spv %}
#include <cilk/cilk.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void increment(int *a, int length);

int main(void) {
  int *a = calloc(100, sizeof *a);
  increment(a, 100);
  if (fork() == 0) {
#pragma offload_transfer target(gfx) if (0) in(a : length(100))
    _exit(0);
  }
  wait(NULL);
  increment(a, 99);
}

#line 5 "some/we\"ird\377.c"
static void increment(int *a, int length) {
#pragma offload target(gfx) inout(a : length(length))
  cilk_for (int i = 0; i < 100; i++)
    a[i] += 1;
}
