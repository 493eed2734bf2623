// gfx-jit: one kernel's bitcode in, a launch plan and code out.
// docs/internals/jit.md is the overview, and jit/kernel/Facts.h defines the
// options that are promises about a launch.
//
// The input is kernel bitcode or its text, in a file or on standard input. The
// answer, on standard output, is a GfxPlan, the code and the XXH3-64 of both.
// PTX does not end with a zero byte. A failure gives a reason of one line on
// standard error, and status 1. The default limits suit any device.
//
// The runtime also uses these forms:
//
// - --link answers a request in the format of gfx/internal/link_format.h, and
//   --disassemble turns bitcode into text. Their answers end with a checksum
//   too. The caller counts one without the right checksum as a failure.
// - --parent=PID, as the first argument, makes this process end with that one.
// - --serve takes one job after another, and its three streams must be files. A
//   byte on descriptor 3 says that the input holds a job: the words of a
//   command and an empty one, each ended by a zero, and then the kernel. The
//   answer is written from the start of the output, and a byte is sent back.
//   The process ends instead after a failure or a job for SPIR-V, or when that
//   descriptor is closed.
#include "jit/link/Finish.h"
#include "jit/link/Fuse.h"
#include "jit/link/Link.h"
#include "jit/plan/Plans.h"
#include "jit/targets/Targets.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <csignal>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;
using namespace gfx;

namespace {

enum class Output { Both, Code, Plan };

cl::OptionCategory Ours("gfx-jit options");
cl::opt<std::string> InputName(cl::Positional, cl::init("-"), cl::cat(Ours),
                               cl::desc("[kernel bitcode]"));
cl::opt<std::string> TargetName("target", cl::Required, cl::cat(Ours),
                                cl::desc("spirv, sm_NN or host"));
cl::opt<unsigned> MaxGroupSize("max-group-size", cl::init(256), cl::cat(Ours),
                               cl::desc("Most threads in a group"));
cl::opt<unsigned> LocalMemory("local-memory", cl::init(16384), cl::cat(Ours),
                              cl::desc("Bytes that a group can share"));
cl::opt<unsigned> ComputeUnits("compute-units", cl::init(128), cl::cat(Ours),
                               cl::desc("Compute units of the device"));
cl::list<unsigned>
    SubGroupSizes("sub-group-size", cl::CommaSeparated, cl::value_desc("N,..."),
                  cl::cat(Ours),
                  cl::desc("A size that a SPIR-V kernel can require"));
cl::opt<std::string> Libdevice("libdevice", cl::cat(Ours),
                               cl::desc("NVIDIA's libdevice.10.bc"));
cl::list<std::string> Counts("count", cl::value_desc("D:N"), cl::cat(Ours),
                             cl::desc("Dimension D has N iterations"));
cl::list<std::string> Values("value", cl::value_desc("P:BITS"), cl::cat(Ours),
                             cl::desc("Scalar P has this value"));
cl::list<std::string> Alignments("align", cl::value_desc("P:BYTES"),
                                 cl::cat(Ours),
                                 cl::desc("Pointer P is a multiple of BYTES"));
cl::list<std::string> Lengths("length", cl::value_desc("P:N"), cl::cat(Ours),
                              cl::desc("Give reduction P room for N elements"));
cl::list<std::string>
    Extents("extent", cl::value_desc("P:BYTES"), cl::cat(Ours),
            cl::desc("Pointer P reaches only the next BYTES"));
cl::list<unsigned> Disjoint("disjoint", cl::value_desc("P"), cl::cat(Ours),
                            cl::desc("Pointer P conflicts with no other"));
cl::list<unsigned> Near("near", cl::value_desc("P"), cl::cat(Ours),
                        cl::desc("Pointer P reaches 1.875 GiB each way"));
cl::list<std::string>
    MemberSizes("member", cl::value_desc("M:BYTES"), cl::cat(Ours),
                cl::desc("The input has several kernels, and M has this size"));
cl::list<std::string>
    MemberLimits("limit", cl::value_desc("6M+D:N"), cl::cat(Ours),
                 cl::desc("Dimension D of member M has N iterations"));
cl::list<std::string>
    SamePointers("same", cl::value_desc("P:Q"), cl::cat(Ours),
                 cl::desc("Among members, pointer P equals the earlier Q"));
cl::opt<unsigned>
    Finished("finish", cl::value_desc("P"), cl::cat(Ours),
             cl::desc("Compile the kernel that finishes reduction P instead"));
cl::opt<bool> Small("small", cl::cat(Ours),
                    cl::desc("There are fewer than 2^31 iterations"));
cl::opt<bool> Piece("piece", cl::cat(Ours),
                    cl::desc("A last parameter is added to index 0"));
cl::opt<std::string>
    LastStage("ir-after", cl::value_desc("stage"), cl::cat(Ours),
              cl::desc("Write the IR after a stage, and stop"));
cl::opt<bool> ListPlans("plans", cl::cat(Ours),
                        cl::desc("List the plans with their scores, and stop"));
cl::opt<bool>
    ListDemands("demands", cl::cat(Ours),
                cl::desc("With --plans, add what each score is made from"));
cl::opt<std::string>
    WantedPlan("plan", cl::cat(Ours),
               cl::desc("Use a listed plan or kind, or random:SEED"));
cl::opt<Output>
    Emit("emit", cl::init(Output::Both), cl::cat(Ours),
         cl::desc("What to write"),
         cl::values(clEnumValN(Output::Both, "both",
                               "a GfxPlan, code and a checksum"),
                    clEnumValN(Output::Code, "code", "only the code"),
                    clEnumValN(Output::Plan, "plan",
                               "only the plan's grid, as text")));

} // namespace

[[noreturn]] static void fail(StringRef Reason) {
  errs() << Reason.split('\n').first << '\n';
  std::_Exit(1);
}

static void check(Error Failure) {
  if (Failure)
    fail(toString(std::move(Failure)));
}

template <typename T> static T check(Expected<T> Result) {
  check(Result.takeError());
  return std::move(*Result);
}

/// Makes LLVM's own errors end like ours, with one line and status 1.
static void catchErrors(LLVMContext &Context) {
  remove_fatal_error_handler();
  install_fatal_error_handler(
      [](void *, const char *Reason, bool) { fail(Reason); });
  Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *Info, void *) {
    if (Info->getSeverity() != DS_Error)
      return;
    std::string Reason;
    raw_string_ostream Stream(Reason);
    DiagnosticPrinterRawOStream Printer(Stream);
    Info->print(Printer);
    fail(Reason);
  });
}

static std::map<unsigned, uint64_t>
parsePairs(const cl::list<std::string> &Option) {
  std::map<unsigned, uint64_t> Pairs;
  for (StringRef Text : Option) {
    auto [Left, Right] = Text.split(':');
    unsigned Key = 0;
    if (Left.getAsInteger(10, Key) || Right.getAsInteger(10, Pairs[Key]))
      check(refuse("--" + Option.ArgStr + " takes " + Option.ValueStr +
                   ", not '" + Text + "'"));
  }
  return Pairs;
}

static Facts parseFacts() {
  return {.Counts = parsePairs(Counts),
          .Values = parsePairs(Values),
          .Alignments = parsePairs(Alignments),
          .Lengths = parsePairs(Lengths),
          .Extents = parsePairs(Extents),
          .Disjoint = {Disjoint.begin(), Disjoint.end()},
          .Near = {Near.begin(), Near.end()},
          .Small = Small,
          .Piece = Piece};
}

static Expected<Kernel> makeKernel(MemoryBufferRef Input,
                                   LLVMContext &Context) {
  if (!MemberSizes.empty())
    return fuseKernels(Input.getBuffer(),
                       {parsePairs(MemberSizes), parsePairs(MemberLimits),
                        parsePairs(SamePointers)},
                       parseFacts(), Context);
  if (Finished.getNumOccurrences() != 0)
    return makeFinisher(check(readKernel(Input, {}, Context)), Finished,
                        parseFacts());
  return readKernel(Input, parseFacts(), Context);
}

static DeviceLimits parseLimits() {
  if (MaxGroupSize == 0 || ComputeUnits == 0 || LocalMemory < sizeof(uint64_t))
    fail("a device needs a thread, a compute unit and 8 bytes of local memory");
  if (!all_of(SubGroupSizes, isPowerOf2_32))
    fail("--sub-group-size takes powers of two");
  return {MaxGroupSize, LocalMemory, ComputeUnits};
}

static TargetOrError createTarget(StringRef Name) {
  if (Name == "host")
    return createHostTarget();
  if (Name == "spirv")
    return createSpirvTarget(SubGroupSizes);
  unsigned Sm = 0;
  if (Name.starts_with("sm_") && !Name.drop_front(3).getAsInteger(10, Sm))
    return createPtxTarget(Sm, Libdevice);
  return refuse("unknown target '" + Name + "': use spirv, sm_NN or host");
}

static std::vector<Stage> selectStages(const gfx::Target &T) {
  std::vector<Stage> Stages = T.stages();
  if (ListPlans)
    LastStage = "map";
  else if (LastStage == "lanes") // Its name in 0.1.
    LastStage = "spread";
  if (LastStage.empty())
    return Stages;
  std::string Names;
  for (auto [Index, Step] : enumerate(Stages)) {
    if (LastStage == Step.Name)
      return ArrayRef(Stages).take_front(Index + 1);
    Names += std::string(" ") + Step.Name;
  }
  fail("unknown stage '" + LastStage + "': this target has" + Names);
}

static std::string generateCode(Module &M, const gfx::Target &T) {
  std::string Faults;
  raw_string_ostream FaultStream(Faults);
  if (verifyModule(M, &FaultStream))
    fail("gfx-jit made invalid IR: " + Faults);
  return check(T.write(M));
}

static void printGrid(const Kernel &K) {
  const GfxPlan &Plan = K.Map.Grid;
  outs() << "group-size=" << Plan.GroupSize << " max-groups=" << Plan.MaxGroups
         << " scale=" << Plan.Scale << " tile=";
  interleave(ArrayRef(Plan.Tile).take_front(K.LaunchRank), outs(), "x");
  outs() << '\n';
}

template <typename T> static std::string bytesOf(const T &Object) {
  return {reinterpret_cast<const char *>(&Object), sizeof Object};
}

/// The checksum tells the caller that it has all of the answer, and no more.
static void printAnswer(StringRef Answer) {
  outs() << Answer << bytesOf(xxh3_64bits(Answer));
}

static Error disassemble(StringRef Bitcode, LLVMContext &Context,
                         raw_ostream &Out) {
  Out << *check(parseBitcodeFile({Bitcode, "<stdin>"}, Context));
  return Error::success();
}

/// Runs a job that takes no options, from standard input to standard output.
static int
filter(function_ref<Error(StringRef, LLVMContext &, raw_ostream &)> Job) {
  LLVMContext Context;
  catchErrors(Context);
  auto Request = check(errorOrToExpected(MemoryBuffer::getSTDIN()));
  std::string Answer;
  raw_string_ostream Stream(Answer);
  check(Job(Request->getBuffer(), Context, Stream));
  printAnswer(Answer);
  return 0;
}

static void compile(MemoryBufferRef Input, const gfx::Target &T) {
  LLVMContext Context;
  catchErrors(Context);
  Kernel K = check(makeKernel(Input, Context));
  K.Limits = parseLimits();
  K.WantedPlan = WantedPlan;
  for (const Stage &Step : selectStages(T))
    check(Step.Run(K));

  if (ListPlans) {
    printPlans(K, ListDemands, outs());
  } else if (!LastStage.empty()) {
    outs() << *K.M;
  } else if (Emit == Output::Plan) {
    printGrid(K);
  } else {
    std::string Code = generateCode(*K.M, T);
    if (Emit == Output::Both)
      printAnswer(bytesOf(K.Map.Grid) + Code);
    else
      outs() << Code;
  }
}

/// Takes jobs until the caller hangs up, or one fails.
static int serve() {
  constexpr int Line = 3;
  for (char Signal = 0; read(Line, &Signal, 1) == 1;) {
    for (int Stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      lseek(Stream, 0, SEEK_SET);
    const auto Job = check(errorOrToExpected(MemoryBuffer::getSTDIN()));
    StringRef Rest = Job->getBuffer();
    SmallVector<const char *> Words;
    for (; !Rest.empty() && Rest.front() != 0; Rest = Rest.split('\0').second)
      Words.push_back(Rest.begin());
    if (Words.empty() || Rest.empty())
      fail("a job needs a command, and then an empty word");
    cl::ResetAllOptionOccurrences();
    cl::ParseCommandLineOptions(Words.size(), Words.data());
    compile(*MemoryBuffer::getMemBufferCopy(Rest.drop_front(), "<stdin>"),
            *check(createTarget(TargetName)));
    outs().flush();
    // That back end's output depends on what it has compiled before.
    if (TargetName == "spirv" || write(Line, &Signal, 1) != 1)
      break;
  }
  std::_Exit(0);
}

/// The signal comes when the thread that started this process ends, but the
/// runtime's thread outlasts it.
static void endWithParent(StringRef Id) {
  pid_t Parent = 0;
  if (Id.getAsInteger(10, Parent) || Parent <= 0)
    fail("--parent takes a process id, not '" + Id.str() + "'");
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() == Parent)
    return;
  // It is ending or has ended, unless a wrapper stands in between.
  constexpr int Milliseconds = 100;
  pollfd End = {int(syscall(SYS_pidfd_open, Parent, 0)), POLLIN, 0};
  if (poll(&End, 1, Milliseconds) > 0 || (kill(Parent, 0) && errno == ESRCH))
    fail("the process that --parent names has ended");
}

int main(int Argc, char **Argv) {
  if (StringRef First = Argc > 1 ? Argv[1] : "";
      First.consume_front("--parent=")) {
    endWithParent(First);
    Argv[1] = Argv[0];
    ++Argv;
    --Argc;
  }
  if (Argc == 2 && StringRef(Argv[1]) == "--link")
    return filter(linkKernel);
  if (Argc == 2 && StringRef(Argv[1]) == "--disassemble")
    return filter(disassemble);
  cl::HideUnrelatedOptions(Ours);
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "gfx-jit " GFX_VERSION "\nLLVM " LLVM_VERSION_STRING
        << "\nSPIR-V writer: " << describeSpirvWriter() << '\n';
  });
  if (Argc == 2 && StringRef(Argv[1]) == "--serve")
    return serve();
  cl::ParseCommandLineOptions(Argc, Argv, "Compiles one gfx-offload kernel\n");
  std::unique_ptr<gfx::Target> T = check(createTarget(TargetName));
  auto Input = MemoryBuffer::getFileOrSTDIN(InputName);
  if (!Input)
    fail("cannot read " + InputName + ": " + Input.getError().message());
  compile(**Input, *T);
  return 0;
}
