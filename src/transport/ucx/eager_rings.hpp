// Short messages that are put straight into the receiver's memory, which it polls. That spares both
// sides the queues of an active message. Two processes open a ring each way once they talk much.
//
// A put wakes nobody and arrives in any order. So a slot ends in a checksum, and a process that is
// about to sleep tells its partners to use active messages.
#pragma once

#include <array>
#include <atomic>
#include <span>

#include "transport/ucx/worker.hpp"

namespace cafetto::transport {

class EagerRings {
 public:
  static constexpr std::size_t most_partners = 16;

  struct alignas(128) Slot {
    std::uint64_t checksum;
    std::uint32_t number;  // among all messages between the pair
    std::uint32_t size;
    std::array<std::uint64_t, 14> words;
  };

  // What a process must know to write into one of another's rings. The key follows.
  struct Invitation {
    std::uintptr_t address;
  };

  explicit EagerRings(UcxWorker& worker) : worker_(worker) {}

  // Nothing if the image has been invited before, or there is no ring for it.
  std::vector<std::byte> invite(int rank) {
    if (partner_of(rank) != nullptr || partners_.size() == most_partners || !allocate()) return {};
    partners_.push_back({rank, &rings_[partners_.size()]});
    std::vector<std::byte> invitation(sizeof(Invitation) + key_bytes_);
    const Invitation place{reinterpret_cast<std::uintptr_t>(partners_.back().inbound)};
    std::memcpy(invitation.data(), &place, sizeof place);
    std::memcpy(invitation.data() + sizeof place, key_, key_bytes_);
    return invitation;
  }

  // After this process's own invitation to that image.
  void accept(int rank, std::span<const std::byte> invitation) {
    Partner* partner = partner_of(rank);
    ucp_ep_h endpoint = worker_.endpoint(rank);
    if (partner == nullptr || endpoint == nullptr || invitation.size() <= sizeof(Invitation))
      return;
    std::memcpy(&partner->outbound, invitation.data(), sizeof partner->outbound);
    if (ucp_ep_rkey_unpack(endpoint, invitation.data() + sizeof(Invitation), &partner->key) !=
        UCS_OK)
      partner->key = nullptr;
  }

  // Returns false if the message must go another way. `size` is a multiple of 8.
  bool send(int to, std::uint32_t number, const std::byte* data, std::size_t size) {
    Partner* partner = size <= sizeof Slot::words ? partner_of(to) : nullptr;
    if (partner == nullptr || partner->key == nullptr) return false;
    const std::uint64_t notice = std::atomic_ref(partner->inbound->notice).load(relaxed);
    if ((notice & asleep) != 0 || partner->sent - notice / 2 >= slots) return false;
    Slot& slot = partner->sources[partner->sent % slots];
    slot.number = number;
    slot.size = static_cast<std::uint32_t>(size);
    std::memcpy(slot.words.data(), data, size);
    slot.checksum = checksum_of(slot, partner->sent);
    put(*partner, &slot, offsetof(Slot, words) + size, partner->sent++ % slots * sizeof(Slot));
    return true;
  }

  [[nodiscard]] int looks_per_poll() const {
    return partners_.empty() ? 0 : 1 + 24 / static_cast<int>(partners_.size());
  }

  // Calls take(sender, slot) for the next arrival of each partner. The slot is valid only
  // meanwhile.
  template <class Take>
  void poll(Take take) {
    for (Partner& partner : partners_) {
      Slot& shared = partner.inbound->messages[partner.received % slots];
      if (std::atomic_ref(shared.checksum).load(std::memory_order_acquire) ==
          partner.old_checksums[partner.received % slots])
        continue;
      const Slot slot = shared;
      if (slot.size > sizeof slot.words || slot.checksum != checksum_of(slot, partner.received))
        continue;
      partner.old_checksums[partner.received++ % slots] = slot.checksum;
      take(partner.rank, slot);
      if (partner.received - partner.notice / 2 >= slots / 2) tell(partner, partner.thinks_asleep);
    }
  }

  // Returns false if a partner has yet to hear of it.
  bool fall_asleep() {
    bool all_know = true;
    for (Partner& partner : partners_) {
      if (partner.thinks_asleep || partner.key == nullptr) continue;
      tell(partner, true);
      all_know = false;
    }
    return all_know;
  }

  // For a message that has come another way.
  void wake_for(int rank) {
    if (Partner* partner = partner_of(rank); partner != nullptr && partner->thinks_asleep)
      tell(*partner, false);
  }

 private:
  static constexpr std::size_t slots = 64;
  static constexpr std::uint64_t asleep = 1;
  static constexpr auto relaxed = std::memory_order_relaxed;

  struct Ring {
    std::array<Slot, slots> messages;
    std::uint64_t notice;  // twice the slots that its writer has read, and whether it sleeps
  };

  // A source is not written again before the partner has read it, so no put needs completing.
  struct Partner {
    int rank;
    Ring* inbound;
    std::uintptr_t outbound = 0;
    ucp_rkey_h key = nullptr;
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    std::uint64_t notice = 0;  // a put that reads it late sends a newer one
    bool thinks_asleep = false;
    std::vector<Slot> sources = std::vector<Slot>(slots);
    std::array<std::uint64_t, slots> old_checksums{};
  };

  // Differs for each position, so that the slot's last message does not pass for a new one.
  static std::uint64_t checksum_of(const Slot& slot, std::uint64_t position) {
    const auto mix = [](std::uint64_t left, std::uint64_t right) {
      const auto product =
          static_cast<unsigned __int128>(left ^ 0x9E3779B97F4A7C15) * (right ^ 0x452821E638D01377);
      return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
    };
    std::uint64_t sum = mix(position, std::uint64_t{slot.number} << 32U | slot.size);
    for (std::size_t word = 0; word < slot.size / 8; ++word)
      sum += mix(slot.words[word], position * 16 + word + 0xA4093822299F31D1);
    return sum;
  }

  Partner* partner_of(int rank) {
    const auto found = std::ranges::find(partners_, rank, &Partner::rank);
    return found == partners_.end() ? nullptr : &*found;
  }

  bool allocate() {
    if (rings_ != nullptr) return true;
    ucp_mem_map_params_t wanted{};
    wanted.field_mask = UCP_MEM_MAP_PARAM_FIELD_LENGTH | UCP_MEM_MAP_PARAM_FIELD_FLAGS;
    wanted.length = most_partners * sizeof(Ring);
    wanted.flags = UCP_MEM_MAP_ALLOCATE;
    ucp_mem_h memory = nullptr;
    if (ucp_mem_map(worker_.context(), &wanted, &memory) != UCS_OK) return false;
    ucp_mem_attr_t given{};
    given.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS;
    worker_.check(ucp_mem_query(memory, &given));
    worker_.check(ucp_rkey_pack(worker_.context(), memory, &key_, &key_bytes_));
    rings_ = static_cast<Ring*>(std::memset(given.address, 0, wanted.length));
    partners_.reserve(most_partners);
    return true;
  }

  void tell(Partner& partner, bool sleeps) {
    partner.thinks_asleep = sleeps;
    partner.notice = 2 * partner.received + (sleeps ? asleep : 0);
    if (partner.key != nullptr)
      put(partner, &partner.notice, sizeof partner.notice, offsetof(Ring, notice));
  }

  void put(const Partner& partner, const void* data, std::size_t size, std::size_t offset) {
    ucp_ep_h endpoint = worker_.endpoint(partner.rank);
    if (endpoint == nullptr) return;
    const ucs_status_t status =
        ucp_put_nbi(endpoint, data, size, partner.outbound + offset, partner.key);
    if (UCS_STATUS_IS_ERR(status)) worker_.lose(partner.rank, status);
  }

  UcxWorker& worker_;
  Ring* rings_ = nullptr;
  void* key_ = nullptr;
  std::size_t key_bytes_ = 0;
  std::vector<Partner> partners_;
};

}  // namespace cafetto::transport
