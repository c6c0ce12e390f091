#include "translator/lower/collectives.hpp"

#include <utility>

#include "translator/lower/access.hpp"
#include "translator/lower/status.hpp"
#include "translator/lower/transfers.hpp"
#include "translator/lower/types.hpp"
#include "translator/resolve/intrinsics.hpp"

namespace cafetto::translator {
namespace {

class Collective {
 public:
  Collective(Lowering& lowering, const Reference& call)
      : lowering_(lowering),
        block_(lowering.block),
        name_(call.intrinsic),
        arguments_(bind_arguments(call, lowering.scope)),
        data_(lowering.resolve(*arguments_["a"])),
        status_(lowering, arguments_["stat"], arguments_["errmsg"]) {}

  void lower() {
    if (name_ == "co_reduce") {
      reduce_by_operation();
    } else if (name_ == "co_broadcast") {
      broadcast();
    } else {
      block_.call("#reduce", described_data(), "#" + name_.substr(3), category_name(data_.type),
                  text("@int(@kind(",
                       data_.is_variable() ? type_probe(lowering_, data_) : lowering_(*data_.expr),
                       "), 8)"),
                  result_image(), status_.arguments());
    }
    status_.deliver();
  }

 private:
  std::string result_image() {
    return optional_integer(lowering_, "result_image", arguments_["result_image"]);
  }

  // The data as an assumed-rank argument. A copy stands in where the compiler may misdescribe it.
  std::string described_data() {
    std::string variable = lowering_(*data_.expr);
    if (!data_.is_variable()) return variable;
    const Step& last = data_.steps.back();
    const bool is_exact = data_.rank <= 0 || (last.rank > 0 && data_.is_whole()) ||
                          has_exact_descriptor(data_) ||
                          (data_.type.category == Category::character && last.rank > 0 &&
                           !last.symbol->is_indirect() && !last.has("associate"));
    if (is_exact) return variable;
    Access access(lowering_, data_);
    access.locate("");
    std::string copy = allocate_temporary(lowering_, data_, access);
    block_.call("#get_packed", access.place, address_of(data_.type, copy));
    block_.add_after(Block::call_text(
        "#put_packed", {access.place, address_of(data_.type, copy), access.element_count()}));
    return copy;
  }

  std::string locate(Access& access) {
    access.locate("");
    if (!data_.type.polymorphic && !has_allocatable_components(data_.type)) return {};
    return "description=" + describe_elements(lowering_, data_, access);
  }

  void broadcast() {
    const std::string source = lowering_.wide(*arguments_["source_image"]);
    const bool is_plain =
        !has_bound_procedures(data_.type) && !has_allocatable_components(data_.type);
    if (is_plain && (!data_.type.is_derived() || data_.rank == unknown_rank)) {
      return block_.call("#broadcast", described_data(), source, status_.arguments());
    }
    Access access(lowering_, data_);
    const std::string description = locate(access);
    block_.call("#broadcast_place", access.place, source, description, status_.arguments());
  }

  void reduce_by_operation() {
    const std::string result = result_image();
    Access access(lowering_, data_);
    const std::string description = locate(access);
    block_.call("#begin_reduce", access.place, result, description);
    const std::string pointer_type = text("type(", c_binding(lowering_, "c_ptr"), ")");
    const std::string left_address = block_.declare(pointer_type, "left_address");
    const std::string right_address = block_.declare(pointer_type, "right_address");
    const std::string count = block_.declare("integer(8)", "count");
    const std::string index = block_.declare("integer(8)", "index");
    const std::string left = block_.new_name("left");
    const std::string right = block_.new_name("right");
    const std::string associate = c_binding(lowering_, "c_f_pointer");
    block_.add("do");
    block_.call("#reduce_step", access.place, count, left_address, right_address,
                status_.arguments());
    block_.add("if (", count, " == 0) exit");
    block_.add("block");
    const std::string length = fixed_length(lowering_, data_);
    block_.add(type_spec(lowering_, data_, length == ":" ? access.length : length),
               ", pointer :: ", left, "(:), ", right, "(:)");
    block_.call(associate, left_address, left, text("[", count, "]"));
    block_.call(associate, right_address, right, text("[", count, "]"));
    block_.add("do ", index, " = 1, ", count);
    Lines operands{text(left, "(", index, ")"), text(right, "(", index, ")")};
    const std::string first = operands[0];
    // gfortran 12 and 13 cannot pass an element of a character array by value.
    for (std::size_t i = 0; length != ":" && i < operands.size(); ++i) {
      const std::string copy = block_.declare(type_spec(lowering_, data_, length), "operand");
      block_.add(copy, " = ", std::exchange(operands[i], copy));
    }
    block_.add(first, " = ", lowering_(*arguments_["operation"]), "(", joined(operands), ")");
    block_.add("end do");
    block_.add("end block");
    block_.add("end do");
  }

  Lowering& lowering_;
  Block& block_;
  std::string name_;
  BoundArguments arguments_;
  Reference data_;
  Status status_;
};

// Where the data would be named several times, a function that returns it must be called only once.
// ASSOCIATE would not do, since gfortran 12 copies the target.
void lower_on_result(Lowering& lowering, const Expr& function) {
  const Statement& syntax = lowering.syntax;
  Scope association(Scope::Kind::association, &lowering.scope, lowering.file.modules);
  Symbol& result = association.create("");
  const Part call{lowering(function)};
  Reference pointer{value_of(function, lowering.scope)};
  result.type = pointer.type;
  result.rank = pointer.rank;
  result.attributes = {"pointer"};
  pointer.steps.push_back({&call, &result});
  result.name = lowering.block.declare(type_spec(lowering, pointer) + ", pointer", "target",
                                       colons(pointer.rank));
  association.names[result.name] = &result;
  lowering.block.add(result.name, " => ", call.name);
  const Node inside{lowering.node.index, 0, {}, &association, lowering.node.construct};
  for (const std::string& line :
       lower_made_up(lowering.file, inside,
                     text(syntax.at({syntax.span.begin, function.span.begin}), result.name,
                          syntax.at({function.span.end, syntax.span.end}))))
    lowering.block.add(line);
}

}  // namespace

void lower_collective(Lowering& lowering, const Reference& call) {
  const Expr& data = *bind_arguments(call, lowering.scope)["a"];
  const Reference reference = lowering.resolve(data);
  if (!reference.is_variable() && (reference.type.is_derived() || call.intrinsic == "co_reduce"))
    return lower_on_result(lowering, data);
  Collective(lowering, call).lower();
}

void lower_random_init(Lowering& lowering, const Reference& call) {
  BoundArguments arguments = bind_arguments(call, lowering.scope);
  Block& block = lowering.block;
  const auto flag = [&](const char* name) {
    return text("@logical(", lowering(*arguments[name]), ", 1)");
  };
  const std::string size = block.declare("integer", "size");
  const std::string seed = block.declare("integer, allocatable", "seed", "(:)");
  block.call("@random_seed", "size=" + size);
  block.add("allocate (", seed, "(", size, "))");
  block.call("#random_seed", seed, total_bytes(seed, {.rank = 1}), flag("repeatable"),
             flag("image_distinct"));
  block.call("@random_seed", "put=" + seed);
}

}  // namespace cafetto::translator
