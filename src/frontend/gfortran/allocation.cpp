// Entry points that allocate and deallocate coarrays and their components.
#include "frontend/gfortran/allocation.hpp"

#include <memory>
#include <optional>
#include <unordered_set>
#include <utility>

#include "frontend/gfortran/components.hpp"
#include "frontend/gfortran/descriptor.hpp"
#include "frontend/gfortran/request.hpp"
#include "frontend/gfortran/token.hpp"
#include "os/modules.hpp"
#include "support/kinds.hpp"

namespace cafetto::gfortran {
namespace {

using enum Registration;

struct State {
  std::vector<Token*> awaiting_bounds;
  std::vector<Token*> static_tokens;  // the program may drop one, which a leak checker would report
  std::unordered_set<Token*> team_tokens;  // allocated within CHANGE TEAM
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
  return shared_memory().contains(token_address) || !os::is_static_or_stack(token_address);
}

// gfortran gives a coarray of locks or events its number of elements as its size.
std::size_t bytes_per_unit(Registration registration) {
  if (registration == static_data || registration == allocatable_data) return 1;
  const bool has_events = registration == static_events || registration == allocatable_events;
  return has_events ? CAFETTO_EVENT_BYTES : CAFETTO_LOCK_BYTES;
}

bool is_static(Registration registration) {
  return registration == static_data || registration == static_locks ||
         registration == static_events || registration == critical;
}

void register_coarray(std::size_t size, Registration registration, Token** slot,
                      Descriptor& array) {
  const std::size_t unit = bytes_per_unit(registration);
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(size, unit, &bytes)) bytes = SIZE_MAX;
  auto token = std::make_unique<Token>();
  token->registration = registration;
  token->type = array.type;
  token->element_bytes = array.element_bytes;
  if (is_static(registration)) {
    check(cafetto_add_saved_coarray(token.get(), bytes));
    state().static_tokens.push_back(token.get());
  } else {
    if (is_observed()) {
      const ElementType type = element_type(array.type, 0, array.element_bytes);
      cafetto_describe(text("with elements of ", type_name(type.category, type.bytes)).c_str(),
                       nullptr);
    }
    check(cafetto_allocate_coarray(token.get(), bytes, unit != 1));
    if (cafetto_team_number(nullptr) != CAFETTO_INITIAL_TEAM)
      state().team_tokens.insert(token.get());
    token->descriptor = &array;
    token->place_in_descriptor = static_cast<std::ptrdiff_t>(address_of(slot) - address_of(&array));
    state().awaiting_bounds.push_back(token.get());
  }
  CAFETTO_ASSERT(is_allocated(token.get()));
  token->own_address = memory_on(own_rank(), *token).start;
  array.data = pointer_to(token->own_address);
  forget_components({address_of(array.data), bytes});
  *slot = token.release();
}

std::string bounds_text(const std::vector<Bounds>& all) {
  std::string list;
  for (const Bounds& bounds : all)
    list += text(list.empty() ? "" : ",", bounds.lower, ":", bounds.upper);
  return text("with bounds (", list, ")");
}

void discard(Token*& slot) {
  std::erase(state().awaiting_bounds, slot);
  state().team_tokens.erase(slot);
  delete std::exchange(slot, nullptr);
}

void deregister_coarray(Token** slot) {
  Token* token = *slot;
  if (!is_allocated(token)) return discard(*slot);
  CAFETTO_ASSERT(!is_static(token->registration));
  const std::optional<int> early = std::exchange(state().early_synchronization, std::nullopt);
  const int departed = early ? *early : synchronize_survivors();
  const int status = departed < 0 ? 0 : cafetto_raise_departure(departed);
  // Without the synchronization that a stopped image cuts short, others may still be reading.
  if (status == CAFETTO_STAT_STOPPED_IMAGE) fail(status);
  check(cafetto_deallocate_coarray(token));
  // gfortran would leave it allocated because STAT= is not zero.
  if (status != 0)
    pointer_to<Descriptor>(address_of(slot) - token->place_in_descriptor)->data = nullptr;
  discard(*slot);
  check(status);
}

}  // namespace

bool is_completing_allocation() {
  return !state().awaiting_bounds.empty() || state().allocation_had_stat;
}

void complete_allocations() {
  State& now = state();
  for (Token* token : now.awaiting_bounds) {
    const Descriptor& array = *token->descriptor;
    token->bounds.assign(array.bounds(), array.bounds() + array.ndims);
    if (is_observed()) cafetto_describe(bounds_text(token->bounds).c_str(), nullptr);
  }
  now.awaiting_bounds.clear();
  const bool is_reported = std::exchange(now.allocation_had_stat, false);
  const int departed = synchronize_survivors();
  if (departed >= 0 && !is_reported) fail(cafetto_raise_departure(departed));
}

void forget_deallocated_coarrays() {
  std::erase_if(state().team_tokens, [](Token* token) {
    if (is_allocated(token)) return false;
    auto** slot = pointer_to<Token*>(address_of(token->descriptor) + token->place_in_descriptor);
    // After MOVE_ALLOC an unknown variable holds the token, so it stays, marked as deallocated.
    if (*slot == token && token->descriptor->data != nullptr) {
      token->descriptor->data = nullptr;
      delete std::exchange(*slot, nullptr);
    }
    return true;
  });
}

CAFETTO_EXPORT void _gfortran_caf_register(std::size_t size, Registration registration, void** slot,
                                           Descriptor* array, int* stat, char* message,
                                           std::size_t message_length) {
  attach();  // a library that was not linked to this one may run its constructors first
  statement("ALLOCATE", Status(stat, message, message_length), [&] {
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
  statement("DEALLOCATE", Status(stat, message, message_length), [&] {
    if (!is_component(slot)) return deregister_coarray(reinterpret_cast<Token**>(slot));
    // Components lose their tokens only just before their coarray goes. Other images may read them
    // until they reach that DEALLOCATE too, so its synchronization has to come now.
    if (deregistration == Deregistration::token_and_memory && !state().early_synchronization) {
      state().early_synchronization = synchronize_survivors();
    }
    deallocate_component(slot);
  });
}

}  // namespace cafetto::gfortran
