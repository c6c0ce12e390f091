#include "translator/lower/dummy_coarrays.hpp"

#include "translator/lower/access.hpp"
#include "translator/lower/types.hpp"

namespace cafetto::translator {
namespace {

// The words of gfortran's array descriptor, from 1.
constexpr int offset_word = 2;
constexpr int stride_word(int dim) { return 3 + 3 * dim; }

bool is_scattered(const Reference& reference) {
  const Step& last = reference.steps.back();
  const bool is_alias =
      last.symbol != nullptr && last.symbol->selector != nullptr &&
      is_scattered(resolve(*last.symbol->selector, *last.symbol->declaration->scope));
  return reference.rank > 0 && (is_alias || last.rank == 0 || last.substring != nullptr ||
                                reference.ending == Reference::Ending::complex_part);
}

}  // namespace

void pass_in_place(Lowering& lowering, const Expr& actual) {
  if (lowering.file.modules.compiler != Compiler::gfortran || !actual.is(Expr::Kind::designator))
    return;
  const Reference reference = lowering.resolve(actual);
  if (!reference.is_coarray() || reference.type.polymorphic || !is_scattered(reference)) return;
  lowering.require_block("a component of a coarray section as a coarray argument");

  Block& block = lowering.block;
  Access access(lowering, reference);
  access.locate("");
  const std::string holder = block.new_name("pointer_type");
  block.define({text("type :: ", holder),
                text(type_spec(lowering, reference, fixed_length(lowering, reference)),
                     ", pointer :: to", colons(reference.rank)),
                "end type"});
  const std::string pointer = block.keep(text("type(", holder, ")"), "pointer");
  const std::string words = block.declare("integer(8), allocatable", "words", "(:)");
  const std::string bytes = block.integer(element_bytes(access.first_element), "bytes");
  block.call(c_binding(lowering, "c_f_pointer"),
             text("@transfer(", scalar_address(reference.type, access.first_element), ", ",
                  c_binding(lowering, "c_null_ptr"), ")"),
             pointer + "%to", text(access.place, "%extent(:", reference.rank, ")"));
  block.add("allocate (", words, ", source=@transfer(", pointer, ", [0_8]))");
  block.add(words, "(", offset_word, ") = 0");
  for (int dim = 1; dim <= reference.rank; ++dim) {
    const std::string distance =
        block.integer(access.strides[static_cast<std::size_t>(dim - 1)], "stride");
    const std::string stride = text(words, "(", stride_word(dim), ")");
    block.add(stride, " = ", distance, " / ", bytes);
    block.add(
        "if (", stride, " * ", bytes, " /= ", distance,
        ") error stop \"gfortran cannot pass this component of a coarray without a copy, since its "
        "size does not divide that of the structure\"");
    block.add(words, "(", offset_word, ") = ", words, "(", offset_word, ") - ", stride);
  }
  block.add(pointer, " = @transfer(", words, ", ", pointer, ")");
  lowering.text.replace(actual.span, pointer + "%to");
}

}  // namespace cafetto::translator
