// Spells out every offset, size and alignment that the host's data layout
// implies, and only then gives the module the device's layout.
//
//   %s = alloca {i8, i128}                   %s = alloca [32 x i8], align 16
//   getelementptr {i8, i128}, %s, 0, 1  =>   getelementptr i8, %s, 16
//   @t = constant [2 x i16] [1, 2]           @t = constant c"\01\00\02\00"
//
// Loads and stores of aggregates become one access for each member.
#include "jit/prepare/Prepare.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace gfx {

using MemberVisitor = function_ref<void(unsigned Index, uint64_t Offset)>;

static void forEachMember(Type *Ty, const DataLayout &Layout,
                          MemberVisitor Visit) {
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (unsigned I = 0; I < Struct->getNumElements(); ++I)
      Visit(I, Layout.getStructLayout(Struct)->getElementOffset(I));
    return;
  }
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  uint64_t Count =
      Vector ? Vector->getNumElements() : Ty->getArrayNumElements();
  uint64_t Size = Layout.getTypeAllocSize(Ty->getContainedType(0));
  for (unsigned I = 0; I < Count; ++I)
    Visit(I, I * Size);
}

static Value *loadMembers(IRBuilder<> &B, const LoadInst &Whole, Type *Ty,
                          uint64_t Start) {
  if (!Ty->isAggregateType())
    return B.CreateAlignedLoad(
        Ty, B.CreatePtrAdd(Whole.getOperand(0), B.getInt64(Start)),
        commonAlignment(Whole.getAlign(), Start), Whole.isVolatile());
  Value *Result = PoisonValue::get(Ty);
  forEachMember(Ty, Whole.getDataLayout(), [&](unsigned I, uint64_t Offset) {
    Type *Member = ExtractValueInst::getIndexedType(Ty, I);
    Result = B.CreateInsertValue(
        Result, loadMembers(B, Whole, Member, Start + Offset), I);
  });
  return Result;
}

static void storeMembers(IRBuilder<> &B, const StoreInst &Whole, Value *V,
                         uint64_t Start) {
  if (!V->getType()->isAggregateType()) {
    B.CreateAlignedStore(
        V, B.CreatePtrAdd(Whole.getOperand(1), B.getInt64(Start)),
        commonAlignment(Whole.getAlign(), Start), Whole.isVolatile());
    return;
  }
  forEachMember(
      V->getType(), Whole.getDataLayout(), [&](unsigned I, uint64_t Offset) {
        storeMembers(B, Whole, B.CreateExtractValue(V, I), Start + Offset);
      });
}

static void fixInstruction(Instruction *I) {
  IRBuilder<> B(I);
  const DataLayout &Layout = I->getDataLayout();
  if (auto *Address = dyn_cast<GetElementPtrInst>(I)) {
    Value *Offset = emitGEPOffset(&B, Layout, Address);
    replace(I, B.CreatePtrAdd(Address->getPointerOperand(), Offset, "",
                              Address->getNoWrapFlags()));
  } else if (auto *Local = dyn_cast<AllocaInst>(I)) {
    uint64_t Bytes = std::max<uint64_t>(*Local->getAllocationSize(Layout), 1);
    Local->setAllocatedType(ArrayType::get(B.getInt8Ty(), Bytes));
    Local->setOperand(0, B.getInt32(1));
    BasicBlock &Entry = I->getFunction()->getEntryBlock();
    Local->moveBefore(Entry, Entry.begin());
  } else if (auto *Load = dyn_cast<LoadInst>(I)) {
    if (Load->getType()->isAggregateType())
      replace(I, loadMembers(B, *Load, Load->getType(), 0));
  } else if (auto *Store = dyn_cast<StoreInst>(I)) {
    if (Store->getValueOperand()->getType()->isAggregateType()) {
      storeMembers(B, *Store, Store->getValueOperand(), 0);
      Store->eraseFromParent();
    }
  }
}

namespace {

/// A constant as it lies in the host's memory.
class Image {
public:
  Image(Constant *Whole, const DataLayout &Layout)
      : Layout(Layout), Context(Whole->getContext()),
        Bytes(
            std::max<uint64_t>(Layout.getTypeAllocSize(Whole->getType()), 1)) {
    write(Whole, 0);
  }

  /// An array of bytes, or a packed struct of such arrays and addresses.
  Constant *toConstant() const {
    SmallVector<Constant *> Pieces;
    uint64_t Done = 0;
    auto AddBytesUpTo = [&](uint64_t End) {
      if (End > Done)
        Pieces.push_back(ConstantDataArray::get(
            Context, ArrayRef(Bytes).slice(Done, End - Done)));
    };
    for (auto [Offset, Address] : Addresses) {
      AddBytesUpTo(Offset);
      Pieces.push_back(Address);
      Done = Offset + Layout.getTypeStoreSize(Address->getType());
    }
    AddBytesUpTo(Bytes.size());
    return Addresses.empty() ? Pieces.front()
                             : ConstantStruct::getAnon(Pieces, /*Packed=*/true);
  }

private:
  void write(Constant *C, uint64_t Start) {
    Type *Ty = C->getType();
    if (C->isNullValue() || isa<UndefValue>(C))
      return;
    if (auto *Data = dyn_cast<ConstantDataSequential>(C))
      copy(Data->getRawDataValues(), &Bytes[Start]);
    else if (Ty->isAggregateType() || Ty->isVectorTy())
      forEachMember(Ty, Layout, [&](unsigned I, uint64_t Offset) {
        write(C->getAggregateElement(I), Start + Offset);
      });
    else if (auto *Integer = dyn_cast<ConstantInt>(C))
      writeBits(Integer->getValue(), Start);
    else if (auto *Float = dyn_cast<ConstantFP>(C))
      writeBits(Float->getValue().bitcastToAPInt(), Start);
    else
      Addresses.emplace_back(Start, withByteOffset(C));
  }

  void writeBits(const APInt &Bits, uint64_t Start) {
    StoreIntToMemory(Bits, &Bytes[Start], divideCeil(Bits.getBitWidth(), 8));
  }

  Constant *withByteOffset(Constant *Address) const {
    if (!Address->getType()->isPointerTy())
      return Address;
    APInt Offset(64, 0);
    Value *Base = Address->stripAndAccumulateConstantOffsets(
        Layout, Offset, /*AllowNonInbounds=*/true);
    return ConstantExpr::getGetElementPtr(Type::getInt8Ty(Context),
                                          cast<Constant>(Base),
                                          ConstantInt::get(Context, Offset));
  }

  const DataLayout &Layout;
  LLVMContext &Context;
  std::vector<uint8_t> Bytes;
  SmallVector<std::pair<uint64_t, Constant *>> Addresses;
};

} // namespace

static void fixGlobal(GlobalVariable &Global) {
  const DataLayout &Layout = Global.getDataLayout();
  Constant *Bytes = Image(Global.getInitializer(), Layout).toConstant();
  auto *Fixed = new GlobalVariable(
      *Global.getParent(), Bytes->getType(), Global.isConstant(),
      GlobalValue::InternalLinkage, Bytes, "", &Global,
      Global.getThreadLocalMode(), Global.getAddressSpace());
  Fixed->setAlignment(Layout.getPreferredAlign(&Global));
  Fixed->setUnnamedAddr(Global.getUnnamedAddr());
  Fixed->takeName(&Global);
  Global.replaceAllUsesWith(Fixed);
  Global.eraseFromParent();
}

Error fixLayout(Kernel &K, const Target &T) {
  SmallVector<Constant *> Globals(make_pointer_range(K.M->globals()));
  convertUsersOfConstantsToInstructions(Globals);
  for (Instruction *I : collect(*K.Body))
    fixInstruction(I);
  for (GlobalVariable &Global : make_early_inc_range(K.M->globals()))
    if (Global.hasInitializer() && !Global.hasAppendingLinkage())
      fixGlobal(Global);

  T.adoptLayout(*K.M);
  return Error::success();
}

} // namespace gfx
