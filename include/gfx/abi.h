/* The contract between compiled programs and libgfxrt, and the format of a
   kernel image. Version 1 of both is frozen: a binary that was built with it
   must run on every later runtime. The end of this file says how it may grow.

   Programs do not include this header. docs/internals/ir.md has the compiler's
   side. */
#ifndef GFX_ABI_H
#define GFX_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GFX_ABI_VERSION 1
#define GFX_IMAGE_VERSION 1

/* The most dimensions in one iteration space. Deeper loops stay inner loops. */
#define GFX_MAX_RANK 6

/* The most threads in a team. */
#define GFX_MAX_TEAM_SIZE 4096

/* The most alignment that memory keeps when it is copied to a device. */
#define GFX_MAX_ALIGNMENT 16

/* How far a pointer that gfx-jit is told is --near may reach, either way. */
#define GFX_NEAR_BYTES 0x78000000

/*===-- Values ------------------------------------------------------------===*/

enum GfxType {
  GFX_TYPE_OTHER, /* Plain bytes, on which no operator is known. */
  GFX_TYPE_I8,
  GFX_TYPE_U8, /* Also bool. */
  GFX_TYPE_I16,
  GFX_TYPE_U16,
  GFX_TYPE_I32,
  GFX_TYPE_U32,
  GFX_TYPE_I64,
  GFX_TYPE_U64,
  GFX_TYPE_F32,
  GFX_TYPE_F64
};

/* How the copies of a variable, one for each part of a loop, are combined. */
enum GfxOp {
  GFX_OP_PRIVATE, /* Not at all. */
  GFX_OP_LAST,    /* The copy of the part with the last iteration survives. */
  GFX_OP_ADD,     /* Also '-'. The identity for floats is -0.0. */
  GFX_OP_MUL,
  GFX_OP_AND,
  GFX_OP_OR,
  GFX_OP_XOR,
  GFX_OP_LOGICAL_AND,
  GFX_OP_LOGICAL_OR,
  GFX_OP_MIN,  /* part < total ? part : total; from +infinity for floats. */
  GFX_OP_MAX,  /* part > total ? part : total; from -infinity for floats. */
  GFX_OP_FMIN, /* fmin(total, part), from NaN. */
  GFX_OP_FMAX, /* fmax(total, part), from NaN. */
  /* The least part survives whole, as __gfx_record describes. */
  GFX_OP_RECORD
};

/* Host addresses from Begin up to End. Empty when Begin >= End. */
typedef struct GfxSpan {
  uint64_t Begin;
  uint64_t End;
} GfxSpan;

/*===-- Kernel images -----------------------------------------------------===*/

enum GfxParamKind {
  GFX_PARAM_SCALAR,
  GFX_PARAM_POINTER,
  /* Points to an accumulator of Count elements, which Op and Type describe.
     If Count is 0, the variable is GfxArg::Written, and the code must be
     compiled for a length. Op may be GFX_OP_PRIVATE. */
  GFX_PARAM_REDUCTION,
  /* Points to a GfxLog of Count words, which the runtime provides. Only a GPU
     runs a kernel that has one. */
  GFX_PARAM_LOG
};

enum GfxParamFlags {
  GFX_PARAM_READ = 1,
  GFX_PARAM_WRITTEN = 2,
  /* An integer that addresses or inner loop bounds depend on, so that code
     compiled for its value is likely to be faster. */
  GFX_PARAM_SHAPE = 4,
  /* For advice: the pointer's name is that of a container that holds it. */
  GFX_PARAM_CONTAINER = 8,
  /* An integer without whose value no code can be made: a number of threads, or
     the length of a local array. */
  GFX_PARAM_REQUIRED = 16,
  /* With GFX_NEEDS_HOPS: no pointer that the loop follows is loaded through it.
   */
  GFX_PARAM_LEAF = 32
};

typedef struct GfxParam {
  uint8_t Kind;
  uint8_t Flags;
  uint8_t Op;
  uint8_t Type;
  uint32_t Count;
} GfxParam;

/* What a kernel asks of a device. */
enum GfxNeeds {
  GFX_NEEDS_FP64 = 1,
  GFX_NEEDS_INT64_ATOMICS = 2,
  /* It follows or stores pointers that are not parameters, so memory must
     have its host address on the device. */
  GFX_NEEDS_HOST_ADDRESSES = 4,
  /* With the last: it has no atomics, other than on its logs. */
  GFX_NEEDS_NO_ATOMICS = 8,
  /* Likewise: a field that bounds how many loads of pointers lie between a
     parameter and any access. It is 1 for rows[i][j], and 0 if none is known.
   */
  GFX_NEEDS_HOPS = 0x70
};

#define GFX_NEEDS_HOPS_SHIFT 4

enum GfxPartKind {
  GFX_PART_LOCATION,      /* "file:line", for people. */
  GFX_PART_BITCODE,       /* One iteration; see passes/kernel/Extract.h. */
  GFX_PART_SPIRV,         /* A GfxPlan, then SPIR-V that assumes nothing. */
  GFX_PART_NATIVE,        /* A GfxPlan, then a binary for Arch. */
  GFX_PART_NO_NATIVE,     /* Why there is no binary for Arch, for people. */
  GFX_PART_FP64_LOCATION, /* "file:line:column" of a use of double. */
  GFX_PART_RESULTS        /* 32 bits of GfxResultFlags, then GfxFields. */
};

/* What GFX_VERIFY must know of a loop to run it again and compare, and the
   runtime to run other code in its place. */
enum GfxResultFlags {
  GFX_RESULTS_PRINTED = 1,
  GFX_RESULTS_VOLATILE = 2,
  /* It uses what an atomic operation has read. */
  GFX_RESULTS_UNORDERED = 4,
  /* It has arithmetic that two devices may round differently. */
  GFX_RESULTS_ROUNDED = 8,
  /* It has a GFX_OP_LAST variable. */
  GFX_RESULTS_LAST = 16,
  /* On one GPU, code for any facts and any plan gives the same bits, but see
     GFX_RESULTS_EXTREMES. */
  GFX_RESULTS_STEADY = 32,
  /* It has no inner loop, atomic, reduction or team. */
  GFX_RESULTS_STRAIGHT = 64,
  /* It has fmin or fmax, so it is steady only where those put -0 below +0. */
  GFX_RESULTS_EXTREMES = 128
};

/* Size bytes that recur every Stride bytes, from Offset bytes after a pointer
   parameter. They hold numbers of Type. With GFX_TYPE_OTHER they may differ
   between two right runs, as padding does. */
typedef struct GfxField {
  uint32_t Param;
  uint32_t Type;
  uint32_t Stride;
  uint32_t Offset;
  uint32_t Size;
} GfxField;

typedef struct GfxPart {
  uint32_t Kind;
  uint32_t Offset; /* From the start of the image; a multiple of 8. */
  uint32_t Size;
  char Arch[20]; /* Ends with a zero. */
} GfxPart;

#define GFX_IMAGE_MAGIC "GFXIMAGE"
#define GFX_IMAGE_SECTION "gfx_images"

/* The header of an image, aligned to 8 bytes. ParamCount GfxParams follow it,
   then PartCount GfxParts, then the parts' bytes. It holds no addresses. */
typedef struct GfxImage {
  char Magic[8];
  uint32_t Version;
  uint32_t Size;      /* Of the whole image; a multiple of 8. */
  uint64_t Digest[2]; /* XXH3-128 of the bitcode: low half, high half. */
  uint32_t Needs;
  uint32_t Rank;
  uint32_t ParamCount;
  uint32_t PartCount;
} GfxImage;

/* The entry point of all generated code.

   On a GPU it takes Rank 64-bit trip counts, outermost first, and then each
   parameter. A scalar is 64 bits. A pointer is an address in PTX, and in SPIR-V
   a buffer followed by a signed 64-bit byte offset. A reduction is passed like
   a pointer, to room for one accumulator per group. Each group fills its own,
   and the runtime combines them in order.

   On the CPU it is a GfxHostKernel. */
#define GFX_KERNEL_NAME "gfx_kernel"

/* Runs the box of iterations from Begin up to End, which is not empty. Params
   has one value for each parameter. That of a reduction is the address of an
   initialised accumulator, which the call adds to. */
typedef void GfxHostKernel(const uint64_t *Params, const uint64_t *Begin,
                           const uint64_t *End);

/* How to launch a piece of generated code. It precedes that code everywhere:
   in images, in the output of gfx-jit and in the cache.

   A GPU grid has one dimension: groups of GroupSize threads, as many as
       min(MaxGroups, Scale * product of ceil(count[d] / Tile[d])).
   The code is right for every count that its facts allow.

   On the CPU, boxes that start at multiples of Tile are the fastest. */
typedef struct GfxPlan {
  uint32_t GroupSize;
  uint32_t MaxGroups;
  uint64_t Scale;
  uint32_t Tile[GFX_MAX_RANK];
} GfxPlan;

/*===-- Logs --------------------------------------------------------------===*/

/* What a kernel prints. Records of 64-bit words follow this header. One that
   starts within the log's Count words is written whole; others are dropped. */
typedef struct GfxLog {
  uint32_t Used; /* Words. */
  uint32_t Dropped;
} GfxLog;

/* A record is a header word, the iteration's Rank indices, and values. Strings
   are host addresses of constants. The header's low byte is the kind. */
enum GfxRecordKind {
  GFX_RECORD_STDOUT, /* A format and its arguments. */
  GFX_RECORD_STDERR,
  /* The rest are failures, which end the program. */
  GFX_RECORD_ASSERT, /* The condition, file, line and function. */
  GFX_RECORD_ABORT,  /* A format and its arguments, for standard error. */
  GFX_RECORD_TRAP,
  /* A GfxEnding's address, then its values. That may also throw. */
  GFX_RECORD_ENDING
};

/* Runs on the host the rest of an iteration that cannot return, as when that
   exits or throws. It ends by calling __gfx_ending_returned, which stops the
   program, so that a runtime without GFX_RECORD_ENDING fails to link. */
typedef void GfxEnding(const uint64_t *Values);
__attribute__((noreturn)) void __gfx_ending_returned(void);

/* The header's next byte counts the values. Then each value has a bit, which
   says that it is a float standing for a double. */
#define GFX_RECORD_COUNT_SHIFT 8
#define GFX_RECORD_FLOAT_SHIFT 16
#define GFX_MAX_RECORD_VALUES 48
#define GFX_MAX_RECORD_WORDS (1 + GFX_MAX_RANK + GFX_MAX_RECORD_VALUES)

/* Where Dropped stops counting. */
#define GFX_MAX_DROPPED 0x80000000U

/* What may stand in a format between a '%' and its conversion letter. */
#define GFX_FORMAT_OPTIONS "-+ #'0123456789.*hljzt"

/*===-- Clauses -----------------------------------------------------------===*/

enum GfxClauseKind {
  GFX_CLAUSE_NONE,   /* Names a scalar, which needs no clause. */
  GFX_CLAUSE_TARGET, /* Count is the device's number, or -1 for the default. */
  GFX_CLAUSE_IF,     /* Count is the condition. */
  GFX_CLAUSE_IN,
  GFX_CLAUSE_OUT,
  GFX_CLAUSE_INOUT,
  GFX_CLAUSE_PIN,
  GFX_CLAUSE_NOCOPY,
  GFX_CLAUSE_SIGNAL,    /* Base is the tag. */
  GFX_CLAUSE_WAIT,      /* Base is the tag. */
  GFX_CLAUSE_GRAINSIZE, /* Count is iterations of the outermost loop. */
  /* These two follow a GFX_CLAUSE_NOCOPY, and cover the host's bytes from which
     the device's are filled, or which they fill. */
  GFX_CLAUSE_SOURCE,
  GFX_CLAUSE_DESTINATION,
  GFX_CLAUSE_STATUS, /* Base is the _Offload_status of <offload.h>. */
  /* The program has the loop again, as it was written for the host's threads.
     Base is an int, which becomes 1 if the program is to run that instead, and
     else 0. If Count is 1, all threads of an OpenMP team make this launch and
     get one answer. With 0, the loop has then run once, as if by thread 0. */
  GFX_CLAUSE_ORIGINAL,
  /* Nobody has declared the iterations of the outermost loop independent, so it
     runs only if the launch proves that. Base is an int, which becomes 0 if the
     loop has run, and else 1: the program then runs it in order. */
  GFX_CLAUSE_UNPROVED
};

/* A grainsize of at least this asks for one thread: the launch is a serial run
   of the host version, which does not count as a fallback. */
#define GFX_GRAINSIZE_IN_ORDER (1LL << 62)

enum GfxClauseFlags {
  GFX_CLAUSE_ALLOC = 1,
  GFX_CLAUSE_FREE = 2,
  /* A pointer without a length: the resident range that it points into, or
     else the inferred one. */
  GFX_CLAUSE_NO_LENGTH = 4,
  GFX_CLAUSE_MANDATORY = 8, /* On GFX_CLAUSE_TARGET. */
  /* OpenMP's rules: ALLOC adds a reference and FREE removes one, and data moves
     only when the count leaves or reaches zero. On GFX_CLAUSE_TARGET, the
     default device is OpenMP's. The flags below go with this one. */
  GFX_CLAUSE_MAPPED = 16,
  GFX_CLAUSE_ALWAYS = 32,  /* Present data moves whatever the count. */
  GFX_CLAUSE_DELETE = 64,  /* Removes every reference. */
  GFX_CLAUSE_SCALAR = 128, /* Present only as a part of something larger. */
  /* On GFX_CLAUSE_TARGET, with or without GFX_CLAUSE_MAPPED: the loop was
     written for the host, so of resident data it also sees what the host has
     changed, and the host sees what it writes. */
  GFX_CLAUSE_HOST_LOOP = 256,
  /* With GFX_CLAUSE_MAPPED, or on a loop's GFX_CLAUSE_NOCOPY: unless it is
     present, the program stops. */
  GFX_CLAUSE_PRESENT = 512,
  /* On GFX_CLAUSE_TARGET, for the compiler: the host would like to go on. */
  GFX_CLAUSE_NOWAIT = 1024,
  /* On a loop's GFX_CLAUSE_NOCOPY: unless these bytes are present, what a GPU
     writes to them need not reach the host. */
  GFX_CLAUSE_DISCARD = 2048,
  /* On GFX_CLAUSE_TARGET: no pragma has asked for a device, so the loop goes
     where it is likely to be faster. */
  GFX_CLAUSE_OPTIONAL = 4096,
  /* With GFX_CLAUSE_MAPPED: the reference is a region's, and no clause without
     this flag removes it. */
  GFX_CLAUSE_STRUCTURED = 8192,
  /* On GFX_CLAUSE_TARGET: the program will say when it needs the kernel done.
   */
  GFX_CLAUSE_ASYNC = 16384,
  /* On GFX_CLAUSE_TARGET: advice names OpenACC's clauses, and a copy to the
     host also replaces bytes that only the host has changed. */
  GFX_CLAUSE_OPENACC = 32768
};

/* A data clause covers Count elements of Size bytes, from element First of
   Base. The runtime rejects a negative Count. */
typedef struct GfxClause {
  uint32_t Kind;
  uint32_t Flags;
  const char *Name;
  const void *Base;
  int64_t First;
  int64_t Count;
  int64_t Size;
} GfxClause;

/*===-- Launches ----------------------------------------------------------===*/

enum GfxArgFlags {
  /* Read and Written contain every byte that the loop touches through this
     pointer. Without this flag they mean nothing. */
  GFX_ARG_BOUNDED = 1,
  /* The spans lie within one object, so all their bytes can be read. */
  GFX_ARG_VALID = 2,
  /* The loop is certain to touch the first and the last byte of each span. */
  GFX_ARG_EXACT = 4,
  /* The loop is certain to write every byte of Written. */
  GFX_ARG_OVERWRITTEN = 8
};

/* The flags' upper half says how many bytes from the pointer are one object, if
   the pointer's own byte is in that. A clause may cover just one of its
   members. */
#define GFX_ARG_OBJECT_SHIFT 32

/* The value of a parameter in one launch. */
typedef struct GfxArg {
  /* A scalar's bits, zero-extended; a pointer; or the address of the variable
     that a reduction is combined into. */
  uint64_t Value;
  uint64_t Flags;
  GfxSpan Read;
  GfxSpan Written;
} GfxArg;

/* A variable of which each part of the host version has its own copy. */
typedef struct GfxVariable {
  uint32_t Op;
  uint32_t Type;
  GfxSpan Bytes;
} GfxVariable;

/* What a loop works out just before it runs. The runtime provides the arrays,
   Counts[0] and Piece; GfxRegion::Prepare fills in the rest. */
typedef struct GfxFrame {
  uint64_t Counts[GFX_MAX_RANK];
  uint64_t Cost; /* Rough number of instructions in one iteration. */
  GfxVariable *Variables;
  GfxArg *Args;
  /* The indices of the outermost loop that the spans in Args are to cover:
     from 0 to Counts[0], or a part of that which is not empty. */
  GfxSpan Piece;
} GfxFrame;

enum GfxRegionFlags {
  /* Wants a GPU. Without it, the loop is only for the CPU's cores. */
  GFX_REGION_OFFLOAD = 1,
  /* The host version is right only as a serial run. Code made from the image
     is right in parallel, provided that the extent of every pointer is known
     and so can be checked for conflicts. */
  GFX_REGION_SERIAL_HOST = 2,
  /* Written in a kernel function. Compiled as with GFX_REGION_OFFLOAD, but it
     wants a GPU only when the queue calls that function. */
  GFX_REGION_KERNEL = 4,
  /* Each iteration is a team, which must not call a GFX_EXPORT_TEAMWORK. */
  GFX_REGION_TEAMS = 8
};

/* A function or a global variable. A list ends with a null Name. */
typedef struct GfxSymbol {
  const char *Name;
  const void *Address;
  uint64_t Size; /* Of a variable; 0 if it is not known. */
} GfxSymbol;

/* A loop, or a pragma that only moves data or waits, whose Host is null. */
typedef struct GfxRegion {
  uint32_t Version;
  uint32_t Flags;
  const char *File;
  const char *Function;
  uint32_t Line;
  uint32_t Rank;
  uint32_t CaptureSize;
  uint32_t VariableCount;

  /* Not called when Counts[0] is zero. */
  void (*Prepare)(const void *Captures, GfxFrame *Frame);

  /* The host version: runs the box of iterations from Begin up to End, which
     is not empty. Copies has the address of this part's copy of each variable.
     A serial run is one call for the whole space, with the variables' own
     addresses. It may throw. */
  void (*Host)(const void *Captures, const uint64_t *Begin, const uint64_t *End,
               void *const *Copies);

  /* Null when only the host version exists, which may then touch any memory. */
  const GfxImage *Image;
  const char *const *ParamNames;
  /* Why no GPU can run this loop, or null. An image still serves the CPU. */
  const char *Obstacle;

  void **State; /* A word for the runtime's own use, initially null. */

  /* The functions of other files that the image calls, or null. Such an image
     must be linked before use. Until then it needs host addresses. */
  const GfxSymbol *Imports;

  /* Null unless __GFX__ makes the loop differ on a GPU. Then this region and
     its image serve only the CPU, and that one, whose Host is null, serves only
     GPUs. Its captures are the last OnGpu->CaptureSize bytes of the launch's.
   */
  const struct GfxRegion *OnGpu;
} GfxRegion;

/* Runs a region whose outermost loop has Count iterations. Captures is
   CaptureSize bytes, aligned to 16, that may be copied. An exception from the
   host version leaves through this call. */
void __gfx_launch(const GfxRegion *Region, const GfxClause *Clauses,
                  uint32_t ClauseCount, const void *Captures, uint64_t Count);

/* Called by a constructor of the object file and by its destructor, for each
   image that a GPU can run as it is, so that its code can be made ahead. */
void __gfx_register_image(const GfxImage *Image);
void __gfx_unregister_image(const GfxImage *Image);
/* Called by a constructor, if a pragma of the object file asks for a GPU. */
void __gfx_expect_device(void);

/* Precedes a launch with a clause after GFX_CLAUSE_GRAINSIZE, which an older
   runtime would pass over. Stops the program if this one would too. */
void __gfx_require_clause(uint32_t Kind);

/* The same, but what the loop uses may stay on the device, and the loop may
   still be running. Until __gfx_hold_release, the thread must announce its
   accesses, and must not synchronise, free memory or call __gfx_launch. If this
   call throws, it has released. */
void __gfx_launch_held(const GfxRegion *Region, const GfxClause *Clauses,
                       uint32_t ClauseCount, const void *Captures,
                       uint64_t Count);

enum GfxAccessKind {
  GFX_ACCESS_READ,
  GFX_ACCESS_WRITE, /* Of any of the bytes, before the next launch. */
  GFX_ACCESS_END    /* The memory is about to go. */
};

/* Makes the host's copy of these bytes current. They need not be valid. */
void __gfx_hold_access(const void *Address, uint64_t Size, uint32_t Kind);
/* Waits for the launches so far. There need be nothing held. */
void __gfx_hold_wait(void);
/* Waits, brings everything back and forgets it. There need be nothing held. */
void __gfx_hold_release(void);

/* Makes the host's copy of these bytes current, if they are resident. */
void __gfx_fetch(const void *Address, uint64_t Size);
/* The same for all resident data, which the host may then change. */
void __gfx_fetch_all(void);

enum GfxPeekFlags {
  /* The loop might never read this address. If it is unreadable, give 0. */
  GFX_PEEK_SPECULATIVE = 1,
  /* A store in the same iteration might change it first. */
  GFX_PEEK_GUARDED = 2
};

/* For Prepare: the current value of 1 to 8 bytes, zero-extended, even if that
   is on a device. The kernel receives it instead of loading it.

   A launch has a conflict, and becomes a serial run of the host version, if
   - a guarded peek overlaps what a pointer may write, or
   - a variable or a reduction overlaps a peek, what a pointer may touch, or a
     different variable or reduction. One with the very same bytes in both
     Variables and Args is the same one, as is a GFX_OP_LAST variable and a
     pointer that only writes exactly its bytes. */
uint64_t __gfx_peek(GfxFrame *Frame, const void *Address, uint32_t Size,
                    uint32_t Flags);

/* What the first value of a reduction's elements must be, or how it counts. */
enum GfxSeedRule {
  GFX_SEED_ANY,
  GFX_SEED_NUMBER, /* If one is a NaN, the launch has a conflict. */
  GFX_SEED_TRUTH,  /* So it has if one is neither 0 nor 1. */
  /* For the logical operators: the loop only ever stores the value that
     decides them, so an element that no part has decided keeps its value. */
  GFX_SEED_KEPT,
  GFX_SEED_ZERO /* If one is not 0, the launch has a conflict. */
};

/* For Prepare: applies a GfxSeedRule to the reduction that has these bytes. */
void __gfx_seed(GfxFrame *Frame, const void *Address, uint64_t Size,
                uint32_t Type, uint32_t Rule);

/* For Prepare: makes the variable of a GFX_OP_RECORD reduction, which finds a
   minimum together with the values that go with it. A record is 2 + Count
   64-bit words, and starts as all ones. Records are ordered by their first two
   words, unsigned. The least, if any part has changed its own, gives its other
   words to Count of the frame's Variables, from number First, each of up to 8
   bytes. The record that is returned has their present values there. */
const uint64_t *__gfx_record(GfxFrame *Frame, uint32_t First, uint32_t Count);
#define GFX_RECORD_KEY_WORDS 2

/* For Prepare: unless Reason is null, the launch has a conflict. Reason is a
   constant that completes a sentence about the loop. */
void __gfx_conflict(GfxFrame *Frame, const char *Reason);

typedef struct GfxStores {
  void (*Note)(struct GfxStores *Self, const void *Address, uint64_t Size,
               uint32_t IsPrivate);
} GfxStores;

/* One iteration of the outermost loop, as the source has it, with no variable
   made private and no load hoisted. It calls Note before each store outside its
   own frame, and for each variable that is declared private. */
typedef void GfxWitness(const void *Captures, uint64_t Index,
                        GfxStores *Stores);

/* For Prepare: lets GFX_VERIFY see what the loop really writes. Programs refer
   to it weakly, and so do not need it. */
void __gfx_offer_witness(GfxFrame *Frame, GfxWitness *Witness);

/* For the host version: throws again an exception that a catch-all landing pad
   has received and not begun to handle. */
__attribute__((noreturn)) void __gfx_rethrow(void *Exception);

/* For the host version: memory for free(). Without any, the program stops. */
void *__gfx_allocate(uint64_t Size, uint64_t Alignment);

/*===-- The shared heap ---------------------------------------------------===*/

/* An object file that wants the heap calls this from a constructor, with an
   address in its own code. It also has weak definitions of the C library's
   functions below, which pass on their arguments and their return address. */
void __gfx_heap_start(const void *Code);
void *__gfx_heap_malloc(uint64_t Size, const void *Caller);
void *__gfx_heap_calloc(uint64_t Count, uint64_t Size, const void *Caller);
void *__gfx_heap_realloc(void *Block, uint64_t Size, const void *Caller);
void *__gfx_heap_memalign(uint64_t Alignment, uint64_t Size,
                          const void *Caller);
void *__gfx_heap_aligned_alloc(uint64_t Alignment, uint64_t Size,
                               const void *Caller);
int __gfx_heap_posix_memalign(void **Block, uint64_t Alignment, uint64_t Size,
                              const void *Caller);
void __gfx_heap_free(void *Block, const void *Caller);
uint64_t __gfx_heap_malloc_usable_size(void *Block, const void *Caller);

/*===-- Exports -----------------------------------------------------------===*/

enum GfxExportFlags {
  /* __GFX__ makes the bitcode differ from the host's function. */
  GFX_EXPORT_GPU_ONLY = 1,
  /* It asks about, or works with, the team that calls it. */
  GFX_EXPORT_TEAMWORK = 2
};

/* A marked definition that kernels in other files may use. A function has
   either Bitcode, as passes/link/Exports.h describes, or an Obstacle. */
typedef struct GfxExport {
  uint32_t Version;
  uint32_t Flags;
  uint64_t BitcodeSize;
  GfxSymbol Symbol;
  const void *Bitcode;
  const char *Obstacle;
  /* What the bitcode refers to. An empty list is null. */
  const GfxSymbol *Imports;
  const GfxSymbol *Globals;
} GfxExport;

/* Called by a constructor of the object file, and by its destructor. */
void __gfx_register_export(const GfxExport *Export);
void __gfx_unregister_export(const GfxExport *Export);

/*===-- Kernel functions --------------------------------------------------===*/

enum GfxFormalKind {
  /* An integer, enumeration, float or double, which Type describes. */
  GFX_FORMAL_NUMBER,
  GFX_FORMAL_BOOL,
  /* To an object. Type and Size describe that object, through any array
     types; Size is 0 if it is void or incomplete. */
  GFX_FORMAL_POINTER,
  /* Anything else, such as a struct. It is copied as Size bytes. */
  GFX_FORMAL_BYTES
};

enum GfxFormalFlags {
  /* A C++ reference. The other fields describe what it refers to. */
  GFX_FORMAL_REFERENCE = 1,
  /* What the pointer or the reference leads to is const. */
  GFX_FORMAL_CONST = 2
};

/* A kernel function's parameter, as the source declares it. */
typedef struct GfxFormal {
  uint32_t Kind;
  uint32_t Flags;
  uint32_t Type;
  uint32_t Size;
} GfxFormal;

enum GfxKernelFlags {
  /* Outside its marked loops, it touches only its own variables and calls
     nothing. Only then may shared data stay on the device after a loop. */
  GFX_KERNEL_ONLY_LOOPS = 1
};

/* A function marked target(gfx_kernel). Each overload and each instance of a
   template has its own. */
typedef struct GfxKernelFunction {
  uint32_t Version;
  uint16_t FormalCount;
  uint16_t Flags;
  const GfxFormal *Formals;
  /* As written, with no scope and no template arguments: "scale". */
  const char *Name;
  /* With both, as clang prints them: "blas::scale<float>". May be null. */
  const char *FullName;
  /* For a function with internal linkage, the __BASE_FILE__ of its
     translation unit. Otherwise null. */
  const char *Unit;
  void (*Address)(void);
  /* Calls the function. Arguments[I] is the address of a value of parameter
     I's type, or of the object that a reference binds to. It may throw. */
  void (*Call)(void *const *Arguments);
} GfxKernelFunction;

/* Called by a constructor of the object file, with priority 101 so that it
   precedes the program's own, and by its destructor. Several object files may
   register one inline function, with one descriptor or with several. */
void __gfx_register_kernel(const GfxKernelFunction *Kernel);
void __gfx_unregister_kernel(const GfxKernelFunction *Kernel);

/*===-- Growing this contract ---------------------------------------------===*/

/* No layout, number, function or meaning above may change or go, and nor may
   the bitcode that passes/kernel/Extract.h and passes/link/Exports.h describe.

   The versions stay as they are for
   - a new function, which an older runtime fails to link;
   - a new GfxPartKind, or a new flag, if a runtime that ignores it still gives
     the right answer, and if its absence means what it does today.

   Anything else raises GFX_IMAGE_VERSION if it is in an image, and otherwise
   GFX_ABI_VERSION, so that older runtimes refuse it. New enumerators go last.
   So do new fields, which the runtime reads only when the Version of the
   image, region, export or kernel function says that they are there. That
   Version also decides the size of the items in its arrays.

   A runtime of a higher version must go on accepting each lower one. As
   GFX_ABI_VERSION ends the library's soname, it must also still be installed
   as libgfxrt.so.1. test/e2e/Inputs/version1 holds a program of version 1,
   which is never to be compiled again. */

#ifdef __cplusplus
}
#endif

#endif
