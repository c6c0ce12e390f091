// Notes for WHERE and FORALL, inside which no call can stand.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// What replaces a WHERE statement, which may be the node's action; nothing if it needs no notes.
Replacement noted_where_statement(Translation& file, const Node& node, const Statement& syntax,
                                  const Names& coarrays);

// Replaces its statements if any needs notes.
void note_where_construct(Translation& file, const Construct& construct, const Names& coarrays);

// These go before a FORALL statement or construct, and run through its indices. They leave out what
// only its earlier assignments decide. Of DO CONCURRENT they cover the header.
Lines notes_before_concurrent(Translation& file, const Node& node, const Statement& syntax,
                              const Names& coarrays);

}  // namespace cafetto::translator
