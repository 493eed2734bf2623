// Chains the launches, and before each replay updates those that have changed.
#include "runtime/backends/cuda/Graph.h"
#include "runtime/backends/cuda/Kernel.h"

namespace gfx::cuda {
namespace {

class Graph final : public Recording {
public:
  Graph(Context &Owner, std::span<const Command> Launches) : Owner(Owner) {
    Current Scope(Owner);
    GraphObject *Handle = nullptr;
    GFX_CUDA(cuGraphCreate, &Handle, 0);
    // Locals, so that a failure destroys them while the context is current.
    Owned<GraphObject> Created(Handle);
    for (const Command &Each : Launches) {
      const PackedLaunch Packed(Each);
      NodeObject *Added = nullptr;
      GFX_CUDA(cuGraphAddKernelNode, &Added, Handle,
               Nodes.empty() ? nullptr : &Nodes.back().Handle,
               Nodes.empty() ? 0 : 1, &Packed.Params);
      Nodes.push_back({Added, Each.Groups, Each.GroupSize, {}});
      Nodes.back().Values.assign(Packed.values().begin(),
                                 Packed.values().end());
    }
    ExecutableObject *Ready = nullptr;
    GFX_CUDA(cuGraphInstantiateWithFlags, &Ready, Handle, 0);
    Executable.reset(Ready);
    Source = std::move(Created);
  }

  Graph(const Graph &) = delete;
  Graph &operator=(const Graph &) = delete;
  ~Graph() override {
    Current Scope(Owner, std::nothrow);
    Owner.drain();
    Executable.reset();
    Source.reset();
  }

  Event replay(std::span<const Command> Launches) override {
    return Owner.submit(Stream::Main, [&](StreamObject *Own) {
      for (size_t I = 0; I < Nodes.size(); ++I)
        update(Nodes[I], Launches[I]);
      GFX_CUDA(cuGraphLaunch, Executable.get(), Own);
    });
  }

private:
  struct Node {
    NodeObject *Handle;
    uint32_t Groups, GroupSize;
    std::vector<uint64_t> Values;
  };

  /// Replays that have been submitted keep the old values.
  void update(Node &Old, const Command &New) {
    const PackedLaunch Packed(New);
    if (Old.Groups == New.Groups && Old.GroupSize == New.GroupSize &&
        std::ranges::equal(Old.Values, Packed.values()))
      return;
    GFX_CUDA(cuGraphExecKernelNodeSetParams, Executable.get(), Old.Handle,
             &Packed.Params);
    Old.Groups = New.Groups;
    Old.GroupSize = New.GroupSize;
    Old.Values.assign(Packed.values().begin(), Packed.values().end());
  }

  Context &Owner;
  Owned<GraphObject> Source;
  Owned<ExecutableObject> Executable;
  std::vector<Node> Nodes;
};

} // namespace

std::unique_ptr<Recording> recordGraph(Context &Owner,
                                       std::span<const Command> Launches) {
  try {
    return std::make_unique<Graph>(Owner, Launches);
  } catch (const Error &Problem) {
    if (Problem.deviceLost())
      throw;
    return nullptr;
  }
}

} // namespace gfx::cuda
