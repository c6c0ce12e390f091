#include "os/object_files.hpp"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "support/arithmetic.hpp"

namespace cafetto::os {
namespace {

constexpr std::size_t largest_table = 64 * mib;

std::string read_at(int file, std::size_t offset, std::size_t size) {
  std::string bytes(std::min(size, largest_table), '\0');
  const ssize_t got = pread(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
  bytes.resize(got < 0 ? 0 : static_cast<std::size_t>(got));
  return bytes;
}

template <class Header>
bool read_header(int file, std::size_t offset, Header& header) {
  return pread(file, &header, sizeof header, static_cast<off_t>(offset)) == sizeof header;
}

// GCC signs each object with "GCC: (PACKAGE) MAJOR.MINOR.PATCH".
void add_signatures(const std::string& comments, std::vector<int>& versions) {
  for (std::size_t at = 0; at < comments.size(); at += std::strlen(&comments[at]) + 1) {
    const std::string_view comment(&comments[at]);
    const std::size_t package_end = comment.rfind(") ");
    if (!comment.starts_with("GCC: (") || package_end == std::string_view::npos) continue;
    versions.push_back(static_cast<int>(std::strtol(&comments[at + package_end + 2], nullptr, 10)));
  }
}

// An ELF file, or a member of an archive. Anything else has no sections.
class ElfObject {
 public:
  ElfObject(int file, std::size_t start) : file_(file), start_(start) {
    Elf64_Ehdr elf{};
    if (!read_header(file, start, elf) || std::memcmp(elf.e_ident, ELFMAG, SELFMAG) != 0 ||
        elf.e_ident[EI_CLASS] != ELFCLASS64) {
      return;
    }
    sections_.resize(elf.e_shnum);
    for (std::size_t index = 0; index < sections_.size(); ++index) {
      read_header(file, start + elf.e_shoff + index * sizeof(Elf64_Shdr), sections_[index]);
    }
    names_ = contents(elf.e_shstrndx);
    symbol_table_ = elf.e_type == ET_REL ? SHT_SYMTAB : SHT_DYNSYM;
  }

  [[nodiscard]] std::string comments() const {
    for (std::size_t index = 0; index < sections_.size(); ++index) {
      if (name(index) == ".comment") return contents(index);
    }
    return {};
  }

  void add_undefined_symbols(std::vector<std::string>& symbols) const {
    for (std::size_t index = 0; index < sections_.size(); ++index) {
      if (name(index).starts_with(".gnu.lto_.symtab")) add_from_lto_table(contents(index), symbols);
      if (sections_[index].sh_type != symbol_table_) continue;
      const std::string table = contents(index);
      const std::string names = contents(sections_[index].sh_link);
      Elf64_Sym symbol{};
      for (std::size_t at = 0; at + sizeof symbol <= table.size(); at += sizeof symbol) {
        std::memcpy(&symbol, &table[at], sizeof symbol);
        if (symbol.st_shndx == SHN_UNDEF && symbol.st_name < names.size())
          symbols.emplace_back(&names[symbol.st_name]);
      }
    }
  }

 private:
  // An entry is a name, a group's name, and a record that begins with the symbol's kind.
  static void add_from_lto_table(const std::string& table, std::vector<std::string>& symbols) {
    constexpr std::size_t record_bytes = 14;
    constexpr char undefined = 2;
    for (std::size_t at = 0; at < table.size(); at += record_bytes) {
      const char* symbol = &table[at];
      for (int skipped = 0; skipped < 2 && at < table.size(); ++skipped)
        at += std::strlen(&table[at]) + 1;
      if (at < table.size() && table[at] == undefined) symbols.emplace_back(symbol);
    }
  }

  [[nodiscard]] std::string_view name(std::size_t index) const {
    return sections_[index].sh_name < names_.size() ? &names_[sections_[index].sh_name] : "";
  }

  [[nodiscard]] std::string contents(std::size_t index) const {
    if (index >= sections_.size()) return {};
    return read_at(file_, start_ + sections_[index].sh_offset, sections_[index].sh_size);
  }

  int file_;
  std::size_t start_;
  std::vector<Elf64_Shdr> sections_;
  std::string names_;
  Elf64_Word symbol_table_ = SHT_SYMTAB;
};

template <class Visit>
void for_each_object(const std::string& path, const Visit& visit) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return;
  if (read_at(file, 0, SARMAG) != ARMAG) {
    visit(ElfObject(file, 0));
  } else {
    ar_hdr member{};
    for (std::size_t at = SARMAG; read_header(file, at, member);) {
      at += sizeof member;
      visit(ElfObject(file, at));
      const std::string size(member.ar_size, sizeof member.ar_size);
      at += round_up(std::strtoul(size.c_str(), nullptr, 10) % (gib * kib), 2);
    }
  }
  close(file);
}

}  // namespace

std::vector<int> gcc_versions_of_coarray_code(const std::string& path) {
  std::vector<int> versions;
  for_each_object(path, [&](const ElfObject& object) {
    std::vector<std::string> symbols;
    object.add_undefined_symbols(symbols);
    if (std::ranges::any_of(symbols, [](auto& name) { return name.starts_with("_gfortran_caf_"); }))
      add_signatures(object.comments(), versions);
  });
  return versions;
}

std::vector<std::string> undefined_symbols(const std::string& path) {
  std::vector<std::string> symbols;
  for_each_object(path, [&](const ElfObject& object) { object.add_undefined_symbols(symbols); });
  return symbols;
}

}  // namespace cafetto::os
