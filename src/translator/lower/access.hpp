// Finds the data that a designator names on another image, or on this one.
//
// The compiler computes every address: first that of this image's counterpart, and behind an
// allocatable or pointer component that which a view of the other image's structure gives.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Whether a component that comes after the image selector must be followed on that image.
bool follows_descriptors(const Reference& reference);

// Whether it is one number or logical value, and its image selector has cosubscripts alone.
bool is_numeric_scalar(const Reference& reference);

// Whether a single call can get or put it, too.
bool is_plain_scalar(const Reference& reference);

// Whether every compiler describes it to an assumed-rank argument correctly and without a copy.
bool has_exact_descriptor(const Reference& reference);

class Access {
 public:
  // Rewrites the subscripts and cosubscripts.
  Access(Lowering& lowering, const Reference& reference);

  // The designator without its image selector.
  [[nodiscard]] std::string counterpart() const;
  // The last three arguments of the runtime's procedures for plain scalars.
  std::string scalar_arguments() { return image_arguments(false); }

  // Those of cafetto_may_open, which never fault.
  std::string unchecked_image_arguments() { return image_arguments(true, false); }

  // Each of the next three emits code, and only one may be called. `purpose` is "get" or the like.

  // Makes `place` describe the data. With `if_present`, the last component may be unallocated, and
  // the caller must end an IF construct that runs only if it is not.
  void locate(std::string_view purpose, const std::string& bytes = "", bool if_present = false);
  // Selects `place`, and returns a designator that has the address of a scalar.
  std::string find_scalar(std::string_view purpose);
  // Returns a designator whose descriptor is that of the data, and whose value must not be used.
  std::string view_for_inquiry();

  // Defines the selector's STAT= again, after a get during which the image may have been killed.
  void update_stat() const;

  // "(0:place%extent(1) - 1)", for ALLOCATE; nothing for a scalar.
  [[nodiscard]] std::string bounds() const;
  [[nodiscard]] std::string element_count() const;

  std::string place;
  std::string length;         // of a character type
  std::string first_element;  // valid only as a mold, and if there are elements
  Lines strides;              // in bytes, of the triplets; not set if a descriptor gave them
  Lines lower_bounds;         // of a whole array; else empty
  bool keeps_place = false;   // set before locate() if the code after the statement needs it

 private:
  struct Subscript {
    std::string first;
    std::string last;  // these three only for a triplet
    std::string stride;
    std::string extent;  // also for a vector
    std::string vector;
  };

  std::string stable(const Expr& expr);
  void evaluate_subscripts();
  std::string image_arguments(bool by_address, bool checks = true);
  // With `may_wait`, the next step may do it in the same call.
  void select(std::string_view purpose, bool may_wait = false);
  // Emits the views and checks up to the last step, and returns the designator up to its name.
  std::string follow(bool lasting, bool checks_last);
  std::string take_view(const std::string& structure, std::size_t step, bool lasting);
  void check_subscript(std::size_t step, const std::string& array, std::size_t dim,
                       const std::string& value);
  [[nodiscard]] std::string element(std::string designator, std::size_t from,
                                    std::size_t dim = SIZE_MAX,
                                    const std::string& value = "") const;
  void describe_elements(const std::string& array, std::size_t step, const std::string& bytes);
  void measure(const std::string& array, std::size_t step);
  void describe_nothing(const std::string& bytes);
  [[nodiscard]] std::string presence(std::size_t step, const std::string& component) const;

  Lowering& lowering_;
  Block& block_;
  const Reference& reference_;
  std::size_t selected_;     // the step with the image selector; the last one if there is none
  std::size_t reached_ = 0;  // the step at which follow() stops
  std::vector<std::vector<Subscript>> subscripts_;  // by step
  std::array<std::string, 2> substring_;
  std::string stat_;
  std::string stat_assignment_;
  std::string unselected_;  // the purpose, while the next step is to select the place
  std::string view_;        // the last one taken
};

}  // namespace cafetto::translator
