// Allocates SVM, and decides when a kernel may follow pointers on a device.
//
// A device that reaches only SVM would fault on any other address. So, like a
// conservative garbage collector, we read every block that the kernel could get
// to, and take each word that points into the process's memory for a pointer.
#include "runtime/data/Svm.h"

#include <cstring>
#include <fstream>
#include <limits>
#include <unordered_set>

namespace gfx {
namespace {

constexpr size_t BlockAlignment = 64;
/// No pointer is below the first page or beyond the user's half of memory.
constexpr Span UserMemory = {PageSize, uint64_t{1} << 47};

/// Everything, if the kernel will not say.
SpanSet listMappedMemory() {
  SpanSet Mapped;
  std::ifstream Maps("/proc/self/maps");
  Span Bytes = {};
  char Dash = 0;
  char Readable = 0;
  while (Maps >> std::hex >> Bytes.Begin >> Dash >> Bytes.End >> Readable) {
    if (Readable == 'r')
      Mapped.add(Bytes);
    Maps.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  if (Mapped.empty())
    Mapped.add(AllMemory);
  return Mapped;
}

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
  SpanSet Mapped;
  while (!Unread.empty()) {
    Span Block = Unread.back();
    Unread.pop_back();
    std::span Words(static_cast<const uint64_t *>(pointerTo(Block.Begin)),
                    sizeOf(Block) / sizeof(uint64_t));
    for (uint64_t Word : Words) {
      if (!contains(UserMemory, Word) || contains(Block, Word))
        continue;
      if (chunkAt(Word)) {
        Span Next = blockAt(Word);
        if (Seen.insert(Next.Begin).second)
          Unread.push_back(Next);
        continue;
      }
      if (Mapped.empty())
        Mapped = listMappedMemory();
      if (!isEmpty(Mapped.firstIn({Word, Word + 1})))
        return false;
    }
  }
  return true;
}

} // namespace gfx
