// The host adds the groups' parts in turn, and a device adds them as a tree. So
// the choice depends only on what the program has done, and never on timing.
#include "runtime/launch/gpu/Finish.h"

#include "runtime/support/Numbers.h"

namespace gfx {
namespace {

/// Whether the variable's first value counts like any group's part.
bool isSymmetric(const GfxVariable &Variable) {
  switch (Variable.Op) {
  case GFX_OP_MIN:
  case GFX_OP_MAX:
    return Variable.Type < GFX_TYPE_F32;
  case GFX_OP_ADD:
  case GFX_OP_MUL:
  case GFX_OP_AND:
  case GFX_OP_OR:
  case GFX_OP_XOR:
  case GFX_OP_FMIN:
  case GFX_OP_FMAX:
    return true;
  default:
    return false;
  }
}

/// Only OpenMP says that a reduction's result stays in a mapped variable.
bool qualifies(const Frame &Launch) {
  auto NeedsHost = [](const GfxParam &Param) {
    return Param.Kind == GFX_PARAM_LOG ||
           (Param.Kind == GFX_PARAM_REDUCTION && Param.Count == 0);
  };
  auto IsOnDevice = [&](const GfxVariable &Variable) {
    return isSymmetric(Variable) &&
           Variable.Bytes.Begin % sizeOfType(Variable.Type) == 0 &&
           Launch.Ranges.isNewerOnDevice(Variable.Bytes);
  };
  return !Launch.Reductions.empty() && Launch.Pragma.FromOpenMP &&
         !Launch.Pragma.IsHostLoop &&
         std::ranges::none_of(Launch.params(), NeedsHost) &&
         std::ranges::all_of(Launch.Reductions, IsOnDevice);
}

} // namespace

const Variant &Finishers::codeFor(const Frame &Launch, uint32_t Index,
                                  Gpu &Where) {
  using Kind = Fact::Kind;
  const GfxParam &Param = Launch.params()[Index];
  std::unique_lock Lock(Mutex);
  std::shared_ptr<Commission> &Code =
      Made[{addressOf(&Where), Param.Op, Param.Type, Param.Count}];
  if (!Code)
    Code = Expected.order(Where, *Launch.Code,
                          {{Kind::Finish, Index, 0},
                           {Kind::Count, 0, Param.Count},
                           {Kind::Disjoint, 0, 0},
                           {Kind::Disjoint, 1, 0}});
  Lock.unlock();
  Stopwatch Timer(Launch.Spent, &Costs::Compile);
  return Code->await();
}

std::span<const Variant *> Finishers::find(const Frame &Launch, Gpu &Where) {
  if (!qualifies(Launch))
    return {};
  const auto All =
      Launch.Memory.array<const Variant *>(Launch.Reductions.size());
  auto Next = All.begin();
  for (uint32_t I = 0; I < Launch.params().size(); ++I) {
    if (Launch.params()[I].Kind != GFX_PARAM_REDUCTION)
      continue;
    *Next = &codeFor(Launch, I, Where);
    if (!(*Next++)->OnGpu)
      return {};
  }
  return All;
}

Command writeFinish(const Variant &Code, const GfxParam &Param, Argument Parts,
                    Argument Variable, uint32_t Groups, Scratch &Memory) {
  const uint64_t Count = Param.Count;
  return {Code.OnGpu.get(), countGroups(Code.Plan, {&Count, 1}),
          Code.Plan.GroupSize,
          std::pmr::vector<Argument>({Argument::scalar(Count), Parts, Variable,
                                      Argument::scalar(Groups)},
                                     Memory.resource())};
}

} // namespace gfx
