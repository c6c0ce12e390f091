#include "stand_ins/dependencies.hpp"

#include <set>

namespace cafetto::tools {

MakeRule::MakeRule(const std::string& text) {
  Arguments* names = &targets;
  std::string name;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool continues = text.compare(at, 2, "\\\n") == 0;
    if (!continues && text[at] != ' ' && text[at] != '\n') {
      if (text.compare(at, 2, "\\ ") == 0) name += text[at++];
      name += text[at];
      continue;
    }
    const bool ends_targets = names == &targets && name.ends_with(':');
    if (ends_targets) name.pop_back();
    if (!name.empty()) names->push_back(name);
    if (ends_targets) names = &prerequisites;
    name.clear();
    if (text[at] == '\n') return;
    if (continues) ++at;
  }
}

std::string MakeRule::text(bool phony) const {
  std::string rule;
  for (const std::string& target : targets) rule += (rule.empty() ? "" : " ") + target;
  rule += ':';
  std::string empty_rules;
  std::set<std::string> seen;
  for (const std::string& name : prerequisites) {
    if (!seen.insert(name).second) continue;
    rule += (seen.size() == 1 ? " " : " \\\n ") + name;
    if (phony && seen.size() > 1) empty_rules += name + ":\n";
  }
  return rule + '\n' + empty_rules;
}

std::string escaped_for_make(const std::string& path) {
  std::string escaped;
  for (const char c : path) {
    if (c == ' ' || c == '\t' || c == '#') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

}  // namespace cafetto::tools
