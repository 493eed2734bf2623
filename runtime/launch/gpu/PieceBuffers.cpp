// Gives each split array a few buffers, which its portions take in rotation.
#include "runtime/launch/gpu/PieceBuffers.h"

#include "runtime/support/HostMemory.h"

namespace gfx {

PieceBuffers::PieceBuffers(const Pieces &Split, Gpu &Where)
    : Split(Split), Where(Where) {
  for (const SplitArray &Divided : Split.Arrays)
    for (size_t I = 0; I < Pieces::InFlight; ++I)
      Buffers.push_back(Where.allocate(Divided.Largest + Mirror::Congruence));
}

Argument PieceBuffers::translate(size_t Array, size_t Piece,
                                 uint64_t Address) const {
  uint64_t Begin = Split.Arrays[Array].Portions[Piece].Extent.Begin;
  uint64_t Offset = Address - Begin + Begin % Mirror::Congruence;
  return Argument::pointer(
      *Buffers[Array * Pieces::InFlight + Piece % Pieces::InFlight],
      static_cast<int64_t>(Offset));
}

Transfer PieceBuffers::describe(Stream Direction, size_t Array, size_t Piece,
                                Span Bytes) const {
  Argument Start = translate(Array, Piece, Bytes.Begin);
  return {Direction, Bytes, Start.Memory, Start.Value};
}

void PieceBuffers::exchange(std::optional<size_t> Up,
                            std::optional<size_t> Down, Costs &Spent) {
  std::vector<Transfer> List;
  for (size_t S = 0; Up && S < Split.Arrays.size(); ++S)
    for (Span Run : Split.Arrays[S].Portions[*Up].Up)
      List.push_back(describe(Stream::Upload, S, *Up, Run));
  for (size_t S = 0; Down && S < Split.Arrays.size(); ++S)
    for (Span Run : Split.Arrays[S].Portions[*Down].Down)
      for (Span Part = firstWritable(Run); !isEmpty(Part);
           Part = firstWritable({Part.End, Run.End}))
        List.push_back(describe(Stream::Download, S, *Down, Part));

  Stopwatch Timer(Spent, &Costs::Transfer);
  for (const Transfer &Copy : List) {
    bool IsDownload = Copy.Direction == Stream::Download;
    Downloaded |= IsDownload;
    (IsDownload ? Spent.BytesDown : Spent.BytesUp) += sizeOf(Copy.Host);
  }
  Where.transfer(List);
}

} // namespace gfx
