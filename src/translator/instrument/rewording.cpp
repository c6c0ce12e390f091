#include "translator/instrument/rewording.hpp"

#include "translator/parse/expression.hpp"

namespace cafetto::translator {

RewordedUses::RewordedUses(const Node& place, const Wordings& wordings)
    : node{place.index, 0, {}, place.scope, place.construct} {
  for (const auto& [designator, kind] : wordings)
    designators += text(designators.empty() ? "" : ", ", designator);
  Cursor cursor(designators);
  node.syntax.text = designators;
  node.syntax.items = parse_items(cursor);
  for (const auto& [designator, kind] : wordings)
    uses.push_back({resolve(node.syntax.items.at(uses.size()), *node.scope), kind});
}

}  // namespace cafetto::translator
