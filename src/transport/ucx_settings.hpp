// For the libraries that may move their puts with UCX.
#pragma once

#include <cstddef>
#include <cstdlib>

namespace cafetto::transport {

constexpr std::size_t ucx_put_limit = std::size_t{255} * 1024;

// Over TCP, UCX cuts a put into segments of 8 KiB and answers each, which makes a halo exchange
// five times slower. Call this before MPI starts.
inline void prepare_ucx_for_puts() {
  if (std::getenv("UCX_TCP_TX_SEG_SIZE") != nullptr) return;
  if (std::getenv("UCX_TCP_RX_SEG_SIZE") != nullptr) return;
  setenv("UCX_TCP_TX_SEG_SIZE", "256k", 1);
  setenv("UCX_TCP_RX_SEG_SIZE", "256k", 1);
}

}  // namespace cafetto::transport
