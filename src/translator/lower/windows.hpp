// Another image's array as a Fortran pointer, through which the compiler loads and stores.
//
// The runtime names an address by its index in one array that covers all memory. Pointing to a
// part of that needs no descriptor's layout, and is allowed in pure code.
#pragma once

#include <functional>

#include "translator/lower/nest_writer.hpp"
#include "translator/lower/strips.hpp"

namespace cafetto::translator {

class WindowWriter {
 public:
  // Adds the code that runs before the nest.
  WindowWriter(NestWriter& nest, const Window& window);

  // These replace the access in its statement's text. The first is for Method::window.
  void rewrite(const RemoteAccess& access, EditedText& statement) const;
  // Adds what must run before and after the statement.
  void look_up_or_call(const RemoteAccess& access, EditedText& statement, Lines& before,
                       Lines& after);
  // The statement does not run after `leaving`.
  void look_up_or_leave(const RemoteAccess& access, EditedText& statement, Lines& before,
                        const Lines& leaving);

  // Adds the checks of a lookup. Returns the text for the access in a strip that passes them.
  std::string check_strip(const RemoteAccess& access, const StripWriter& strip, Lines& lines);

 private:
  // The pointer has the subscripts of all steps, those of the last step first. If that has none, a
  // first dimension of extent 1 leaves room for the rest of the structure.
  struct Dimension {
    std::size_t step;
    std::size_t index;
    std::string lower;  // of the whole array
    std::string upper;
    std::string low;  // of the window
    std::string high;
  };

  struct Lookup {
    std::string is_found;
    std::string element;
  };

  // Gets the place, whose extents are the pointer's, and the first element's index.
  using Adopt = std::function<void(Block&, const std::string& place, const std::string& start)>;

  [[nodiscard]] static const Expr* subscript(const RemoteAccess& access,
                                             const Dimension& dimension);
  [[nodiscard]] std::string access_count() const;
  [[nodiscard]] std::string slot_word(std::size_t word) const {
    return text(slots_, "(", word, ", ", slot_, ")");
  }
  [[nodiscard]] std::string element(std::string array, std::size_t end_step,
                                    const Dimension* at_high) const;

  Lines open(const RemoteAccess& access, const std::string& path, const std::string& accesses,
             const Adopt& adopt);
  void measure(Block& block, const std::string& array, std::size_t step);
  void locate(Block& block, const std::string& place, const std::string& whole) const;
  void open_before_nest();
  void clear_slots();
  Lines fill_slot(const RemoteAccess& access, const std::string& path);
  std::string choose_slot(const std::string& image, Lines& lines);
  Lookup look_up(const RemoteAccess& access, EditedText& statement, Lines& before);

  NestWriter& nest_;
  const Window& window_;
  const Reference& reference_;  // of the first access
  std::vector<Dimension> dimensions_;
  bool is_padded_;
  std::string type_;
  std::string memory_;
  std::string pointer_;
  std::string slots_;       // for lookups
  std::string slot_ = "0";  // these two of the access that is being rewritten
  std::string image_ = "0_8";
};

}  // namespace cafetto::translator
