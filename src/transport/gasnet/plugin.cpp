// The GASNet-EX transport, built once for each conduit.
#include <gasnet_ratomic.h>
#include <gasnet_vis.h>
#include <gasnetex.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <vector>

#include "support/arithmetic.hpp"
#include "transport/mpi_session.hpp"
#ifdef GASNET_CONDUIT_UDP
#include "udp_rendezvous.hpp"
#endif

namespace cafetto::transport {
namespace {

constexpr gex_AM_Index_t first_word_handler = GEX_AM_INDEX_BASE;

// GASNet runs the handler of a long message once its payload is in place.
void write_first_word(gex_Token_t /*token*/, void* rest, std::size_t /*size*/, gex_AM_Arg_t high,
                      gex_AM_Arg_t low) {
  std::atomic_ref(static_cast<std::uint64_t*>(rest)[-1])
      .store(static_cast<std::uint64_t>(high) << 32 | static_cast<std::uint32_t>(low),
             std::memory_order_release);
}

void configure(std::size_t largest_segment) {
  // Exits, signals, silent images and shared memory are the runtime's business.
  setenv("GASNET_CATCH_EXIT", "0", 1);
  setenv("GASNET_NO_CATCH_SIGNAL", "*", 1);
  setenv("GASNET_REQUESTTIMEOUT_MAX", "0", 0);
  setenv("GASNET_SUPERNODE_MAXSIZE", "1", 0);
  setenv("GASNET_MAX_SEGSIZE", (std::to_string((largest_segment >> 20) + 2) + "MB/P").c_str(), 1);
  setenv("GASNET_SPAWNER", "mpi", 1);  // for the conduits that have a choice
  setenv("GASNET_HOST_DETECT", "hostname", 0);
  setenv("GASNET_QUIET", "1", 0);  // about faster conduits, at every start
}

class Gasnet final : public MpiSession, RemoteMemory {
 public:
  explicit Gasnet(const Options& options) : MpiSession(options) {
    configure(options.largest_segment);
#ifdef GASNET_CONDUIT_UDP
    const std::string problem = arrange_udp_rendezvous(comm());
    if (!problem.empty()) fail("GASNet's amudprun did not start: " + problem);
#endif
    check_gasnet(gex_Client_Init(&client_, &endpoint_, &team_, "CAFETTO", nullptr, nullptr, 0));
    if (static_cast<int>(gex_TM_QueryRank(team_)) != rank()) fail("GASNet's ranks are not MPI's");
    gex_AM_Entry_t entry{first_word_handler, reinterpret_cast<gex_AM_Fn_t>(write_first_word),
                         GEX_FLAG_AM_REQUEST | GEX_FLAG_AM_LONG, 2};
    check_gasnet(gex_EP_RegisterHandlers(endpoint_, &entry, 1));
  }

  RemoteMemory* remote_memory() override { return this; }

  // A peer may need us to send a lost packet again before it can get here.
  void allgather(const void* own, void* all, std::size_t bytes) override {
    MPI_Request request = MPI_REQUEST_NULL;
    check(CAFETTO_MPI(Ibarrier)(comm(), &request));
    for (int done = 0; done == 0; sched_yield()) {
      progress();
      check(CAFETTO_MPI(Test)(&request, &done, MPI_STATUS_IGNORE));
    }
    MpiSession::allgather(own, all, bytes);
  }

  std::byte* attach(std::size_t bytes) override {
    gex_Segment_t segment = GEX_SEGMENT_INVALID;
    check_gasnet(gex_Segment_Attach(&segment, team_, round_up(bytes, GASNET_PAGESIZE)));
    gex_AD_Create(&atomics_, team_, GEX_DT_U64, GEX_OP_FADD, 0);
    auto* own_segment = static_cast<std::byte*>(gex_Segment_QueryAddr(segment));
    segments_.resize(static_cast<std::size_t>(size()));
    allgather(static_cast<void*>(&own_segment), segments_.data(), sizeof own_segment);
    return own_segment;
  }

  [[nodiscard]] std::size_t largest_put() const override { return gex_AM_LUBRequestLong(); }

  // A long active message is a one-sided put with a handler behind it. gex_RMA_Put would need a
  // second message for that word, and over TCP and UDP is answered by a third.
  void put_first_word_last(Place to, const std::byte* data, std::size_t size) override {
    const auto first = *reinterpret_cast<const std::uint64_t*>(data);
    gex_AM_RequestLong2(team_, to.rank, first_word_handler,
                        const_cast<std::byte*>(data) + sizeof first, size - sizeof first,
                        address_of(to) + sizeof first, GEX_EVENT_NOW, 0, first >> 32, first);
  }

  [[nodiscard]] bool reads_in_place(const Rows& /*rows*/) const override { return true; }

  void put_rows(Place to, const Rows& rows) override {
    const auto packed = static_cast<std::ptrdiff_t>(rows.bytes);
    const auto stride = static_cast<std::ptrdiff_t>(rows.stride);
    gex_VIS_StridedPutBlocking(team_, to.rank, address_of(to), &packed,
                               const_cast<std::byte*>(rows.first), &stride, rows.bytes, &rows.count,
                               1, 0);
  }

  std::uint64_t fetch_add(Place word, int amount) override {
    std::uint64_t before = 0;
    gex_Event_Wait(
        gex_AD_OpNB_U64(atomics_, &before, word.rank, address_of(word), GEX_OP_FADD, amount, 0, 0));
    return before;
  }

  void progress() override { check_gasnet(gasnet_AMPoll()); }

 private:
  // gasnet_exit would end the other processes before they have flushed their files. Without it
  // the processes must exit together, and none may enter GASNet after another has gone.
  void close_library() override { check(CAFETTO_MPI(Barrier)(comm())); }

  [[nodiscard]] std::byte* address_of(Place place) const {
    return segments_[static_cast<std::size_t>(place.rank)] + place.offset;
  }

  void check_gasnet(int result) const {
    if (result != GASNET_OK) fail(std::string("GASNet failed: ") + gasnet_ErrorDesc(result));
  }

  gex_Client_t client_ = GEX_CLIENT_INVALID;
  gex_EP_t endpoint_ = GEX_EP_INVALID;
  gex_TM_t team_ = GEX_TM_INVALID;
  gex_AD_t atomics_ = GEX_AD_INVALID;
  std::vector<std::byte*> segments_;
};

}  // namespace

Transport* cafetto_open_transport_4(const Options& options) { return new Gasnet(options); }

}  // namespace cafetto::transport
