#include "network/consensus.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "network/endpoint_state.hpp"

namespace cafetto::network {

// Under the endpoint's guard.
struct Consensus::State {
  struct Asker {
    std::uint64_t operation;
    std::optional<Verdict> offer;
  };
  std::uint64_t decided = 0;
  Verdict verdict;
  std::map<int, Asker> askers;
};

namespace {

using State = Consensus::State;

// The missing ranks and the bytes follow.
struct Note {
  enum Purpose : std::uint8_t { question, offer, verdict };
  std::uint64_t group;
  std::uint64_t operation;
  std::uint32_t missing;
  Purpose purpose;
  Verdict::Kind kind;
};

State& state_of_group(std::uint64_t id) {
  static auto* const states = new std::map<std::uint64_t, State>;
  const Guard guard;
  return (*states)[id];
}

void on_note(int sender, Reader& payload);

void send_note(int to, Note note, const Verdict& contents) {
  note.missing = static_cast<std::uint32_t>(contents.missing.size());
  note.kind = contents.kind;
  Buffer payload;
  payload.write(note);
  payload.write_bytes(contents.missing.data(), contents.missing.size() * sizeof(int));
  payload.write_bytes(contents.bytes.data(), contents.bytes.size());
  Record record(to, Effect::none);
  record.write(on_note, payload.bytes());
  record.push();
}

void answer_askers(std::uint64_t id, State& state) {
  std::erase_if(state.askers, [&](const auto& entry) {
    const auto& [rank, asker] = entry;
    if (asker.operation == state.decided)
      send_note(rank, {id, state.decided, 0, Note::verdict}, state.verdict);
    return asker.operation <= state.decided;
  });
}

void on_note(int sender, Reader& payload) {
  const auto note = payload.read<Note>();
  const auto missing = payload.read_array<int>(note.missing);
  require_in_message(note.purpose <= Note::verdict && note.kind <= Verdict::gathered &&
                         std::ranges::all_of(missing, is_rank),
                     "its part of an agreement is unknown");
  Verdict contents{note.kind, {missing.begin(), missing.end()}};
  contents.bytes.write_bytes(payload.rest().data(), payload.rest().size());
  State& state = state_of_group(note.group);
  if (note.purpose != Note::verdict) {
    State::Asker& asker = state.askers[sender];
    if (std::exchange(asker.operation, note.operation) != note.operation) asker.offer.reset();
    if (note.purpose == Note::offer) asker.offer = std::move(contents);
  } else if (note.operation > state.decided) {
    state.decided = note.operation;
    state.verdict = std::move(contents);
    const auto asker = state.askers.find(sender);  // which may have made its next offer already
    if (asker != state.askers.end() && asker->second.operation == note.operation)
      state.askers.erase(asker);
  }
  answer_askers(note.group, state);
}

Verdict copy_of(const Verdict& verdict) {
  Verdict copy{verdict.kind, verdict.missing};
  copy.bytes.write_bytes(verdict.bytes.data(), verdict.bytes.size());
  return copy;
}

// Nothing until all children have made theirs.
std::optional<Verdict> join_offers(const State& state, std::uint64_t operation,
                                   const Relatives& relatives, Bytes own) {
  std::vector<const Verdict*> offers;
  for (const int child : relatives.children) {
    const auto asker = state.askers.find(child);
    if (asker == state.askers.end() || asker->second.operation != operation) return std::nullopt;
    const std::optional<Verdict>& offer = asker->second.offer;
    if (!offer) return std::nullopt;
    offers.push_back(&*offer);
  }
  Verdict joined{Verdict::gathered, relatives.passed_over};
  joined.bytes.write_bytes(own.data(), own.size());
  for (const Verdict* offer : offers) {
    joined.missing.insert(joined.missing.end(), offer->missing.begin(), offer->missing.end());
    joined.bytes.write_bytes(offer->bytes.data(), offer->bytes.size());
  }
  return joined;
}

}  // namespace

Consensus::Consensus(std::uint64_t id, const Group& group)
    : id_(id), group_(group), state_(state_of_group(id)) {}

void Consensus::settle(std::uint64_t operation, std::optional<Bytes> result) {
  const HandlerScope scope;
  state_.decided = operation;
  state_.verdict.kind = result ? Verdict::completed : Verdict::completed_without_result;
  state_.verdict.missing.clear();
  state_.verdict.bytes.clear();
  if (result) state_.verdict.bytes.write_bytes(result->data(), result->size());
  if (!state_.askers.empty()) answer_askers(id_, state_);
}

std::optional<Verdict> Consensus::decide(std::uint64_t operation, Bytes offer,
                                         node::Awaiting awaiting,
                                         const std::function<bool()>& gives_up) {
  std::set<int> asked;
  int offered_to = no_rank;
  const auto is_decided = [&] {
    const HandlerScope scope;
    if (state_.decided >= operation) return true;
    const Relatives relatives = relatives_in(group_);
    for (const int child : relatives.children) {
      if (asked.insert(child).second) send_note(child, {id_, operation, 0, Note::question}, {});
    }
    if (relatives.parent != no_rank && relatives.parent == offered_to) return false;
    std::optional<Verdict> joined = join_offers(state_, operation, relatives, offer);
    if (!joined) return false;
    if (relatives.parent != no_rank) {
      send_note(offered_to = relatives.parent, {id_, operation, 0, Note::offer}, *joined);
      return false;
    }
    state_.decided = operation;
    state_.verdict = std::move(*joined);
    answer_askers(id_, state_);
    return true;
  };
  node::Waiter waiter(node::here.own_record().own_waiters, awaiting);
  for (; !gives_up(); waiter.pause()) {
    if (!is_decided()) continue;
    const Guard guard;
    return copy_of(state_.verdict);
  }
  return std::nullopt;
}

}  // namespace cafetto::network
