#include "translator/instrument/notes.hpp"

#include <utility>

#include "translator/lower/types.hpp"

namespace cafetto::translator {
namespace {

std::string wide(const std::string& value) { return text("@int(", value, ", 8)"); }

class NoteWriter {
 public:
  NoteWriter(const Node& node, const std::vector<const Loop*>& loops) : node_(node) {
    for (const Loop* loop : loops) measure(*loop);
  }

  void add(const VariableUse& use) {
    const auto is_invalid = [](const Step& step) {
      return step.symbol == nullptr ||
             (step.subscripts != nullptr &&
              std::cmp_not_equal(step.subscripts->items.size(), step.symbol->rank));
    };
    if (std::ranges::any_of(use.variable.steps, is_invalid)) return;  // the compiler will say so
    Note note{use, firsts_};
    for (const Expr* range : use.implied_dos) open_implied_do(note, *range);
    const Symbol& root = *use.variable.steps[0].symbol;
    if (root.has("optional")) note.open_if(text("@present(", root.name, ")"));
    const bool is_data = use.kind <= VariableUse::Kind::write;
    is_data ? add_data(note) : add_association(note);
  }

  Lines finish() && {
    for (const auto& [frame, words] : ranges_) {
      enclose(frame, Block::call_text("#note_ranges", {text("[integer(8) :: ", joined(words), "]"),
                                                       text(words.size(), "_8")}));
    }
    return block_.around({});
  }

 private:
  struct Frame {
    Lines opening;
    Lines closing;
    auto operator<=>(const Frame&) const = default;
  };

  struct Note {
    void open(const std::string& opening, const std::string& end) {
      frame.opening.push_back(opening);
      prepend(frame.closing, {end});
    }
    void open_if(const std::string& condition) {
      open(text("if (", condition, ") then"), "end if");
    }

    const VariableUse& use;
    Substitutions names;  // give the first element
    Frame frame;
    Lines mask_subscripts;
  };

  struct Range {
    std::string extent;
    std::string last;
  };

  // The hint keeps the names apart from those of the translation.
  std::string variable(std::string_view spec = "integer(8)", std::string_view shape = "") {
    return block_.declare(spec, "note", shape);
  }

  std::string keep(const std::string& value) {
    std::string name = variable();
    block_.add(name, " = ", value);
    return name;
  }

  // Else a compiler would complain of the ends of an empty section.
  std::string named(Note& note, const std::string& value) {
    std::string& name = bounds_[value];
    if (name.empty()) name = variable();
    note.frame.opening.push_back(text(name, " = ", value));
    return name;
  }

  void enclose(const Frame& frame, const std::string& call) {
    for (const Lines& lines : {frame.opening, Lines{call}, frame.closing}) {
      for (const std::string& line : lines) block_.add(line);
    }
  }

  void measure(const Loop& loop) {
    const auto bound = [&](const Expr& expr) {
      return keep(std::string(loop.node->syntax.at(expr.span)));
    };
    const std::string first = bound(*loop.first);
    const std::string step = loop.stride == nullptr ? "1" : bound(*loop.stride);
    const std::string trips =
        keep(text("(", bound(*loop.last), " - ", first, " + ", step, ") / ", step));
    block_.open(text("if (", trips, " > 0) then"), "end if");
    firsts_[loop.variable] = first;
    loops_[loop.variable] = {trips, keep(text(first, " + (", trips, " - 1) * ", step))};
  }

  [[nodiscard]] std::string value(const Expr& expr, const Substitutions& names) const {
    return substituted(node_.syntax, expr.span, expr, names);
  }

  void open_implied_do(Note& note, const Expr& range) {
    Lines bounds;
    for (const Expr& bound : range.operands) {
      if (!bound.is(Expr::Kind::absent)) bounds.push_back(value(bound, note.names));
    }
    const std::string counter = variable(text("integer(@kind(", range.keyword, "))"));
    note.open(text("do ", counter, " = ", joined(bounds)), "end do");
    note.names[range.keyword] = counter;
  }

  // Up to the name of that step, which no step with a rank precedes.
  [[nodiscard]] std::string path(const Reference& variable, std::size_t step,
                                 const Substitutions& names) const {
    const Span span{variable.expr->span.begin, variable.steps[step].part->name_span.end};
    return substituted(node_.syntax, span, *variable.expr, names);
  }

  void add_association(Note& note) {
    const Reference& variable = note.use.variable;
    const std::size_t last = variable.steps.size() - 1;
    if (note.use.kind == VariableUse::Kind::allocation)
      note.open_if(text(".not. @allocated(", path(variable, last, note.names), ")"));
    const Step& holder = variable.steps[last - 1];
    const Span span{variable.expr->span.begin, holder.part->end};
    enclose(note.frame,
            Block::call_text("#note_association",
                             {association_arguments(
                                 holder.symbol->type, *variable.steps[last].symbol,
                                 substituted(node_.syntax, span, *variable.expr, note.names))}));
  }

  // The subscripts of the first element, and a range for each triplet.
  Lines open_section(Note& note, std::size_t step, std::map<std::size_t, Range>& triplets) {
    const Step& part = note.use.variable.steps[step];
    const std::string array = path(note.use.variable, step, note.names);
    if (part.symbol->is_indirect())
      note.open_if(text(part.has("pointer") ? "@associated(" : "@allocated(", array, ")"));
    Lines firsts;
    for (std::size_t dim = 0; std::cmp_less(dim, part.symbol->rank); ++dim) {
      const Expr* item = part.subscripts == nullptr ? nullptr : &part.subscripts->items.at(dim);
      if (item != nullptr && !item->is(Expr::Kind::range)) {
        const bool is_vector = part.has_vector && value_of(*item, *node_.scope).rank != 0;
        firsts.push_back(is_vector ? open_vector(note, *item) : "");
        continue;
      }
      const auto bound = [&](std::size_t index, const std::string& omitted) {
        return item == nullptr || item->operands[index].is(Expr::Kind::absent)
                   ? omitted
                   : wide(value(item->operands[index], note.names));
      };
      const std::string first =
          named(note, bound(0, text("@lbound(", array, ", ", dim + 1, ", 8)")));
      const std::string last =
          named(note, bound(1, text("@ubound(", array, ", ", dim + 1, ", 8)")));
      const std::string stride = bound(2, "1");
      const std::string extent = text("(", last, " - ", first, " + ", stride, ") / ", stride);
      if (note.use.is_masked) {
        firsts.push_back(text(first, " + (", open_counter(note, extent), " - 1) * ", stride));
        continue;
      }
      note.open_if(extent + " > 0");
      firsts.push_back(first);
      triplets[dim] = {extent,
                       stride == "1" ? last : text(first, " + (", extent, " - 1) * ", stride)};
    }
    if (note.use.is_masked) note.open_if(text(mask(), "(", joined(note.mask_subscripts), ")"));
    return firsts;
  }

  // The name of a variable; see WhereFlattener.
  [[nodiscard]] std::string_view mask() const {
    return node_.syntax.at(node_.syntax.head.items[0].span);
  }

  // A loop over the next dimension, from 1.
  std::string open_counter(Note& note, const std::string& extent) {
    std::string counter = variable();
    note.open(text("do ", counter, " = 1, ", extent), "end do");
    if (note.use.is_masked) {
      note.mask_subscripts.push_back(
          text("@lbound(", mask(), ", ", note.mask_subscripts.size() + 1, ", 8) - 1 + ", counter));
    }
    return counter;
  }

  std::string open_vector(Note& note, const Expr& vector) {
    const std::string values = variable("integer(8), allocatable", "(:)");
    note.open(text("allocate (", values, ", source=[", wide(value(vector, note.names)), "])"),
              text("deallocate (", values, ")"));
    return text(values, "(", open_counter(note, text("@size(", values, ", kind=8)")), ")");
  }

  // `section` replaces those subscripts of that step for which it is not empty.
  [[nodiscard]] std::string element(const Reference& variable, const Substitutions& names,
                                    std::size_t step, Lines section) const {
    const Expr& whole = *variable.expr;
    if (section.empty()) return value(whole, names);
    const Step& part = variable.steps[step];
    for (std::size_t dim = 0; dim < section.size(); ++dim) {
      if (section[dim].empty()) section[dim] = value(part.subscripts->items[dim], names);
    }
    const std::size_t rest =
        part.subscripts == nullptr ? part.part->name_span.end : part.subscripts->span.end;
    return text(path(variable, step, names), "(", joined(section), ")",
                substituted(node_.syntax, {rest, whole.span.end}, whole, names));
  }

  void add_data(Note& note) {
    const Reference& variable = note.use.variable;
    const auto step = static_cast<std::size_t>(
        std::ranges::find_if(variable.steps, [](const Step& s) { return s.rank != 0; }) -
        variable.steps.begin());
    std::map<std::size_t, Range> triplets;
    const Lines firsts =
        step == variable.steps.size() ? Lines{} : open_section(note, step, triplets);
    const std::string first = element(variable, note.names, step, firsts);
    std::vector<Range> dimensions;  // each with its last element
    for (const auto& [dim, range] : triplets) {
      Lines section = firsts;
      section[dim] = range.last;
      dimensions.push_back({range.extent, element(variable, note.names, step, section)});
    }
    for (const auto& [index, range] : loops_) {
      Substitutions names = note.names;
      names[index] = range.last;
      if (const std::string last = element(variable, names, step, firsts); last != first)
        dimensions.push_back({range.extent, last});
    }
    const std::string writes = note.use.kind == VariableUse::Kind::write ? "1_8" : "0_8";
    const std::string bytes = element_bytes(first);
    // As a procedure's last statement, such a call could become a jump, and lose its line.
    if (dimensions.size() <= 1 && !note.use.is_known_after &&
        !has_bound_procedures(variable.type)) {
      return enclose(note.frame,
                     dimensions.empty()
                         ? Block::call_text("#note_element", {first, bytes, writes})
                         : Block::call_text("#note_row", {first, dimensions[0].last,
                                                          dimensions[0].extent, bytes, writes}));
    }
    Lines& words = ranges_[note.frame];
    extend(words, {writes, bytes, text(dimensions.size()), scalar_address(variable.type, first)});
    for (const auto& [extent, last] : dimensions)
      extend(words, {extent, scalar_address(variable.type, last)});
  }

  const Node& node_;
  Block block_;
  Substitutions firsts_;
  Substitutions bounds_;                // variables, by their values
  std::map<std::string, Range> loops_;  // by index variable
  // Those of one call count as one place in the program, and so share their part of the log.
  std::map<Frame, Lines> ranges_;
};

}  // namespace

Lines notes_for(const Node& node, const Uses& uses, const std::vector<const Loop*>& loops) {
  if (uses.empty()) return {};
  NoteWriter writer(node, loops);
  for (const VariableUse& use : uses) writer.add(use);
  return std::move(writer).finish();
}

}  // namespace cafetto::translator
