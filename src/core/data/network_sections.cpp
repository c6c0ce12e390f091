#include "core/data/network_sections.hpp"

#include <algorithm>

#include "core/data/copy.hpp"
#include "core/data/copy_box.hpp"
#include "core/data/direct_transfers.hpp"
#include "core/data/network_rows.hpp"
#include "core/data/prefetch.hpp"
#include "core/job/departures.hpp"
#include "core/job/remote.hpp"
#include "network/endpoint.hpp"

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

// Products of a message's numbers, which describe memory and so are far from overflow.
std::ptrdiff_t checked_product(std::ptrdiff_t left, std::ptrdiff_t right) {
  constexpr std::ptrdiff_t limit = std::ptrdiff_t{1} << 56;
  std::ptrdiff_t product = 0;
  require_in_message(
      !__builtin_mul_overflow(left, right, &product) && product > -limit && product < limit,
      "it describes more memory than there is");
  return product;
}

Piece read_piece(Reader& message, const Section& whole) {
  const auto piece = message.read<Piece>();
  require_in_message(piece.first <= whole.count() && piece.count <= whole.count() - piece.first,
                     "its elements lie outside their section");
  return piece;
}

// Returns the number of elements.
std::size_t unpack_piece(const Section& to, Reader& message) {
  const Piece piece = read_piece(message, to);
  unpack(to, piece.first, piece.count, message.read_items(piece.count, to.type.bytes));
  return piece.count;
}

void on_put(int /*sender*/, Reader& payload) { unpack_piece(read_own_section(payload), payload); }

void on_fill(int /*sender*/, Reader& payload) {
  const Section to = read_own_section(payload);
  payload.read<Piece>();
  assign(to, Section(const_cast<std::byte*>(payload.read_bytes(to.type.bytes)), to.type));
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
  require_in_message(header.unit != 0 && header.naxes <= box.axes.size(), "its box has no shape");
  box.unit = header.unit;
  box.naxes = header.naxes;
  std::ptrdiff_t bytes = header.unit;
  AddressRange span{address_of(header.address), header.unit};
  for (std::size_t d = 0; d < box.naxes; ++d) {
    const auto [extent, stride] = payload.read<FarAxis>();
    require_in_message(extent > 0, "its box is empty");
    box.axes[d] = {extent, stride, bytes};
    bytes = checked_product(bytes, extent);
    const std::ptrdiff_t reach = checked_product(extent - 1, stride);
    span.start += static_cast<std::uintptr_t>(std::min<std::ptrdiff_t>(reach, 0));
    span.size += static_cast<std::size_t>(std::abs(reach));
  }
  require_own_memory(span);
  box.copy(header.address, payload.read_bytes(static_cast<std::size_t>(bytes)));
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

bool has_vector(const Section& section) {
  return std::ranges::any_of(section, [](const Dim& dim) { return dim.offsets != nullptr; });
}

// The same as a piece of a section, for the common get of one small run of bytes.
struct PackedRequest {
  std::byte* address;
  network::Ticket ticket;
  std::uint32_t count;
  std::uint32_t element_bytes;
};
constexpr std::size_t largest_packed_request = kib;

void get_unconverted(const Section& to, int rank, const Section& far) {
  if (prefetch_depth != 0 && take_prefetched(to, rank, far)) return;
  if (!get_directly(to, rank, far)) StartedGet(to, rank, far).finish();
}

// A packed array, or a scalar, with the given type and as many elements as `like`.
Section temporary(Buffer& memory, const ElementType& type, const Section& like) {
  std::byte* data = memory.extend(like.count() * type.bytes);
  return like.ndims == 0 ? Section(data, type) : Section::packed(data, type, like.count());
}

}  // namespace

StartedGet::StartedGet(const Section& to, int rank, const Section& far)
    : AwaitedReply(rank, on_got),
      to_(to),
      far_(&far),
      rank_(rank),
      count_(far.count()),
      step_(count_) {
  if (far.bytes() > bytes_per_request && !has_vector(far))
    step_ = std::max<std::size_t>(bytes_per_request / far.type.bytes, 1);
  request_next();
}

// A reply must find its request.
StartedGet::~StartedGet() {
  if (arrived_.load(std::memory_order_acquire) < requested_)
    static_cast<void>(wait_for(requested_));
}

void StartedGet::finish() {
  while (requested_ < count_) {
    if (requested_ > requests_ahead * step_ && !wait_for(requested_ - requests_ahead * step_))
      break;
    request_next();
  }
  if (!wait_for(count_)) raise_departed(rank_);
}

bool StartedGet::wait_for(std::size_t elements) const {
  return wait_until([&] { return arrived_.load(std::memory_order_acquire) >= elements; });
}

void StartedGet::request_next() {
  const Section& far = *far_;
  const Piece piece{requested_, std::min(step_, count_ - requested_)};
  Record record(rank_, Effect::none);
  if (count_ * far.type.bytes <= largest_packed_request && far.is_packed()) {
    const PackedRequest request{far.base, ticket(), static_cast<std::uint32_t>(count_),
                                static_cast<std::uint32_t>(far.type.bytes)};
    std::memcpy(record.reserve(on_get_packed, sizeof request), &request, sizeof request);
  } else {
    Buffer request;
    write_shape(request, far);
    request.write(ticket());
    request.write(piece);
    record.write(on_get, request.bytes());
  }
  requested_ += piece.count;
  record.push(true);
}

void StartedGet::on_got(int sender, Reader& payload) {
  auto& get = static_cast<StartedGet&>(find(sender, on_got, payload.read<network::Ticket>()));
  const std::size_t arrived = get.arrived_.load(std::memory_order_relaxed);
  require_in_message(Reader(payload).read<Piece>().first == arrived,
                     "its elements are not the next of their section");
  get.arrived_.store(arrived + unpack_piece(get.to_, payload), std::memory_order_release);
}

void StartedGet::on_get(int sender, Reader& payload) {
  const Section from = read_own_section(payload);
  const Bytes ticket(payload.read_bytes(sizeof(network::Ticket)), sizeof(network::Ticket));
  const Piece piece = read_piece(payload, from);
  const std::size_t bytes = piece.count * from.type.bytes;
  require_in_message(
      bytes != 0 && (piece.count == 1 || bytes <= bytes_per_request || has_vector(from)),
      "it asks for nothing, or for too much");
  send_pieces(sender, Effect::none, on_got, ticket, from, piece, false);
  Record(sender, Effect::none).push();
}

void StartedGet::on_get_packed(int sender, Reader& payload) {
  const auto [address, ticket, count, element_bytes] = payload.read<PackedRequest>();
  const std::size_t bytes = std::size_t{count} * element_bytes;
  require_in_message(bytes != 0 && bytes <= largest_packed_request,
                     "it asks for nothing, or for too much");
  require_own_memory({address_of(address), bytes});
  const Piece piece{0, count};
  Record record(sender, Effect::none);
  std::byte* reply = record.reserve(on_got, sizeof ticket + sizeof piece + bytes);
  std::memcpy(reply, &ticket, sizeof ticket);
  std::memcpy(reply + sizeof ticket, &piece, sizeof piece);
  move_bytes(reply + sizeof ticket + sizeof piece, address, bytes);
  record.push();
}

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
  if (!fills && put_directly(rank, far, from)) return;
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
  const int ndims = message.read<int>();
  require_in_message(section.type.category <= Category::opaque && ndims >= 0 && ndims <= max_dims,
                     "its section has no type or rank");
  std::ptrdiff_t bytes = checked_product(static_cast<std::ptrdiff_t>(section.type.bytes), 1);
  require_in_message(bytes >= 0, "it describes more memory than there is");
  for (int d = 0; d < ndims; ++d) {
    auto [extent, stride, offsets] = message.read<Dim>();
    require_in_message(extent >= 0, "its section has a negative extent");
    bytes = checked_product(std::max<std::ptrdiff_t>(bytes, 1), extent);
    if (offsets != nullptr) {
      const auto vector = message.read_array<std::ptrdiff_t>(static_cast<std::size_t>(extent));
      for (const std::ptrdiff_t offset : vector) checked_product(offset, 1);
      offsets = vector.data();
    }
    // A stride that is never used may be anything.
    if (offsets != nullptr || extent <= 1) stride = 0;
    checked_product(extent, stride);
    section.add(extent, stride, offsets);
  }
  return section;
}

Section read_own_section(Reader& message) {
  const Section section = read_shape(message);
  const AddressRange span = section.span();
  if (section.ndims == 1 && section.dims[0].offsets != nullptr) {
    // Prefetched elements may lie in different arrays with nothing mapped between.
    for (std::size_t i = 0; i < section.count(); ++i)
      require_own_memory(
          {address_of(section.base) + static_cast<std::uintptr_t>(section.dims[0].offsets[i]),
           section.type.bytes});
    return section;
  }
  require_own_memory(span);
  // Only vector subscripts can name an element twice.
  std::size_t distinct_bytes = section.type.bytes;
  for (const Dim& dim : section) {
    if (dim.offsets == nullptr || dim.extent == 0)
      distinct_bytes *= static_cast<std::size_t>(dim.extent);
  }
  require_in_message(distinct_bytes <= span.size, "its section overlaps itself");
  return section;
}

}  // namespace cafetto::core
