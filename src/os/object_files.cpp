#include "os/object_files.hpp"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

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

void inspect_object(int file, std::size_t start, std::vector<int>& versions) {
  Elf64_Ehdr elf{};
  if (!read_header(file, start, elf) || std::memcmp(elf.e_ident, ELFMAG, SELFMAG) != 0 ||
      elf.e_ident[EI_CLASS] != ELFCLASS64) {
    return;
  }
  const auto section = [&](std::size_t index) {
    Elf64_Shdr header{};
    read_header(file, start + elf.e_shoff + index * sizeof header, header);
    return header;
  };
  const auto contents = [&](const Elf64_Shdr& header) {
    return read_at(file, start + header.sh_offset, header.sh_size);
  };
  const std::string names = contents(section(elf.e_shstrndx));
  std::string comments;
  bool calls_coarray_library = false;
  for (std::size_t index = 1; index < elf.e_shnum; ++index) {
    const Elf64_Shdr header = section(index);
    const std::string_view name = header.sh_name < names.size() ? &names[header.sh_name] : "";
    if (name == ".comment") comments = contents(header);
    if (name == (elf.e_type == ET_REL ? ".strtab" : ".dynstr")) {
      calls_coarray_library = contents(header).find("_gfortran_caf_") != std::string::npos;
    }
  }
  if (calls_coarray_library) add_signatures(comments, versions);
}

}  // namespace

std::vector<int> gcc_versions_of_coarray_code(const std::string& path) {
  std::vector<int> versions;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return versions;
  if (read_at(file, 0, SARMAG) != ARMAG) {
    inspect_object(file, 0, versions);
  } else {
    ar_hdr member{};
    for (std::size_t at = SARMAG; read_header(file, at, member);) {
      at += sizeof member;
      inspect_object(file, at, versions);
      const std::string size(member.ar_size, sizeof member.ar_size);
      at += round_up(std::strtoul(size.c_str(), nullptr, 10) % (gib * kib), 2);
    }
  }
  close(file);
  return versions;
}

}  // namespace cafetto::os
