// Picks one of the candidates, and writes plans as text.
#include "jit/plan/Plans.h"
#include "llvm/ADT/SetVector.h"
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

/// The kind, and then those members of Plan that are not at their defaults:
///
///   order      the dimensions, fastest first
///   dims       for each dimension, a group's threads x a thread's run of
///              neighbours x its runs; -N starts the first tile N early
///   spread     each inner loop that a cluster shares, as number:unrolling,
///              with how it keeps its order
///   staged     the loads that come from a tile, by number
///   records    the parameters that pass through group memory as records
///   bins       those that have bins there, as number:copies
///   cluster    the threads that share an iteration
///   slice      the trips that a tile holds
///   resident   the groups for which a compute unit must have registers
///   overlaps   the last tile slides back to be whole
std::string describe(const Plan &P) {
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
    constexpr const char *Ways[] = {"", ":gathered", ":relayed"};
    return utostr(Loop.Number) + ":" + utostr(Loop.Unroll) +
           Ways[unsigned(Loop.How)];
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
  auto BestOf = [](ArrayRef<Candidate *> List) {
    return *max_element(
        List, [](Candidate *A, Candidate *B) { return A->Score < B->Score; });
  };
  auto OfKind = [&](StringRef Name) {
    return to_vector(make_filter_range(
        Legal, [&](Candidate *Each) { return nameOf(Each->What) == Name; }));
  };
  if (Wanted.empty())
    return BestOf(Legal);
  if (!OfKind(Wanted).empty())
    return BestOf(OfKind(Wanted));

  uint64_t Seed = 0;
  if (StringRef Rest = Wanted;
      Rest.consume_front("random:") && !Rest.getAsInteger(10, Seed)) {
    // One seed should not give the same kind of plan to every kernel.
    std::string Key =
        utostr(Seed) + " " + utostr(K.Body->getInstructionCount());
    // Nor should a kind with many variations crowd out the others.
    SetVector<StringRef> Kinds;
    for (Candidate *Each : Legal)
      Kinds.insert(nameOf(Each->What));
    const uint64_t Lot = xxh3_64bits(Key);
    const auto Alike = OfKind(Kinds[Lot % Kinds.size()]);
    return Alike[Lot / Kinds.size() % Alike.size()];
  }
  for (Candidate &Each : K.Candidates) {
    if (Each.Score && Wanted == describe(Each.What))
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

void printPlans(const Kernel &K, bool WithDemands, raw_ostream &Out) {
  for (const Candidate &Each : K.Candidates) {
    Out << (Each.Chosen ? "* " : "  ")
        << right_justify(Each.Score ? itostr(*Each.Score) : "no", 5) << "  "
        << describe(Each.What);
    if (Each.Remark)
      Out << " (" << Each.Remark << ')';
    if (WithDemands && Each.Asks) {
      const Demand &D = *Each.Asks;
      Out << " | " << !Each.IsVariation;
      for (double Amount : {D.Issues, D.Lines, D.Sectors, D.Bytes, D.Chain,
                            D.Waits, D.Exchanges, D.Barriers, D.Groups})
        Out << format(" %.4g", Amount);
    }
    Out << '\n';
  }
}

} // namespace gfx
