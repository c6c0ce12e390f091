#include "translator/lower/inquiries.hpp"

#include <charconv>

#include "translator/lower/cobounds.hpp"
#include "translator/resolve/intrinsics.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

class Inquiry {
 public:
  Inquiry(Lowering& lowering, const Reference& call)
      : lowering_(lowering),
        name_(call.intrinsic),
        arguments_(bind_arguments(call, lowering.scope)) {}

  std::string lower() {
    if (name_ == "get_team") {
      const Expr* level = arguments_["level"];
      return text("#team_type(#get_team(",
                  level != nullptr ? lowering_.wide(*level) : "@int(#current_team, 8)", "))");
    }
    const Expr* kind = arguments_["kind"];
    return text("@int(", value(), kind == nullptr ? "" : ", " + lowering_(*kind), ")");
  }

 private:
  std::string value() {
    if (name_ == "num_images") return image_count();
    if (name_ == "team_number") return text("#team_number(", team(), ")");
    if (name_ == "image_status") {
      Lines arguments{lowering_.wide(*arguments_["image"]), team()};
      std::erase(arguments, "");
      return text(lowering_.is_pure() ? "#pure_" : "#", "image_status(", joined(arguments), ")");
    }
    if (name_.ends_with("ed_images")) return departed_images();
    if (arguments_["coarray"] == nullptr) return this_image();
    return about_coarray(*arguments_["coarray"]);
  }

  std::string team() { return arguments_["team"] == nullptr ? "" : lowering_(*arguments_["team"]); }
  std::string this_image() { return text("#this_image(", team(), ")"); }

  std::string image_count() {
    const Expr* number = arguments_["team_number"];
    return text("#num_images(",
                number != nullptr ? "team_number=" + lowering_.wide(*number) : team(), ")");
  }

  std::string departed_images() {
    lowering_.require_block(upper(name_));
    Block& block = lowering_.block;
    const std::string images = block.keep("integer(8), allocatable", "images", "(:)");
    const std::string count = block.keep("integer(8)", "count");
    block.add("allocate (", images, "(", image_count(), "))");
    block.call(
        "#list_images",
        name_ == "failed_images" ? "@int(#stat_failed_image, 8)" : "@int(#stat_stopped_image, 8)",
        images, count, team());
    return text(images, "(:", count, ")");
  }

  std::string about_coarray(const Expr& argument) {
    for_each_child(argument, [&](const Expr& subscript) { lowering_(subscript); });
    const Reference coarray = lowering_.resolve(argument);
    const std::string cobounds = cobound_arguments(lowering_, coarray);
    if (name_ == "image_index") {
      return text("#image_index(", cobounds, ", ", lowering_.wide(*arguments_["sub"]), ", ",
                  image_count(), ")");
    }
    // Where a cobound is given, it may be a constant that the program needs as one.
    const Lines given = cobounds_of(lowering_, coarray);
    const auto along = [&](const std::string& dim) {
      std::size_t number = 0;
      if (dim.ends_with("_8")) std::from_chars(dim.data(), dim.data() + dim.size(), number);
      const auto cobound = [&](std::string_view function, std::size_t position) {
        return number != 0 && position < given.size()
                   ? given[position]
                   : text(function, "(", cobounds, ", ", dim, ")");
      };
      const std::string lower = cobound("#lcobound", 2 * number - 2);
      const std::string upper = cobound("#ucobound", 2 * number - 1);
      if (name_ == "this_image")
        return text("#cosubscript(", cobounds, ", ", dim, ", ", this_image(), ")");
      return name_ == "lcobound"   ? lower
             : name_ == "ucobound" ? upper
                                   : text(upper, " - ", lower, " + 1");
    };
    if (const Expr* dim = arguments_["dim"]) return along(lowering_.wide(*dim));
    Lines values;
    for (int dim = 1; dim <= coarray.coarray()->symbol->corank; ++dim)
      values.push_back(along(text(dim, "_8")));
    return text("[", joined(values), "]");
  }

  Lowering& lowering_;
  std::string name_;
  BoundArguments arguments_;
};

}  // namespace

std::string lower_inquiry(Lowering& lowering, const Reference& call) {
  return Inquiry(lowering, call).lower();
}

}  // namespace cafetto::translator
