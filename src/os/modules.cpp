#include "os/modules.hpp"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "os/memory.hpp"
#include "os/process.hpp"
#include "support/text.hpp"

namespace cafetto::os {
namespace {

AddressRange extent_of(const dl_phdr_info& info) {
  std::uintptr_t start = UINTPTR_MAX;
  std::uintptr_t end = 0;
  for (const auto& header : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
    if (header.p_type != PT_LOAD) continue;
    start = std::min(start, info.dlpi_addr + header.p_vaddr);
    end = std::max(end, info.dlpi_addr + header.p_vaddr + header.p_memsz);
  }
  return start < end ? AddressRange{start, end - start} : AddressRange{};
}

std::vector<Segment> segments_of(const dl_phdr_info& info, ElfW(Word) type, ElfW(Word) permission) {
  std::vector<Segment> segments;
  for (const auto& header : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
    if (header.p_type != type || (header.p_flags & permission) == 0) continue;
    segments.push_back({{info.dlpi_addr + header.p_vaddr, header.p_memsz}, header.p_filesz});
  }
  return segments;
}

std::vector<Segment> writable_pages_of(const dl_phdr_info& info) {
  const std::size_t page = page_size();
  std::vector<Segment> pages;
  for (const auto& [range, file_bytes] : segments_of(info, PT_LOAD, PF_W)) {
    std::uintptr_t start = range.start / page * page;
    for (const Segment& constant : segments_of(info, PT_GNU_RELRO, PF_R)) {
      if (!range.contains(pointer_to(constant.range.start))) continue;
      start = constant.range.end() / page * page;
    }
    if (!pages.empty()) start = std::max(start, pages.back().range.end());
    const std::uintptr_t end = round_up(range.end(), page);
    if (start >= end) continue;
    pages.push_back({{start, end - start}, std::max(range.start + file_bytes, start) - start});
  }
  return pages;
}

std::vector<std::string> libraries_needed_by(const dl_phdr_info& info) {
  std::vector<std::string> needed;
  const std::span headers(info.dlpi_phdr, info.dlpi_phnum);
  const auto dynamic = std::ranges::find(headers, PT_DYNAMIC, &ElfW(Phdr)::p_type);
  if (dynamic == headers.end()) return needed;
  const auto* entries = pointer_to<const ElfW(Dyn)>(info.dlpi_addr + dynamic->p_vaddr);
  std::uintptr_t strings = 0;
  for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
  }
  if (strings < info.dlpi_addr) strings += info.dlpi_addr;  // not every loader relocates it
  for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_NEEDED) {
      needed.emplace_back(pointer_to<const char>(strings + entry->d_un.d_val));
    }
  }
  return needed;
}

AddressRange own_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* start = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &start, &size);
  pthread_attr_destroy(&attributes);
  return {address_of(start), size};
}

void* open_library(const std::string& path, int visibility) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_NODELETE | visibility);
  if (library == nullptr) throw std::runtime_error(text("cannot load ", dlerror()));
  return library;
}

Dl_info module_at(const void* address) {
  Dl_info info{};
  dladdr(address, &info);
  return info;
}

const void* own_code() { return reinterpret_cast<const void*>(&own_code); }

}  // namespace

bool Module::needs(std::string_view name_prefix) const {
  return std::ranges::any_of(needed, [&](auto& name) { return name.starts_with(name_prefix); });
}

std::vector<Module> loaded_modules() {
  std::vector<Module> modules;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* list) {
        const std::string_view path = info->dlpi_name;
        static_cast<std::vector<Module>*>(list)->push_back(
            {std::string(path.substr(path.rfind('/') + 1)), extent_of(*info),
             libraries_needed_by(*info), segments_of(*info, PT_LOAD, PF_R),
             writable_pages_of(*info)});
        return 0;
      },
      &modules);
  return modules;
}

std::uint64_t module_changes() {
  std::uint64_t changes = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* result) {
        *static_cast<std::uint64_t*>(result) = info->dlpi_adds + info->dlpi_subs;
        return 1;
      },
      &changes);
  return changes;
}

Module module_holding(const void* address) {
  for (Module& module : loaded_modules()) {
    if (module.range.contains(address)) return module;
  }
  throw std::invalid_argument("the address is in no loaded file");
}

bool is_static_or_stack(const void* address) {
  const auto holds = [](dl_phdr_info* info, std::size_t, void* wanted) {
    return extent_of(*info).contains(wanted) ? 1 : 0;
  };
  if (dl_iterate_phdr(holds, const_cast<void*>(address)) != 0) return true;
  // With no stack limit the main thread's stack seems to reach down to the heap, so only the part
  // above the current frame counts.
  thread_local const AddressRange stack = own_stack();
  return stack.contains(address) && address_of(address) > address_of(__builtin_frame_address(0));
}

void load_library(const std::string& path) { open_library(path, RTLD_GLOBAL); }

void* load_symbol(const std::string& library, const char* name) {
  void* symbol = dlsym(open_library(library, RTLD_LOCAL), name);
  if (symbol == nullptr) throw std::runtime_error(text("cannot load ", dlerror()));
  return symbol;
}

std::filesystem::path own_library_folder() {
  return std::filesystem::canonical(module_at(own_code()).dli_fname).parent_path();
}

// The notes, which hold the linker's hash of the file.
std::string own_build_id() {
  std::string notes;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* result) {
        if (!extent_of(*info).contains(own_code())) return 0;
        for (const auto& header : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
          if (header.p_type != PT_NOTE) continue;
          static_cast<std::string*>(result)->append(
              pointer_to<const char>(info->dlpi_addr + header.p_vaddr), header.p_memsz);
        }
        return 1;
      },
      &notes);
  return notes;
}

// The dynamic loader prints lines of "NAME => PATH (ADDRESS)", without running the program.
std::vector<std::filesystem::path> libraries_of(const std::string& program) {
  const char* loader = module_at(pointer_to(getauxval(AT_BASE))).dli_fname;
  std::vector<std::filesystem::path> libraries;
  if (loader == nullptr) return libraries;
  const std::string list = output_of({loader, {loader, "--list", program}});
  for (std::size_t at = 0; (at = list.find(" => ", at)) != std::string::npos;) {
    at += 4;
    libraries.emplace_back(list.substr(at, list.find(" (0x", at) - at));
  }
  return libraries;
}

void* global_symbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

void* overridden_symbol(const char* name) { return dlsym(RTLD_NEXT, name); }

}  // namespace cafetto::os
