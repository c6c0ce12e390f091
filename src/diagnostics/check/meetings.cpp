#include "diagnostics/check/meetings.hpp"

#include <array>
#include <mutex>

#include "core/coordination/collectives.hpp"
#include "core/job/departures.hpp"
#include "diagnostics/check/findings.hpp"
#include "node/ending.hpp"

namespace cafetto::diagnostics {
namespace {

constexpr core::ElementType vote_type{core::Category::integer, 8, 8};
constexpr unsigned image_bits = 21;

// Two numbers whose maxima over the team tell whether all images gave the same text, and else name
// two that did not. Zeros abstain.
struct Vote {
  static constexpr std::int64_t mask = (std::int64_t{1} << 41U) - 1;
  std::int64_t highest = 0;
  std::int64_t lowest = 0;

  static Vote cast(const std::string& opinion, int image) {
    const auto hash = static_cast<std::int64_t>(std::hash<std::string>()(opinion)) & mask;
    const std::int64_t voter = (std::int64_t{1} << image_bits) - image;
    return {hash << image_bits | voter, (mask - hash) << image_bits | voter};
  }
  [[nodiscard]] bool is_unanimous() const {
    return highest == 0 || (highest >> image_bits) + (lowest >> image_bits) == mask;
  }
  [[nodiscard]] std::array<int, 2> dissenters() const {
    const auto image = [](std::int64_t part) {
      return static_cast<int>((std::int64_t{1} << image_bits) - part % (1 << image_bits));
    };
    return {std::min(image(highest), image(lowest)), std::max(image(highest), image(lowest))};
  }
};

std::string description_of(const Intention& intention) {
  std::string description = intention.operation;
  if (const core::Section* data = intention.meeting.data) {
    std::string shape;
    for (const core::Dim& dim : *data) shape += text(shape.empty() ? "" : ",", dim.extent);
    description +=
        text(" of ", name_of(data->type), shape.empty() ? "" : text(", shape (", shape, ")"));
  }
  if (intention.meeting.image == 0) return description;
  return text(description, ", naming image ", intention.meeting.image);
}

void report_dissent(core::Team& team, const Vote& vote, const std::string& description, Site site,
                    const char* headline) {
  std::string lines;
  std::string places;
  for (const int image : vote.dissenters()) {
    struct {
      Site site;
      std::array<char, 500> description;
    } account{site, {}};
    description.copy(account.description.data(), account.description.size() - 1);
    core::broadcast(team, core::Section(&account, {.bytes = sizeof account}), image);
    lines += text("\n  image ", team.rank_of(image) + 1, ": ", account.description.data(), " at ",
                  place_text(account.site));
    places += place_text(account.site);
  }
  if (team.own_image == 1) report({places, text("mismatch: ", headline, lines)});
  core::synchronize_survivors(team);
}

constinit std::mutex published_mutex;
Clock* published = nullptr;

void tell_published_clock(int /*caller*/, Reader& /*arguments*/, Buffer& results) {
  const std::scoped_lock lock(published_mutex);
  write_clock(results, published == nullptr ? ClockView{} : *published);
}

// Collectives do not outlive a departure. The meeting itself keeps the clocks in place meanwhile.
Clock join_survivors(core::Team& team, ClockView own) {
  {
    const std::scoped_lock lock(published_mutex);
    delete std::exchange(published, new Clock(own.begin(), own.end()));
  }
  core::synchronize_survivors(team);
  Clock joined;
  for (const int rank : team.ranks) {
    core::RemoteCall ask(tell_published_clock);
    if (Reader answer = call_unless_gone(ask, rank); !answer.at_end()) {
      join(joined, read_clock(answer));
    }
  }
  return joined;
}

}  // namespace

Clock compare_intentions(core::Team& team, const Intention& intention, ClockView clock) {
  const std::string description = description_of(intention);
  const Vote what = Vote::cast(description, team.own_image);
  const Vote where = intention.meeting.same_statement && has_source_line(intention.site)
                         ? Vote::cast(place_text(intention.site), team.own_image)
                         : Vote{};
  Clock all{what.highest, what.lowest, where.highest, where.lowest};
  all.insert(all.end(), clock.begin(), clock.end());
  try {
    core::reduce(team, core::Section::packed(all.data(), vote_type, all.size()),
                 core::built_in_reduction(core::BuiltIn::maximum, vote_type), core::every_image);
    if (const Vote result{all[0], all[1]}; !result.is_unanimous()) {
      report_dissent(team, result, description, intention.site,
                     "the images of a team differ in a collective operation");
      node::end_job(EXIT_FAILURE, "");
    }
    if (const Vote result{all[2], all[3]}; !result.is_unanimous()) {
      report_dissent(
          team, result, description, intention.site,
          "the images of a team come to a collective operation from different statements");
    }
  } catch (const core::Error& error) {
    if (error.condition == core::Condition::fault) throw;
    return join_survivors(team, clock);
  }
  return {all.begin() + 4, all.end()};
}

}  // namespace cafetto::diagnostics
