#include "core/data/network_sections.hpp"

#include <algorithm>

#include "core/data/copy.hpp"
#include "core/data/copy_box.hpp"
#include "core/data/network_rows.hpp"
#include "network/endpoint.hpp"
#include "node/node.hpp"
#include "node/wait.hpp"

namespace cafetto::core {
namespace {

using network::Effect;
using network::Record;

// A get asks for this much at a time, and a few times ahead, which bounds the target's buffers.
constexpr std::size_t bytes_per_request = 512 * kib;
constexpr std::size_t requests_ahead = 4;

// Receiving any earlier in a put only delays data that the buffers could have taken.
constexpr std::size_t bytes_before_polling = 192 * kib;

struct Piece {
  std::size_t first;
  std::size_t count;
};

// Sends `head`, a Piece and its elements, as often as it takes to cover `whole`.
void send_pieces(int rank, Effect effect, network::Handler handler, Bytes head, const Section& from,
                 Piece whole, bool may_poll) {
  const std::size_t size = from.type.bytes;
  const std::size_t overhead = head.size() + sizeof(Piece);
  if (overhead + size > network::largest_payload() / 4) {  // long vectors or huge elements
    Buffer payload;
    payload.write_bytes(head.data(), head.size());
    payload.write(whole);
    pack(payload.extend(whole.count * size), from, whole.first, whole.count);
    return Record(rank, effect).write(handler, payload.bytes());
  }
  while (whole.count != 0) {
    // Two images that stream to each other would otherwise fill every buffer between them.
    if (may_poll && whole.first * size >= bytes_before_polling && network::poll()) network::poll();
    Record record(rank, effect);
    const std::size_t room =
        record.room() < overhead + size ? network::largest_payload() : record.room();
    const Piece piece{whole.first, std::min(whole.count, (room - overhead) / size)};
    std::byte* payload = record.reserve(handler, overhead + piece.count * size);
    std::memcpy(payload, head.data(), head.size());
    std::memcpy(payload + head.size(), &piece, sizeof piece);
    pack(payload + overhead, from, piece.first, piece.count);
    whole = {whole.first + piece.count, whole.count - piece.count};
  }
}

void on_put(int /*sender*/, Reader& payload) {
  const Section to = read_shape(payload);
  const auto piece = payload.read<Piece>();
  unpack(to, piece.first, piece.count, payload.rest().data());
}

void on_fill(int /*sender*/, Reader& payload) {
  const Section to = read_shape(payload);
  payload.read<Piece>();
  assign(to, Section(const_cast<std::byte*>(payload.rest().data()), to.type));
}

// A box travels as its address, unit and axes at the target, and then its packed bytes.
struct BoxHeader {
  std::byte* address;
  std::uint32_t unit;
  std::uint32_t naxes;
};
struct FarAxis {
  std::ptrdiff_t extent;
  std::ptrdiff_t stride;
};

void on_box(int /*sender*/, Reader& payload) {
  const auto header = payload.read<BoxHeader>();
  Box box;
  box.unit = header.unit;
  box.naxes = header.naxes;
  for (std::size_t d = 0; d < box.naxes; ++d) {
    const auto [extent, stride] = payload.read<FarAxis>();
    box.axes[d] = {extent, stride, 0};
  }
  box.pack_side(&Box::Axis::from_stride);
  box.copy(header.address, payload.rest().data());
}

// False unless the put is a box that is small enough never to be cut.
bool put_small_box(int rank, const Section& far, const Section& from) {
  Box box;
  if (!box.describe(far, from)) return false;
  const std::size_t bytes = far.bytes();
  if (bytes > network::largest_payload() / 8) return false;
  const BoxHeader header{far.base, static_cast<std::uint32_t>(box.unit),
                         static_cast<std::uint32_t>(box.naxes)};
  Record record(rank, Effect::data);
  std::byte* payload = record.reserve(on_box, sizeof header + box.naxes * sizeof(FarAxis) + bytes);
  const auto write = [&payload](const auto& item) {
    std::memcpy(payload, &item, sizeof item);
    payload += sizeof item;
  };
  write(header);
  for (std::size_t d = 0; d < box.naxes; ++d) {
    write(FarAxis{box.axes[d].extent, box.axes[d].to_stride});
  }
  box.pack_side(&Box::Axis::to_stride);
  box.copy(payload, from.base);
  return true;
}

struct AwaitedGet {
  const Section& to;
  std::atomic<std::size_t> arrived = 0;
};

void on_got(int /*sender*/, Reader& payload) {
  auto& get = *payload.read<AwaitedGet*>();
  const auto piece = payload.read<Piece>();
  unpack(get.to, piece.first, piece.count, payload.rest().data());
  get.arrived.fetch_add(piece.count, std::memory_order_release);
}

void on_get(int sender, Reader& payload) {
  const Section from = read_shape(payload);
  const Bytes get(payload.read_bytes(sizeof(AwaitedGet*)), sizeof(AwaitedGet*));
  send_pieces(sender, Effect::none, on_got, get, from, payload.read<Piece>(), false);
  Record(sender, Effect::none).push();
}

bool has_vector(const Section& section) {
  return std::ranges::any_of(section, [](const Dim& dim) { return dim.offsets != nullptr; });
}

void get_unconverted(const Section& to, int rank, const Section& far) {
  const std::size_t count = far.count();
  const std::size_t step =
      has_vector(far) ? count : std::max<std::size_t>(bytes_per_request / far.type.bytes, 1);
  AwaitedGet get{to};
  const auto wait_for = [&](std::size_t elements) {
    node::wait_until(
        node::here.own_record().own_waiters,
        [&] { return get.arrived.load(std::memory_order_acquire) >= elements; },
        node::Awaiting::reply);
  };
  Buffer request;
  for (std::size_t first = 0; first < count; first += step) {
    if (first > requests_ahead * step) wait_for(first - requests_ahead * step);
    request.clear();
    write_shape(request, far);
    request.write(&get);
    request.write(Piece{first, std::min(step, count - first)});
    Record record(rank, Effect::none);
    record.write(on_get, request.bytes());
    record.push(true);
  }
  wait_for(count);
}

// A packed array, or a scalar, with the given type and as many elements as `like`.
Section temporary(Buffer& memory, const ElementType& type, const Section& like) {
  std::byte* data = memory.extend(like.count() * type.bytes);
  return like.ndims == 0 ? Section(data, type) : Section::packed(data, type, like.count());
}

}  // namespace

void put_far(int rank, const Section& far, const Section& from) {
  if (put_small_box(rank, far, from)) return;
  check_conformance(far, from);
  if (far.bytes() == 0) return;
  if (far.type != from.type) {
    Buffer memory;
    const Section converted = temporary(memory, far.type, from);
    assign(converted, from);
    return put_far(rank, far, converted);
  }
  const bool fills = from.count() != far.count();
  Buffer shape;
  write_shape(shape, far);
  const std::size_t sent = fills ? 0 : put_rows(rank, on_put, shape.bytes(), from);
  send_pieces(rank, Effect::data, fills ? on_fill : on_put, shape.bytes(), from,
              {sent, from.count() - sent}, true);
}

void get_far(const Section& to, int rank, const Section& far) {
  check_conformance(to, far);
  if (to.bytes() == 0) return;
  if (to.type == far.type && to.count() == far.count()) return get_unconverted(to, rank, far);
  Buffer memory;
  const Section fetched = temporary(memory, far.type, far);
  if (far.type.bytes != 0) get_unconverted(fetched, rank, far);
  assign(to, fetched);
}

void write_shape(Buffer& message, const Section& section) {
  message.write(section.base);
  message.write(section.type);
  message.write(section.ndims);
  for (const Dim& dim : section) {
    message.write(dim);
    if (dim.offsets == nullptr) continue;
    message.write_bytes(dim.offsets, static_cast<std::size_t>(dim.extent) * sizeof *dim.offsets);
  }
}

Section read_shape(Reader& message) {
  auto* base = message.read<std::byte*>();
  Section section(base, message.read<ElementType>());
  for (int d = message.read<int>(); d > 0; --d) {
    auto [extent, stride, offsets] = message.read<Dim>();
    if (offsets != nullptr) {
      offsets = reinterpret_cast<const std::ptrdiff_t*>(
          message.read_bytes(static_cast<std::size_t>(extent) * sizeof *offsets));
    }
    section.add(extent, stride, offsets);
  }
  return section;
}

}  // namespace cafetto::core
