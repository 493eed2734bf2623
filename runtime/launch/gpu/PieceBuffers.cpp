// Gives each stream a few buffers, which its portions take in rotation.
#include "runtime/launch/gpu/PieceBuffers.h"

#include "runtime/support/HostMemory.h"

namespace gfx {

StreamBuffers::StreamBuffers(const Pieces &Split, Gpu &Where)
    : Split(Split), Where(Where) {
  for (const Stream &Flow : Split.Streams)
    for (size_t I = 0; I < Pieces::InFlight; ++I)
      Buffers.push_back(Where.allocate(Flow.Largest + Mirror::Congruence));
}

Argument StreamBuffers::translate(size_t Stream, size_t Piece,
                                  uint64_t Address) const {
  uint64_t Begin = Split.Streams[Stream].Portions[Piece].Extent.Begin;
  uint64_t Offset = Address - Begin + Begin % Mirror::Congruence;
  return Argument::pointer(
      *Buffers[Stream * Pieces::InFlight + Piece % Pieces::InFlight],
      static_cast<int64_t>(Offset));
}

Transfer StreamBuffers::describe(Lane Direction, size_t Stream, size_t Piece,
                                 Span Bytes) const {
  Argument Start = translate(Stream, Piece, Bytes.Begin);
  return {Direction, Bytes, Start.Memory, Start.Value};
}

void StreamBuffers::exchange(std::optional<size_t> Up,
                             std::optional<size_t> Down, Costs &Spent) {
  std::vector<Transfer> List;
  for (size_t S = 0; Up && S < Split.Streams.size(); ++S)
    for (Span Run : Split.Streams[S].Portions[*Up].Up)
      List.push_back(describe(Lane::Upload, S, *Up, Run));
  for (size_t S = 0; Down && S < Split.Streams.size(); ++S)
    for (Span Run : Split.Streams[S].Portions[*Down].Down)
      for (Span Part = firstWritable(Run); !isEmpty(Part);
           Part = firstWritable({Part.End, Run.End}))
        List.push_back(describe(Lane::Download, S, *Down, Part));

  Stopwatch Timer(Spent, &Costs::Transfer);
  for (const Transfer &Copy : List) {
    bool IsDownload = Copy.Direction == Lane::Download;
    Downloaded |= IsDownload;
    (IsDownload ? Spent.BytesDown : Spent.BytesUp) += sizeOf(Copy.Host);
  }
  Where.transfer(List);
}

} // namespace gfx
