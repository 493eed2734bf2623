// Joins the members of a link request, and inlines them into the kernel.
//
//   %y = call float @gfx.import.0(%x)   =>   %g = load float, ptr @gfx.shared.3
//                                            %y = fmul float %g, %x
#include "jit/link/Link.h"
#include "jit/kernel/Optimize.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/BinaryStreamReader.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr unsigned MaxInlinedInstructions = 200'000;
constexpr StringLiteral MemberPrefix = "gfx.member.";

struct Member {
  std::vector<uint32_t> Imports;
  std::vector<uint32_t> Globals;
  StringRef Bitcode;
};

Error readNumbers(BinaryStreamReader &Reader, uint32_t Count,
                  std::vector<uint32_t> &Numbers) {
  while (Numbers.size() < Count)
    if (Error Failure = Reader.readInteger(Numbers.emplace_back()))
      return Failure;
  return Error::success();
}

Error readMember(BinaryStreamReader &Reader, Member &Result) {
  StringRef Bytes;
  LinkMember Header;
  if (Error Failure = Reader.readFixedString(Bytes, sizeof Header))
    return Failure;
  std::memcpy(&Header, Bytes.data(), sizeof Header);
  if (Error Failure = readNumbers(Reader, Header.ImportCount, Result.Imports))
    return Failure;
  if (Error Failure = readNumbers(Reader, Header.GlobalCount, Result.Globals))
    return Failure;
  return Reader.readFixedString(Result.Bitcode, Header.BitcodeSize);
}

/// Renames the symbol "Old N" to "New Numbers[N]", so that all members agree.
void renumber(Module &M, StringRef Old, StringRef New,
              ArrayRef<uint32_t> Numbers) {
  for (auto [Index, Number] : enumerate(Numbers)) {
    GlobalValue *Symbol = M.getNamedValue((Old + Twine(Index)).str());
    if (!Symbol)
      continue;
    std::string Name = (New + Twine(Number)).str();
    if (GlobalValue *Same = M.getNamedValue(Name))
      Symbol->replaceAllUsesWith(Same);
    else
      Symbol->setName(Name);
  }
}

Error addExport(Linker &Joiner, const Member &Export, size_t Number,
                LLVMContext &Context) {
  auto Parsed = parseBitcodeFile({Export.Bitcode, "export"}, Context);
  if (!Parsed)
    return Parsed.takeError();
  Module &M = **Parsed;
  Function *Body = M.getFunction("gfx.export");
  if (!Body)
    return refuse("a member does not define gfx.export");
  Body->setName(MemberPrefix + Twine(Number));
  renumber(M, "gfx.import.", MemberPrefix, Export.Imports);
  renumber(M, "gfx.global.", "gfx.shared.", Export.Globals);
  if (Joiner.linkInModule(std::move(*Parsed)))
    return refuse("the members do not fit together");
  return Error::success();
}

Error inlineMembers(Function &Body) {
  SmallVector<CallBase *> Pending = collect<CallBase>(Body);
  unsigned Inlined = 0;
  while (!Pending.empty()) {
    CallBase *Call = Pending.pop_back_val();
    if (!Call->getCalledOperand()->getName().starts_with(MemberPrefix))
      continue;
    Function *Callee = Call->getCalledFunction();
    if (!Callee)
      return refuse("a declaration does not match its definition");
    Inlined += Callee->getInstructionCount();
    if (Inlined > MaxInlinedInstructions)
      return refuse("together they have more than " +
                    Twine(MaxInlinedInstructions) + " instructions");
    InlineFunctionInfo Info;
    InlineResult Done = InlineFunction(*Call, Info, /*MergeAttributes=*/false,
                                       nullptr, /*InsertLifetime=*/false);
    if (!Done.isSuccess())
      return refuse(Done.getFailureReason());
    append_range(Pending, Info.InlinedCallSites);
  }
  return Error::success();
}

Error simplify(Kernel &K) {
  for (Function &F : *K.M)
    if (!F.isDeclaration() && &F != K.Body)
      F.setLinkage(Function::InternalLinkage);
  keepMarksApart(K);
  return runPasses(
      K, "globaldce,function(sroa<modify-cfg>,early-cse<memssa>,sccp,"
         "instcombine<no-verify-fixpoint>,simplifycfg,sroa<modify-cfg>,"
         "gvn,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg),"
         "globaldce");
}

template <typename T> void writeRecord(raw_ostream &Out, const T &Record) {
  Out.write(reinterpret_cast<const char *>(&Record), sizeof Record);
}

} // namespace

Error linkKernel(StringRef Request, LLVMContext &Context, raw_ostream &Out) {
  BinaryStreamReader Reader(Request, endianness::little);
  std::vector<Member> Members;
  do
    if (errorToBool(readMember(Reader, Members.emplace_back())))
      return refuse("the link request is cut short");
  while (!Reader.empty());

  Expected<Kernel> K = readKernel({Members[0].Bitcode, "kernel"}, {}, Context);
  if (!K)
    return K.takeError();
  renumber(*K->M, "gfx.import.", MemberPrefix, Members[0].Imports);
  Linker Joiner(*K->M);
  for (size_t Number = 1; Number < Members.size(); ++Number)
    if (Error Failure = addExport(Joiner, Members[Number], Number, Context))
      return Failure;

  unsigned Before = K->Body->getInstructionCount();
  if (Error Failure = inlineMembers(*K->Body))
    return Failure;
  uint32_t Cost = std::max(K->Body->getInstructionCount(), Before) - Before;
  if (Error Failure = simplify(*K))
    return Failure;

  std::vector<LinkedParam> Params;
  uint32_t Needs = completeInterface(*K, Params);
  writeRecord(Out, LinkResult{Needs, Cost, uint32_t(Params.size())});
  for (const LinkedParam &Param : Params)
    writeRecord(Out, Param);
  WriteBitcodeToFile(*K->M, Out);
  return Error::success();
}

} // namespace gfx
