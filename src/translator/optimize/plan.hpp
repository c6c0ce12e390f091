// Decides which nests get a second, fast version, and how each access in it reaches its data.
#pragma once

#include "translator/optimize/copies.hpp"
#include "translator/optimize/strips.hpp"

namespace cafetto::translator {

// From the slowest to the fastest.
enum class Method {
  call,    // as outside a loop
  lookup,  // in a table of the images that the nest has met so far
  window,  // on elements that are found before the nest
};

// The accesses to one array, or for lookups to its counterparts on any image.
struct Window {
  Method method;
  std::vector<const RemoteAccess*> accesses;
  std::size_t base_step = 0;  // the coarray, or the last allocatable or pointer component
  bool has_fixed_image = true;
  bool is_conditional = false;  // the nest may never use it
  bool is_written = false;
  bool may_be_own = false;     // no access without an image selector depends on it
  bool may_be_copied = false;  // before the nest, and if it is written, back after it
};

struct Plan {
  Plan(const Source& source, const Program& program, const Node& first);

  [[nodiscard]] Method method_of(const Expr& access) const;

  Nest nest;
  std::set<const Loop*> bounded_loops;  // whose range is known before the nest
  Triplets copy;                        // if it is one, the fast version needs none of the windows
  std::deque<Window> windows;
  std::optional<Strips> strips;           // if there are lookups, and strips cover them all
  std::map<const Expr*, Method> methods;  // of the accesses that have a window
};

// The designator up to the name and image selector of that step.
std::string path_to(const RemoteAccess& access, std::size_t step);

}  // namespace cafetto::translator
