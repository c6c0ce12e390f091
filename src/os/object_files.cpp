#include "os/object_files.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <string_view>

namespace cafetto::os {
namespace {

using ElfHandle = std::unique_ptr<Elf, decltype(&elf_end)>;

std::string_view contents_of(Elf_Scn* section) {
  const Elf_Data* data = elf_getdata(section, nullptr);
  if (data == nullptr || data->d_buf == nullptr) return {};
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

// Removes it from `bytes`, with the null that ends it.
std::string_view take_string(std::string_view& bytes) {
  const std::string_view string = bytes.substr(0, bytes.find('\0'));
  bytes.remove_prefix(std::min(string.size() + 1, bytes.size()));
  return string;
}

void add_from_symbol_table(Elf* elf, Elf_Scn* table, std::size_t names, ObjectFile& object) {
  Elf_Data* data = elf_getdata(table, nullptr);
  GElf_Sym symbol{};
  for (int index = 0; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
    if (symbol.st_shndx != SHN_UNDEF) continue;
    if (const char* name = elf_strptr(elf, names, symbol.st_name)) {
      object.undefined_symbols.emplace_back(name);
    }
  }
}

// Code for GNU link-time optimization has a table of its own. An entry is a name, a group's name,
// and a record that begins with the symbol's kind.
void add_from_lto_table(std::string_view table, ObjectFile& object) {
  constexpr std::size_t record_bytes = 14;
  constexpr char undefined = 2;
  while (!table.empty()) {
    const std::string_view name = take_string(table);
    take_string(table);
    if (table.starts_with(undefined)) object.undefined_symbols.emplace_back(name);
    table.remove_prefix(std::min(record_bytes, table.size()));
  }
}

void add_object(Elf* elf, std::vector<ObjectFile>& objects) {
  GElf_Ehdr file{};
  std::size_t section_names = 0;
  if (gelf_getehdr(elf, &file) == nullptr || elf_getshdrstrndx(elf, &section_names) != 0) return;
  ObjectFile& object = objects.emplace_back();
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr) continue;
    const char* found = elf_strptr(elf, section_names, header.sh_name);
    const std::string_view name = found == nullptr ? "" : found;
    if (header.sh_type == (file.e_type == ET_REL ? SHT_SYMTAB : SHT_DYNSYM)) {
      add_from_symbol_table(elf, section, header.sh_link, object);
    } else if (name.starts_with(".gnu.lto_.symtab")) {
      add_from_lto_table(contents_of(section), object);
    } else if (name == ".comment") {
      for (auto rest = contents_of(section); !rest.empty();) {
        object.comments.emplace_back(take_string(rest));
      }
    }
  }
}

}  // namespace

std::vector<ObjectFile> read_object_files(const std::string& path) {
  std::vector<ObjectFile> objects;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return objects;
  elf_version(EV_CURRENT);
  const ElfHandle whole(elf_begin(file, ELF_C_READ, nullptr), elf_end);
  if (elf_kind(whole.get()) != ELF_K_AR) {
    add_object(whole.get(), objects);
  } else {
    for (Elf_Cmd next = ELF_C_READ; next != ELF_C_NULL;) {
      const ElfHandle member(elf_begin(file, next, whole.get()), elf_end);
      add_object(member.get(), objects);
      next = elf_next(member.get());
    }
  }
  close(file);
  return objects;
}

std::vector<std::string> undefined_symbols(const std::string& path) {
  std::vector<std::string> symbols;
  for (const ObjectFile& object : read_object_files(path)) {
    symbols.insert(symbols.end(), object.undefined_symbols.begin(), object.undefined_symbols.end());
  }
  return symbols;
}

}  // namespace cafetto::os
