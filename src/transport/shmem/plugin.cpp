// The OpenSHMEM transport, for Open MPI's implementation.
#include <pshmem.h>
#include <shmem.h>

#include <cctype>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "transport/mpi_session.hpp"
#include "transport/ucx_settings.hpp"

namespace cafetto::transport {
namespace {

// Adds our segment to the heap that the program may have asked for. Open MPI 4 and 5 each read two
// of the variables, and refuse to start if those differ. Here the last one counts.
void enlarge_heap(std::size_t bytes, const Options& options) {
  constexpr std::array variables{"SMA_SYMMETRIC_SIZE", "SHMEM_SYMMETRIC_HEAP_SIZE",
                                 "SHMEM_SYMMETRIC_SIZE"};
  constexpr double default_heap = 256 << 20;
  double heap = default_heap;
  for (const char* variable : variables) {
    const char* value = std::getenv(variable);
    if (value == nullptr) continue;
    char* unit = nullptr;
    heap = std::strtod(value, &unit);
    const std::size_t power = std::string_view("KMGT").find(static_cast<char>(std::toupper(*unit)));
    if (power != std::string_view::npos) heap *= static_cast<double>(1UL << 10 * (power + 1));
    const bool has_unit = *unit == '\0' || power != std::string_view::npos;
    if (unit != value && has_unit && heap >= 0 && heap < 0x1p60) continue;
    options.fail((std::string(variable) + " is '" + value + "', not a size such as 512M").c_str());
  }
  const std::size_t mebibytes = ((static_cast<std::size_t>(heap) + bytes) >> 20) + 2;
  for (const char* variable : variables) {
    setenv(variable, (std::to_string(mebibytes) + "M").c_str(), 1);
  }
}

class Shmem final : public MpiSession, RemoteMemory {
 public:
  explicit Shmem(const Options& options) : MpiSession(options) {
    // The library would ignore SIGTERM, on which images flush their files.
    const auto earlier_handler = std::signal(SIGTERM, SIG_DFL);
    int provided = 0;
    // The profiling name, because the runtime defines the other for the program.
    pshmem_init_thread(
        options.shared_with_program ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_SERIALIZED, &provided);
    static_cast<void>(std::signal(SIGTERM, earlier_handler));
    static_cast<void>(std::atexit(keep_shmem_from_waiting));
  }

  RemoteMemory* remote_memory() override { return this; }

  std::byte* attach(std::size_t bytes) override {
    segment_ = static_cast<std::byte*>(shmem_align(64, bytes));
    if (segment_ == nullptr) fail("OpenSHMEM has no room for the message buffers");
    return segment_;
  }

  [[nodiscard]] std::size_t largest_put() const override { return ucx_put_limit; }

  [[nodiscard]] bool orders_for_free() const override { return false; }

  void put(Place to, const std::byte* data, std::size_t size) override {
    shmem_putmem(segment_ + to.offset, data, size, to.rank);
  }

  void fence(int /*rank*/) override { shmem_fence(); }

  void put_first_word_last(Place to, const std::byte* data, std::size_t size) override {
    const auto& first = *reinterpret_cast<const unsigned long*>(data);
    put({to.rank, to.offset + sizeof first}, data + sizeof first, size - sizeof first);
    shmem_fence();
    shmem_ulong_p(word_at(to.offset), first, to.rank);
  }

  [[nodiscard]] bool reads_in_place(const Rows& rows) const override { return rows.count == 1; }
  void put_rows(Place to, const Rows& rows) override { put(to, rows.first, rows.bytes); }

  std::uint64_t fetch_add(Place word, int amount) override {
    return shmem_ulong_atomic_fetch_add(word_at(word.offset), amount, word.rank);
  }

  bool exceeds(Place own_word, std::uint64_t value) override {
    return shmem_ulong_test(word_at(own_word.offset), SHMEM_CMP_GT, value) != 0;
  }

  // shmem_test makes no progress, and the calls that do may block. MPI shares the same engine.
  void progress() override {
    int found = 0;
    check(PMPI_Iprobe(rank(), 0, comm(), &found, MPI_STATUS_IGNORE));
  }

 private:
  [[nodiscard]] unsigned long* word_at(std::size_t offset) const {
    return reinterpret_cast<unsigned long*>(segment_ + offset);
  }

  std::byte* segment_ = nullptr;
};

}  // namespace

Transport* cafetto_open_transport_4(const Options& options) {
  setenv("OMPI_MCA_memory", "^patcher", 0);  // with it, version 4.1 crashes in shmem_finalize
  enlarge_heap(options.largest_segment, options);
  prepare_ucx_for_puts();
  return new Shmem(options);
}

}  // namespace cafetto::transport
