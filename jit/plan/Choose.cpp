// Picks one of the candidates, and writes plans as text.
#include "jit/plan/Plans.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace gfx {

static StringRef nameOf(const Plan &P) {
  constexpr StringLiteral Names[] = {"team",      "tile",    "cluster",
                                     "transpose", "records", "coarse",
                                     "vector",    "plain"};
  return Names[unsigned(P.Kind)];
}

/// Two plans for one body are the same if their texts are.
static std::string describe(const Plan &P) {
  std::string Text = nameOf(P).str();
  auto Add = [&](StringRef Name, const auto &List, auto Spell) {
    if (!List.empty())
      Text += " " + Name.str() + "=" + join(map_range(List, Spell), ",");
  };
  auto Number = [](unsigned N) { return utostr(N); };
  Add("order", P.Order, Number);
  Add("dims", P.Dims, [](const Spacing &Along) {
    return utostr(Along.Threads) + "x" + utostr(Along.Run) + "x" +
           utostr(Along.Repeats) + (Along.Lead ? "-" + utostr(Along.Lead) : "");
  });
  Add("spread", P.SpreadLoops, [](Plan::SpreadLoop Loop) {
    return utostr(Loop.Number) + ":" + utostr(Loop.Unroll);
  });
  Add("staged", P.StagedLoads, Number);
  Add("records", P.RecordParams, Number);
  Add("bins", P.BinParams, [](Plan::BinParam Param) {
    return utostr(Param.Number) + ":" + utostr(Param.Copies);
  });
  for (auto [Name, Value] : {std::pair(" cluster=", P.ClusterSize),
                             {" slice=", P.Slice},
                             {" resident=", P.LeastResidentGroups}})
    if (Value != 1)
      Text += Name + utostr(Value);
  return P.Overlaps ? Text + " overlaps" : Text;
}

static Expected<Candidate *> findWanted(Kernel &K) {
  SmallVector<Candidate *> Legal;
  for (Candidate &Each : K.Candidates)
    if (Each.Score)
      Legal.push_back(&Each);
  StringRef Wanted = K.WantedPlan;
  if (Wanted.empty())
    return *max_element(
        Legal, [](Candidate *A, Candidate *B) { return A->Score < B->Score; });

  uint64_t Seed = 0;
  if (StringRef Rest = Wanted;
      Rest.consume_front("random:") && !Rest.getAsInteger(10, Seed)) {
    // One seed should not give the same kind of plan to every kernel.
    std::string Key =
        utostr(Seed) + " " + utostr(K.Body->getInstructionCount());
    return Legal[xxh3_64bits(Key) % Legal.size()];
  }
  for (Candidate &Each : K.Candidates) {
    if (Each.Score &&
        (Wanted == nameOf(Each.What) || Wanted == describe(Each.What)))
      return &Each;
    if (Wanted == nameOf(Each.What))
      return refuse("the plan '" + Wanted + "' cannot be used: " + Each.Remark);
  }
  return refuse("this kernel has no plan '" + Wanted +
                "': use random:SEED, or one that --plans lists");
}

Error choosePlan(Kernel &K) {
  Expected<Candidate *> Wanted = findWanted(K);
  if (!Wanted)
    return Wanted.takeError();
  (*Wanted)->Chosen = true;
  static_cast<Plan &>(K.Map) = (*Wanted)->What;
  return Error::success();
}

void printPlans(const Kernel &K, raw_ostream &Out) {
  for (const Candidate &Each : K.Candidates) {
    Out << (Each.Chosen ? '*' : ' ')
        << right_justify(Each.Score ? itostr(*Each.Score) : "no", 3) << "  "
        << describe(Each.What);
    if (Each.Remark)
      Out << " (" << Each.Remark << ')';
    Out << '\n';
  }
}

} // namespace gfx
