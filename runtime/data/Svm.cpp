// Allocates SVM, and decides when a kernel may follow pointers on a device.
//
// A device that reaches only SVM would fault on any other address. So, like a
// conservative garbage collector, we read every block that the kernel could get
// to, and take each word that points into the process's memory for a pointer.
#include "runtime/data/Svm.h"

#include "runtime/support/PointerScan.h"

#include <cstring>
#include <unordered_set>

namespace gfx {
namespace {

constexpr size_t BlockAlignment = 64;

template <typename Map> auto *lastAtOrBefore(const Map &Table, uint64_t Key) {
  auto Next = Table.upper_bound(Key);
  return Next == Table.begin() ? nullptr : &std::prev(Next)->second;
}

/// A block has a spare byte, so that a pointer to its end is not in the next.
/// libstdc++'s pool aligns only sizes that are multiples of the alignment.
size_t paddedSize(size_t Size) {
  return (Size / BlockAlignment + 1) * BlockAlignment;
}

} // namespace

void *SvmHeap::do_allocate(size_t Size, size_t Alignment) {
  if (!Owner || Owner->isLost() || !Owner->info().HostBuffersKeepAddress)
    return std::pmr::new_delete_resource()->allocate(Size, Alignment);
  try {
    // The pool may ask for more alignment than a driver gives.
    Gpu::Memory Chunk = Owner->allocateHost(Size + Alignment);
    void *Start = Chunk->host();
    size_t Room = Chunk->size();
    uint64_t Key = addressOf(Start);
    Chunks.emplace(Key, std::move(Chunk));
    return std::align(Alignment, Size, Start, Room);
  } catch (const Error &) {
    throw std::bad_alloc();
  }
}

void SvmHeap::do_deallocate(void *Start, size_t Size, size_t Alignment) {
  if (const Buffer *Chunk = chunkAt(addressOf(Start)))
    Chunks.erase(addressOf(Chunk->host()));
  else
    std::pmr::new_delete_resource()->deallocate(Start, Size, Alignment);
}

void *SvmHeap::allocateBlock(size_t Size, Gpu *Where) {
  if (Size >= UserMemory.End)
    throw std::bad_alloc();
  std::lock_guard Lock(Mutex);
  if (Where)
    Owner = Where;
  void *Start = Pool.allocate(paddedSize(Size), BlockAlignment);
  Blocks[addressOf(Start)] = spanOf(Start, Size);
  return std::memset(Start, 0, Size);
}

void SvmHeap::freeBlock(Span Block) {
  std::lock_guard Lock(Mutex);
  Blocks.erase(Block.Begin);
  Pool.deallocate(pointerTo(Block.Begin), paddedSize(sizeOf(Block)),
                  BlockAlignment);
}

Span SvmHeap::blockAt(uint64_t Address) const {
  const Span *Block = lastAtOrBefore(Blocks, Address);
  return Block && Address <= Block->End ? *Block : Span{};
}

const Buffer *SvmHeap::chunkAt(uint64_t Address) const {
  const Gpu::Memory *Chunk = lastAtOrBefore(Chunks, Address);
  return Chunk && Address - addressOf((*Chunk)->host()) < (*Chunk)->size()
             ? Chunk->get()
             : nullptr;
}

bool SvmHeap::staysInside(std::vector<uint64_t> Roots) const {
  std::unordered_set<uint64_t> Seen;
  std::vector<Span> Unread = {
      {addressOf(Roots.data()), addressOf(Roots.data() + Roots.size())}};
  ProcessMaps Mapped;
  while (!Unread.empty()) {
    const Span Block = Unread.back();
    Unread.pop_back();
    auto Follow = [&](uint64_t Word) {
      if (!chunkAt(Word))
        return !Mapped.find(Word);
      if (Span Next = blockAt(Word); Seen.insert(Next.Begin).second)
        Unread.push_back(Next);
      return true;
    };
    if (!allPointersIn(Block, Follow))
      return false;
  }
  return true;
}

} // namespace gfx
