// Whatever it is given, the translator ends with a translation or with a message.
#include <doctest/doctest.h>
#include <rapidcheck.h>
#include <unistd.h>

#include <fstream>

#include "translator/parse/cursor.hpp"
#include "translator/translate.hpp"

namespace cafetto::translator {
namespace {

namespace fs = std::filesystem;

std::size_t any_below(std::size_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
}

// A word, or else one character.
Span any_token(std::string_view contents) {
  Span token{any_below(contents.size())};
  token.end = token.begin + 1;
  if (!is_in_name(contents[token.begin])) return token;
  while (token.begin != 0 && is_in_name(contents[token.begin - 1])) --token.begin;
  while (token.end != contents.size() && is_in_name(contents[token.end])) ++token.end;
  return token;
}

// Most changes keep the parentheses paired, so that the later steps get to see them.
std::string damaged(std::string contents) {
  for (int changes = *rc::gen::element(1, 1, 2, 4); changes > 0 && !contents.empty(); --changes) {
    const Span token = any_token(contents);
    const Span other = any_token(contents);
    const std::size_t length = token.end - token.begin;
    const std::size_t line_end = contents.find('\n', token.begin);
    switch (any_below(6)) {
      case 0: contents.erase(token.begin, length); break;
      case 1: contents.erase(token.begin, line_end - token.begin); break;
      case 2:
        contents.insert(token.end, *rc::gen::element("[1]", "()", "(:)", "[*]", ", 1", "%re", ":"));
        break;
      default:
        contents.replace(token.begin, length, contents, other.begin, other.end - other.begin);
    }
  }
  return any_below(16) == 0 ? contents.substr(0, any_below(contents.size() + 1)) : contents;
}

Outcome translate_with(const std::string& program, const fs::path& module_folder) {
  Modules modules(SAMPLE_COMPILER, {module_folder});
  return translate(Source(program, "test.f90", {}), modules, {.checking = true});
}

bool has_places(const Outcome& outcome) {
  const auto has_place = [](const std::string& error) { return error.starts_with("test.f90:"); };
  return std::ranges::all_of(outcome.errors, has_place) &&
         (outcome.errors.empty() || !outcome.translation);
}

}  // namespace

TEST_CASE("a damaged program is translated or refused") {
  std::vector<fs::path> paths;
  for (const auto& entry : fs::recursive_directory_iterator(SAMPLE_PROGRAMS)) {
    if (entry.path().extension() == ".f90") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  REQUIRE(!paths.empty());
  CHECK(rc::check([&] {
    const std::string program = damaged(read_whole_file(paths[any_below(paths.size())]));
    RC_LOG(program);
    RC_ASSERT(has_places(translate_with(program, SAMPLE_MODULES)));
  }));
}

TEST_CASE("a damaged module file is read or refused") {
  const std::string program = R"(
    use translator_sample
    real :: halo(2)[*]
    allocate (cells(2)[*])
    call exchange(halo)
    shared%cell = shared[1]%next%values
    print *, shared[1]%name, shared%cell + shared%next, cells(1)[2]%values(1)
    end)";
  REQUIRE(translate_with(program, SAMPLE_MODULES).translation);
  const std::string file = "translator_sample.mod";
  const std::string module = read_module_file(fs::path(SAMPLE_MODULES) / file);
  const fs::path folder = fs::temp_directory_path() / text("cafetto-modules-", getpid());
  fs::create_directory(folder);
  CHECK(rc::check([&] {
    std::ofstream(folder / file) << damaged(module);
    RC_ASSERT(has_places(translate_with(program, folder)));
  }));
  fs::remove_all(folder);
}

}  // namespace cafetto::translator
