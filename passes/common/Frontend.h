// What the front end and the passes say to each other.
//
// The front end is a library of its own, GfxFrontend.so, that the plugin opens
// when it finds itself inside clang. This header names no clang or LLVM type.
#pragma once

namespace gfx {

/// Annotates a function or a variable that is marked target(gfx).
inline constexpr const char *TargetAnnotation = "gfx.target";
/// Marks a constant GfxKernelFunction, which the pass registers with the queue.
/// With the operand "offload", the function's loops are compiled for a GPU too.
inline constexpr const char *KernelMetadata = "gfx.kernel";
/// Holds the bitcode of the module, unoptimised, as it is with __GFX__ defined.
inline constexpr const char *DeviceMetadata = "gfx.device";
/// Lists functions that count as marked, though they are only declared.
inline constexpr const char *ImportsMetadata = "gfx.imports";
/// Says that a loop may call other functions there than in this module.
inline constexpr const char *VariantsMetadata = "gfx.variants";

/// Says that the program's allocations are to come from the shared heap.
inline constexpr const char *HeapMetadata = "gfx.heap";
/// Says that loops of other files may call any function of this one.
inline constexpr const char *ExportAllMetadata = "gfx.export_all";

// Operators of __gfx_variable, beyond those of abi.h.

/// The loop changes copies of the scalar variables from outside it.
constexpr int CopyScalarsOp = -1;
/// Each iteration has its own, unless the loop changes it atomically.
constexpr int CopyScalarsEachOp = -5;
/// Each iteration has its own of those that carry nothing into it or out of it.
constexpr int OwnTemporariesOp = -6;
/// But it changes this variable itself.
constexpr int KeepScalarOp = -2;

/// They bracket host code that reads the device's data.
constexpr int BeginFetchingOp = -3, EndFetchingOp = -4;

/// Kinds of __gfx_clause, for __gfx_fetch and __gfx_fetch_all. Such a clause
/// stands alone, directly before its transfer.
constexpr int FetchClause = -1, FetchAllClause = -2;

/// The first operand of __gfx_team(op, a, b, c, d).
enum class TeamOp {
  /// Starts the body of team a of b, which may have c threads and usually d.
  BeginTeam,
  /// Starts the body of thread a of b.
  BeginThread,
  /// Starts the body of one of Intel's thread groups.
  BeginGroup,
  Barrier,
  /// Whether a team runs this code.
  InTeam,
  /// The threads for a region that asks for a, or with 0 for the usual number.
  ThreadsFor,
  TeamNumber,
  TeamCount,
  ThreadNumber,
  ThreadCount
};
/// That of __gfx_team_memory(op, pointer, size).
/// - Scratch gives a constant size bytes that the team shares.
/// - Variable gives each team its own copy of the global at pointer.
/// - Lock gives one 32-bit word for all teams, at first 0, which the string at
///   pointer names.
enum class TeamMemoryOp { Scratch, Variable, Lock };

/// The calls of <omp.h> whose answers a team has.
constexpr const char *TeamQueries[] = {
    "omp_get_team_num",     "omp_get_num_teams",
    "omp_get_thread_num",   "omp_get_num_threads",
    "omp_get_thread_limit", "omp_get_max_threads",
    "omp_set_num_threads",  "omp_in_parallel",
    "omp_get_level",        "omp_get_active_level",
    "omp_get_team_size",    "omp_get_ancestor_thread_num"};

enum class Severity { Note, Warning, Error };

} // namespace gfx

/// Shows a message as one of clang's own diagnostics, with the source line.
/// Returns false, having shown nothing, when no source file is being compiled.
extern "C" __attribute__((visibility("default"))) bool
gfxFrontendReport(gfx::Severity Level, const char *File, unsigned Line,
                  unsigned Column, const char *Message);

/// Finds the name that starts at a place in the source, with the members and
/// subscripts that lead to it. Returns its length, or 0 if there is none.
extern "C" __attribute__((visibility("default"))) unsigned
gfxFrontendSpelling(const char *File, unsigned Line, unsigned Column,
                    const char **Begin);
