// The ARMCI transport, for ARMCI-MPI.
#include <dlfcn.h>
#include <mpi.h>

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <vector>

extern "C" {
#include <armci.h>
#include <armcix.h>
}

#include "transport/mpi_session.hpp"
#include "transport/ucx_settings.hpp"

// Debian's archive was compiled for executables, and links into a plug-in only if the one variable
// that it takes from the C library is defined here.
extern "C" {
FILE* own_stderr asm("stderr") = nullptr;
}
asm(".hidden stderr");

namespace cafetto::transport {
namespace {

class Armci final : public MpiSession, RemoteMemory {
 public:
  explicit Armci(const Options& options) : MpiSession(options) { check_armci(ARMCI_Init()); }

  RemoteMemory* remote_memory() override { return this; }

  std::byte* attach(std::size_t bytes) override {
    segments_.resize(static_cast<std::size_t>(size()));
    check_armci(ARMCI_Malloc(segments_.data(), static_cast<armci_size_t>(bytes)));
    return address_of({rank(), 0});
  }

  [[nodiscard]] std::size_t largest_put() const override { return ucx_put_limit; }

  [[nodiscard]] bool orders_for_free() const override { return false; }

  void put(Place to, const std::byte* data, std::size_t size) override {
    check_armci(
        ARMCI_Put(const_cast<std::byte*>(data), address_of(to), static_cast<int>(size), to.rank));
  }

  // Without ARMCI_RMA_ATOMICITY a put is an MPI_Put, and MPI keeps those in no order.
  void fence(int rank) override { ARMCI_Fence(rank); }

  void put_first_word_last(Place to, const std::byte* data, std::size_t size) override {
    constexpr std::size_t word = sizeof(std::uint64_t);
    put({to.rank, to.offset + word}, data + word, size - word);
    fence(to.rank);
    put(to, data, word);
  }

  [[nodiscard]] bool reads_in_place(const Rows& rows) const override {
    return rows.stride * rows.count <= INT_MAX && rows.stride >= rows.bytes;
  }

  void put_rows(Place to, const Rows& rows) override {
    int stride = static_cast<int>(rows.stride);
    std::array counts{static_cast<int>(rows.bytes), static_cast<int>(rows.count)};
    check_armci(ARMCI_PutS(const_cast<std::byte*>(rows.first), &stride, address_of(to),
                           counts.data(), counts.data(), 1, to.rank));
  }

  std::uint64_t fetch_add(Place word, int amount) override {
    long before = 0;
    check_armci(ARMCI_Rmw(ARMCI_FETCH_AND_ADD_LONG, &before, address_of(word), amount, word.rank));
    return static_cast<std::uint64_t>(before);
  }

  // MPI's unified memory model lets a process poll its own window with loads.
  bool exceeds(Place own_word, std::uint64_t value) override {
    const std::atomic_ref word(*reinterpret_cast<std::uint64_t*>(address_of(own_word)));
    return word.load(std::memory_order_relaxed) > value;
  }

  void progress() override { ARMCIX_Progress(); }

 private:
  void close_library() override {
    if (!segments_.empty()) check_armci(ARMCI_Free(address_of({rank(), 0})));
    check_armci(ARMCI_Finalize());
  }

  [[nodiscard]] std::byte* address_of(Place place) const {
    return static_cast<std::byte*>(segments_[static_cast<std::size_t>(place.rank)]) + place.offset;
  }

  void check_armci(int result) const {
    if (result != 0) fail("ARMCI failed with code " + std::to_string(result));
  }

  std::vector<void*> segments_;
};

}  // namespace

Transport* cafetto_open_transport_4(const Options& options) {
  own_stderr = *static_cast<FILE**>(dlsym(RTLD_DEFAULT, "stderr"));
  setenv("ARMCI_RMA_ATOMICITY", "0", 0);  // plain puts, not accumulates
#ifdef OPEN_MPI
  setenv("OMPI_MCA_osc", "^pt2pt", 0);  // Debian also excludes ucx, which leaves none for TCP
#endif
  prepare_ucx_for_puts();
  return new Armci(options);
}

}  // namespace cafetto::transport
