#include "translator/print/edits.hpp"

#include "translator/source/characters.hpp"

namespace cafetto::translator {

void EditedText::replace(Span span, std::string replacement) {
  replacements_.erase(replacements_.lower_bound(span.begin), replacements_.lower_bound(span.end));
  replacements_[span.begin] = {span.end, std::move(replacement)};
}

std::string EditedText::at(Span span) const {
  std::string result;
  std::size_t position = span.begin;
  for (auto each = replacements_.lower_bound(span.begin);
       each != replacements_.end() && each->first < span.end; ++each) {
    const auto& [end, replacement] = each->second;
    if (end > span.end) continue;
    result += original_.substr(position, each->first - position);
    // In fixed form a keyword may come just before.
    if (!result.empty() && is_in_name(result.back()) && !replacement.empty()) result += ' ';
    result += replacement;
    position = end;
  }
  return result.append(original_.substr(position, span.end - position));
}

std::string substituted(const Statement& syntax, Span span, const Expr& expr,
                        const Substitutions& names) {
  EditedText edited(syntax.text);
  any_within(expr, [&](const Expr& each) {
    const auto name = each.parts.empty() ? names.end() : names.find(each.parts[0].name);
    if (name != names.end()) edited.replace(each.parts[0].name_span, name->second);
    return false;
  });
  return edited.at(span);
}

}  // namespace cafetto::translator
