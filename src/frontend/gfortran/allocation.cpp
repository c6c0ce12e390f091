// Entry points that allocate and deallocate coarrays and their components.
#include "frontend/gfortran/allocation.hpp"

#include <memory>
#include <optional>
#include <utility>

#include "api/statement.hpp"
#include "core/coordination/allocation.hpp"
#include "core/coordination/collectives.hpp"
#include "frontend/gfortran/components.hpp"
#include "frontend/gfortran/descriptor.hpp"
#include "frontend/gfortran/token.hpp"
#include "node/node.hpp"
#include "os/modules.hpp"

namespace cafetto::gfortran {
namespace {

using enum Registration;

struct State {
  std::vector<Token*> awaiting_bounds;
  std::vector<Token*> static_tokens;  // the program may drop one, which a leak checker would report
  bool allocation_had_stat = false;
  // The outcome of a DEALLOCATE's synchronization that its components have already done.
  std::optional<int> early_synchronization;
};

State& state() {
  static auto* const instance = new State;
  return *instance;
}

// The registration type does not tell a coarray from a component, but the token's address does:
// a coarray's descriptor is static or on the stack, and a component lives in allocated memory.
bool is_component(const void* token_address) {
  return node::here.mapping.contains(token_address) || !os::is_static_or_stack(token_address);
}

core::Contents contents_of(Registration registration) {
  if (registration == static_data || registration == allocatable_data) return core::Contents::data;
  if (registration == static_events || registration == allocatable_events) {
    return core::Contents::events;
  }
  return core::Contents::locks;
}

bool is_static(Registration registration) {
  return registration == static_data || registration == static_locks ||
         registration == static_events || registration == critical;
}

void register_coarray(std::size_t size, Registration registration, Token** slot,
                      Descriptor& array) {
  const core::Contents contents = contents_of(registration);
  std::size_t bytes = size;
  if (contents != core::Contents::data &&
      __builtin_mul_overflow(size, core::sync_variable_bytes, &bytes)) {
    bytes = SIZE_MAX;
  }
  auto token = std::make_unique<Token>();
  token->registration = registration;
  token->type = array.type;
  token->element_bytes = array.element_bytes;
  if (is_static(registration)) {
    core::register_static_coarray(*token, bytes, contents);
    state().static_tokens.push_back(token.get());
  } else {
    if (core::observer != nullptr) {
      core::observer->describe(
          text("with elements of ", name_of(element_type(array.type, 0, array.element_bytes))),
          nullptr);
    }
    core::allocate_coarray(*token, bytes, contents);
    token->descriptor = &array;
    token->place_in_descriptor = static_cast<std::ptrdiff_t>(address_of(slot) - address_of(&array));
    state().awaiting_bounds.push_back(token.get());
  }
  array.data = token->address_on(core::job.rank);
  forget_components({address_of(array.data), bytes});
  *slot = token.release();
}

std::string bounds_text(const std::vector<Bounds>& all) {
  std::string list;
  for (const Bounds& bounds : all)
    list += text(list.empty() ? "" : ",", bounds.lower, ":", bounds.upper);
  return text("with bounds (", list, ")");
}

int synchronize_for_deallocation() { return core::synchronize_survivors(core::current_team()); }

void deregister_coarray(Token** slot) {
  Token* token = *slot;
  if (token == nullptr) return;
  if (token->team != nullptr) {
    const std::optional<int> early = std::exchange(state().early_synchronization, std::nullopt);
    const int missing = early ? *early : synchronize_for_deallocation();
    // Without the synchronization that a stopped image cuts short, others may still be reading.
    if (missing >= 0 && core::state_of(missing) == core::ImageState::stopped) {
      core::raise_departed(missing);
    }
    if (core::observer != nullptr) {
      core::observer->describe(
          text("of the coarray with ", token->size, " bytes at offset ", token->offset), nullptr);
      core::observer->meet(core::current_team(), {});
    }
    core::release_coarray(*token);
    if (missing >= 0) {
      // gfortran would leave it allocated because STAT= is not zero.
      pointer_to<Descriptor>(address_of(slot) - token->place_in_descriptor)->data = nullptr;
      std::erase(state().awaiting_bounds, token);
      delete std::exchange(*slot, nullptr);
      core::raise_departed(missing);
    }
  }
  std::erase(state().awaiting_bounds, token);
  delete std::exchange(*slot, nullptr);
}

}  // namespace

bool is_completing_allocation() { return !state().awaiting_bounds.empty(); }

bool complete_allocations() {
  State& now = state();
  for (Token* token : now.awaiting_bounds) {
    const Descriptor& array = *token->descriptor;
    token->bounds.assign(array.bounds(), array.bounds() + array.ndims);
    if (core::observer != nullptr) core::observer->describe(bounds_text(token->bounds), nullptr);
  }
  now.awaiting_bounds.clear();
  return std::exchange(now.allocation_had_stat, false);
}

void forget_coarray(core::Coarray& coarray) {
  auto* token = static_cast<Token*>(&coarray);
  auto** slot = pointer_to<Token*>(address_of(token->descriptor) + token->place_in_descriptor);
  // After MOVE_ALLOC an unknown variable holds the token, so it stays, marked as deallocated.
  if (*slot != token || token->descriptor->data == nullptr) return;
  token->descriptor->data = nullptr;
  delete std::exchange(*slot, nullptr);
}

CAFETTO_EXPORT void _gfortran_caf_register(std::size_t size, Registration registration, void** slot,
                                           Descriptor* array, int* stat, char* message,
                                           std::size_t message_length) {
  statement("ALLOCATE", {stat, message, message_length}, [&] {
    if (registration == association) return;  // the alias keeps the token that it was given
    if (registration == component_token) {
      register_component(slot, *array);
    } else if (registration == component_memory ||
               (registration == allocatable_data && is_component(slot))) {
      allocate_component(slot, *array, size);
    } else {
      if (stat != nullptr) state().allocation_had_stat = true;
      register_coarray(size, registration, reinterpret_cast<Token**>(slot), *array);
    }
  });
}

CAFETTO_EXPORT void _gfortran_caf_deregister(void** slot, Deregistration deregistration, int* stat,
                                             char* message, std::size_t message_length) {
  statement("DEALLOCATE", {stat, message, message_length}, [&] {
    if (!is_component(slot)) return deregister_coarray(reinterpret_cast<Token**>(slot));
    // Components lose their tokens only just before their coarray goes. Other images may read them
    // until they reach that DEALLOCATE too, so its synchronization has to come now.
    if (deregistration == Deregistration::token_and_memory && !state().early_synchronization) {
      state().early_synchronization = synchronize_for_deallocation();
    }
    deallocate_component(slot);
  });
}

}  // namespace cafetto::gfortran
