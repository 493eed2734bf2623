// Gathers the exports that a kernel leads to, has gfx-jit join them, and makes
// an image of the result.
#include "runtime/code/LinkedKernel.h"

#include "runtime/code/Compiler.h"
#include "runtime/code/DiskCache.h"
#include "runtime/code/Exports.h"
#include "runtime/support/Error.h"
#include "runtime/support/Span.h"
#include "runtime/support/Subprocess.h"

#include <cstring>
#include <map>
#include <xxhash.h>

namespace gfx {
namespace {

constexpr size_t MaxCallDepth = 256;

std::span<const GfxSymbol> symbolsIn(const GfxSymbol *List) {
  size_t Count = 0;
  while (List && List[Count].Name)
    ++Count;
  return {List, Count};
}

template <typename T> Bytes bytesOf(const T &Record) {
  return std::as_bytes(std::span(&Record, 1));
}

void append(std::vector<std::byte> &Whole, Bytes More) {
  Whole.insert(Whole.end(), More.begin(), More.end());
}

template <typename T> T take(Bytes &Rest) {
  T Record;
  if (Rest.size() < sizeof Record)
    throw Error("the linked kernel is cut short");
  std::memcpy(&Record, Rest.data(), sizeof Record);
  Rest = Rest.subspan(sizeof Record);
  return Record;
}

std::string quoted(const GfxSymbol &Symbol) {
  return std::string("'") + Symbol.Name + "'";
}

/// The input of gfx-jit. It holds no addresses, so it is the same in every run.
class Request {
public:
  Request(Bytes Kernel, const GfxSymbol *Imports) {
    addMember(Kernel, Imports, nullptr);
  }

  std::vector<std::byte> bytes() const {
    std::vector<std::byte> Whole;
    for (const std::vector<std::byte> &Member : Members)
      append(Whole, Member);
    return Whole;
  }

  std::vector<GfxSymbol> Globals;
  std::string CalleeNames;
  bool GpuOnly = false;

private:
  uint32_t addMember(Bytes Bitcode, const GfxSymbol *Imports,
                     const GfxSymbol *Used) {
    size_t Number = Members.size();
    Members.emplace_back();
    std::vector<std::byte> Member;
    append(Member, bytesOf(LinkMember{uint32_t(symbolsIn(Imports).size()),
                                      uint32_t(symbolsIn(Used).size()),
                                      uint32_t(Bitcode.size())}));
    for (const GfxSymbol &Callee : symbolsIn(Imports))
      append(Member, bytesOf(addCallee(Callee)));
    for (const GfxSymbol &Global : symbolsIn(Used))
      append(Member, bytesOf(addGlobal(Global)));
    append(Member, Bitcode);
    Members[Number] = std::move(Member);
    return Number;
  }

  uint32_t addCallee(const GfxSymbol &Callee) {
    if (auto Known = Finished.find(Callee.Address); Known != Finished.end())
      return Known->second;
    std::string Calls = "it calls " + quoted(Callee) + ", ";
    if (std::ranges::count(Callers, Callee.Address) != 0)
      throw Error(Calls + "which is recursive");
    if (Callers.size() == MaxCallDepth)
      throw Error(Calls + "at a depth of more than " +
                  std::to_string(MaxCallDepth) + " calls");
    const GfxExport *Export = findExport(Callee.Address);
    if (!Export)
      throw Error(Calls +
                  "whose definition is not marked for the device, or "
                  "was compiled without gfx-offload, or needs the host");
    if (Export->Obstacle)
      throw Error(Calls + "which a GPU cannot run: " + Export->Obstacle);

    CalleeNames += (CalleeNames.empty() ? "" : ", ") + quoted(Callee);
    GpuOnly |= (Export->Flags & GFX_EXPORT_GPU_ONLY) != 0;
    Callers.push_back(Callee.Address);
    uint32_t Number = addMember(
        {static_cast<const std::byte *>(Export->Bitcode), Export->BitcodeSize},
        Export->Imports, Export->Globals);
    Callers.pop_back();
    return Finished[Callee.Address] = Number;
  }

  uint32_t addGlobal(const GfxSymbol &Global) {
    auto [Entry, IsNew] = GlobalNumbers.emplace(Global.Address, Globals.size());
    if (IsNew)
      Globals.push_back(Global);
    // A declaration may lack the size that the definition has.
    const GfxExport *Definition = findExport(Global.Address);
    uint64_t &Size = Globals[Entry->second].Size;
    Size = std::max({Size, Global.Size,
                     Definition ? Definition->Symbol.Size : uint64_t{0}});
    return Entry->second;
  }

  std::vector<std::vector<std::byte>> Members;
  std::vector<const void *> Callers;
  std::map<const void *, uint32_t> Finished;
  std::map<const void *, uint32_t> GlobalNumbers;
};

GfxArg wholeVariable(const GfxSymbol &Global) {
  uint64_t Begin = addressOf(Global.Address);
  if (Global.Size == 0)
    return {Begin, 0, {}, {}};
  Span All = {Begin, Begin + Global.Size};
  return {Begin, GFX_ARG_BOUNDED | GFX_ARG_VALID, All, All};
}

} // namespace

LinkedKernel::LinkedKernel(const Options &Settings, const GfxRegion &Region) {
  try {
    link(Settings, Region);
  } catch (const Error &Problem) {
    Failure = Problem.what();
  }
}

void LinkedKernel::link(const Options &Settings, const GfxRegion &Region) {
  Image Unlinked(*Region.Image);
  Request Wanted(Unlinked.part(GFX_PART_BITCODE), Region.Imports);
  if (!Settings.Jit)
    throw Error("GFX_JIT=0, and it must be linked with " + Wanted.CalleeNames);
  Globals = Wanted.Globals;
  GpuOnly = Wanted.GpuOnly;

  std::vector<std::byte> Input = Wanted.bytes();
  DiskCache Cache(Settings);
  std::string Key = "link " GFX_VERSION "\n" + digest(Input) + "\n" +
                    identifyFile(Settings.JitProgram);
  try {
    if (std::optional<std::vector<std::byte>> Cached = Cache.find(Key))
      return accept(Unlinked, *Cached);
    std::vector<std::byte> Output =
        runFilter({Settings.JitProgram, "--link"}, Input,
                  std::chrono::seconds(Settings.JitTimeout));
    accept(Unlinked, Output);
    Cache.store(Key, Output);
  } catch (const Error &Problem) {
    throw Error("it cannot be linked with " + Wanted.CalleeNames + ": " +
                Problem.what());
  }
}

void LinkedKernel::accept(const Image &Unlinked, Bytes Output) {
  auto Result = take<LinkResult>(Output);
  while (Params.size() < Result.ParamCount)
    Params.push_back(take<LinkedParam>(Output));
  Cost = Result.Cost;
  // Until it is linked, every kernel with imports asks for host addresses.
  uint32_t Kept = Unlinked.header().Needs &
                  ~uint32_t{GFX_NEEDS_HOST_ADDRESSES | GFX_NEEDS_NO_ATOMICS |
                            GFX_NEEDS_HOPS};
  buildImage(Unlinked, Kept | Result.Needs, Output);
}

void LinkedKernel::buildImage(const Image &Unlinked, uint32_t Needs,
                              Bytes Bitcode) {
  std::vector<GfxParam> Described;
  for (const LinkedParam &Linked : Params) {
    GfxParam Param = {GFX_PARAM_SCALAR, 0, 0, 0, 0};
    if (Linked.From == LinkedParam::Own)
      Param = Unlinked.params()[Linked.Source];
    else if (Linked.From == LinkedParam::Global)
      Param.Kind = GFX_PARAM_POINTER;
    if (Param.Kind == GFX_PARAM_SCALAR || Param.Kind == GFX_PARAM_POINTER)
      Param.Flags = Linked.Flags;
    Described.push_back(Param);
  }
  Code.emplace(Unlinked, Needs, Described, Bitcode);
}

void LinkedKernel::complete(GfxFrame &Launch) const {
  Launch.Cost = saturatingSum(Launch.Cost, Cost);
  for (size_t I = 0; I < Params.size(); ++I) {
    const LinkedParam &Param = Params[I];
    GfxArg &Arg = Launch.Args[I];
    if (Param.From == LinkedParam::Global)
      Arg = wholeVariable(Globals[Param.Source]);
    else if (Param.From == LinkedParam::AddressOf)
      Arg.Value = Launch.Args[Param.Source].Value;
    if (image()->params()[I].Kind != GFX_PARAM_POINTER)
      continue;
    if (!(Param.Flags & GFX_PARAM_READ))
      Arg.Read = {};
    if (!(Param.Flags & GFX_PARAM_WRITTEN))
      Arg.Written = {};
  }
}

const char *LinkedKernel::globalName(size_t Param) const {
  return Params[Param].From == LinkedParam::Global
             ? Globals[Params[Param].Source].Name
             : nullptr;
}

} // namespace gfx
