// Runs both versions of each program whose seed is an argument, on equal data,
// and prints a line that says whether their arrays and guard bytes agree. It
// ends after one that disagrees, which may have left data on the device.
#define _GNU_SOURCE
#include "program.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { Page = 4096, Guard = 256, MostArrays = 256 };
/// The data repeats after this many elements, which no tile divides.
enum { Period = 4099 };
static const long ArenaBytes = 1L << 31;

typedef struct {
  const char *Name;
  long Size;
  /// Offsets in the arena: of the guard bytes, and of the elements.
  long Low, High, Begin, End;
} Array;

static char *Arena;
static long Used;
static Array Arrays[MostArrays];
static int ArrayCount;
static uint64_t State;

long hide(long Number) { return Number; }
void *hide_pointer(void *Pointer) { return Pointer; }

static void require(int Holds, const char *What) {
  if (!Holds) {
    fprintf(stderr, "driver: cannot %s\n", What);
    exit(2);
  }
}

static int64_t nextRandom(void) {
  State = State * 6364136223846793005u + 1442695040888963407u;
  return (int64_t)State;
}

/// Floats are from -8 to 8.
static char *fillElement(char *At, const char *Filling) {
  for (; *Filling; ++Filling) {
    double Double = nextRandom() * 0x1p-60;
    float Float = Double;
    if (*Filling == 'd')
      At = mempcpy(At, &Double, sizeof Double);
    else if (*Filling == 'f')
      At = mempcpy(At, &Float, sizeof Float);
    else
      *At++ = State >> 56;
  }
  return At;
}

static long roundUp(long Bytes, long Unit) {
  return (Bytes + Unit - 1) / Unit * Unit;
}

void *make_array(const char *Name, long Count, long Size, const char *Filling,
                 long Skew) {
  long Bytes = Count * Size;
  long Begin = Skew < 0 ? roundUp(Used + Guard + Bytes, Page) - Bytes
                        : roundUp(Used + Guard, 64) + Skew;
  long End = Begin + Bytes, High = Skew < 0 ? End : End + Guard;
  require(ArrayCount < MostArrays && High + Page <= ArenaBytes,
          "hold the arrays");
  Arrays[ArrayCount++] = (Array){Name, Size, Used, High, Begin, End};
  memset(Arena + Used, 0x5a, Begin - Used);
  memset(Arena + End, 0x5a, High - End);
  Used = High;
  if (Skew < 0) {
    require(!mprotect(Arena + End, Page, PROT_NONE), "make a fence");
    Used += Page;
  }

  char *Data = Arena + Begin, *At = Data;
  for (long I = 0; I < Count && I < Period; ++I)
    At = fillElement(At, Filling);
  for (long Step = At - Data, Left; (Left = Arena + End - At) > 0;)
    At = mempcpy(At, Data, Left < Step ? Left : Step);
  return Data;
}

void make_subscripts(int32_t *Array, long Count, uint32_t Modulus) {
  for (long I = 0; I < Count; ++I)
    Array[I] = (uint32_t)Array[I] % Modulus;
}

static void run(const char *Version, const char *Seed, char *Memory) {
  char Name[64];
  snprintf(Name, sizeof Name, "%s_%s", Version, Seed);
  void (*Program)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, Name);
  require(Program != NULL, "find the program");
  Arena = Memory;
  Used = ArrayCount = 0;
  State = strtoull(Seed, NULL, 10);
  Program();
  require(!mprotect(Arena, roundUp(Used, Page), PROT_READ | PROT_WRITE),
          "remove the fences");
}

static void printBytes(const char *Label, const char *Bytes, long Count) {
  printf(" %s 0x", Label);
  while (Count--)
    printf("%02x", (unsigned char)Bytes[Count]);
}

static bool compare(const char *Seed, const char *Serial, const char *Ours) {
  for (const Array *A = Arrays; A < Arrays + ArrayCount; ++A) {
    if (!memcmp(Serial + A->Low, Ours + A->Low, A->High - A->Low))
      continue;
    long At = A->Low;
    while (Serial[At] == Ours[At])
      ++At;
    if (At < A->Begin || At >= A->End) {
      printf("%s differs: byte %ld of %s, which has %ld, was written\n", Seed,
             At - A->Begin, A->Name, A->End - A->Begin);
      return false;
    }
    At -= (At - A->Begin) % A->Size;
    printf("%s differs: %s[%ld]", Seed, A->Name, (At - A->Begin) / A->Size);
    printBytes("is", Ours + At, A->Size);
    printBytes("and should be", Serial + At, A->Size);
    printf("\n");
    return false;
  }
  printf("%s agrees\n", Seed);
  return true;
}

int main(int Count, char **Seeds) {
  char *Serial = mmap(NULL, 2 * ArenaBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(Serial != MAP_FAILED, "map the arenas");
  char *Ours = Serial + ArenaBytes;
  setlinebuf(stdout);
  for (int I = 1; I < Count; ++I) {
    printf("%s stopped in its serial version\n", Seeds[I]);
    run("serial", Seeds[I], Serial);
    printf("%s stopped\n", Seeds[I]);
    run("offloaded", Seeds[I], Ours);
    if (!compare(Seeds[I], Serial, Ours))
      break;
  }
  return 0;
}
