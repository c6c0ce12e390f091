// Long active messages, which are puts whose handlers count what has arrived.
#include <gasnetex.h>

#include "library.h"

static gex_TM_t team;
static gex_Rank_t other;
static void* their_inbox;
static volatile size_t arrived;

static void on_arrival(gex_Token_t token, void* data, size_t bytes) {
  (void)token;
  (void)data;
  arrived += bytes;
}

Window* library_start(int* argc, char*** argv, int* rank) {
  gex_Client_t client;
  gex_EP_t endpoint;
  gex_Segment_t segment;
  gex_AM_Entry_t entry = {GEX_AM_INDEX_BASE, (gex_AM_Fn_t)on_arrival,
                          GEX_FLAG_AM_REQUEST | GEX_FLAG_AM_LONG, 0};
  gex_Client_Init(&client, &endpoint, &team, "DIRECT", argc, argv, 0);
  gex_EP_RegisterHandlers(endpoint, &entry, 1);
  gex_Segment_Attach(&segment, team, (size_t)2 * kLargest);
  *rank = (int)gex_TM_QueryRank(team);
  other = 1 - *rank;
  gex_Event_Wait(gex_EP_QueryBoundSegmentNB(team, other, &their_inbox, NULL, NULL, 0));
  gex_Event_Wait(gex_Coll_BarrierNB(team, 0));
  return gex_Segment_QueryAddr(segment);
}

void library_stop(void) {
  gex_Event_Wait(gex_Coll_BarrierNB(team, 0));
  gasnet_exit(0);
}

void library_put(void* data, size_t bytes, long round) {
  (void)round;
  const size_t most = gex_AM_LUBRequestLong();
  for (size_t done = 0; done < bytes; done += most) {
    gex_AM_RequestLong0(team, other, GEX_AM_INDEX_BASE, (char*)data + done,
                        bytes - done < most ? bytes - done : most, (char*)their_inbox + done,
                        GEX_EVENT_NOW, 0);
  }
}

void library_wait(size_t bytes, long round) {
  (void)round;
  GASNET_BLOCKUNTIL(arrived >= bytes);
  arrived -= bytes;
}
