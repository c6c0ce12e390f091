#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "translator/source/source.hpp"

namespace cafetto::translator {
namespace {

std::vector<std::string> statements_of(const std::string& contents, const SourceForm& form) {
  const Source source(contents, "test", form);
  std::vector<std::string> texts;
  texts.reserve(source.statements.size());
  for (const StatementText& statement : source.statements) {
    texts.push_back(text(statement.label, "|", statement.text));
  }
  return texts;
}

// With all that could be taken for the end of a line, of a statement or of a string.
std::string any_statement() {
  std::string statement = "print";
  for (int pieces = *rc::gen::inRange(1, 12); pieces > 0; --pieces) {
    statement += *rc::gen::element<std::string>(" *, ", "a(i)[p]", " + ", "name", "1.5e3",
                                                "'it''s'", R"("a ! b")", "'x & y'", "' ; '",
                                                R"("'")", "'  '", ", 4hab'!", " // ", "(/ 1 /)");
  }
  return statement + ", last";
}

std::string any_comment_lines(const std::string& comment) {
  return *rc::gen::element<std::string>("", "", "\n", "   \n", comment + " it's &\n");
}

}  // namespace

TEST_CASE("a free-form statement is the same wherever it is continued") {
  CHECK(rc::check([] {
    const std::string statement = any_statement();
    const std::string end = *rc::gen::element<std::string>("\n", "\r\n", " \t\n");
    std::string continued = "10 ";
    for (const char c : statement) {
      continued += c;
      if (*rc::gen::element(true, false, false)) {
        continued += text("&", end, any_comment_lines(" !"), "  &");
      }
    }
    RC_ASSERT(statements_of(continued + end, {}) == statements_of("10 " + statement, {}));
  }));
}

TEST_CASE("a fixed-form statement is the same wherever it is continued") {
  CHECK(rc::check([] {
    const std::string statement = any_statement();
    const SourceForm form{.fixed = true, .line_length = *rc::gen::element<std::size_t>(7, 20, 72)};
    const std::size_t width = form.line_length - 6;
    std::string continued;
    for (std::size_t at = 0; at < statement.size(); at += width) {
      const std::string start =
          at == 0 ? *rc::gen::element<std::string>("   10 ", "10   0", "10\t")
                  : *rc::gen::element<std::string>("     &", "     !", "     1", "\t1");
      const std::string part = statement.substr(at, width);
      const bool is_numbered = part.size() == width && *rc::gen::arbitrary<bool>();
      continued += text(start, part, is_numbered ? "seq00010\n" : "\n", any_comment_lines("C"));
    }
    RC_ASSERT(statements_of(continued, form) ==
              statements_of("   10 " + statement, {.fixed = true, .line_length = 0}));
  }));
}

}  // namespace cafetto::translator
