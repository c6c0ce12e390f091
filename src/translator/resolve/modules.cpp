#include "translator/resolve/modules.hpp"

#include <zlib.h>

#include <array>

#include "translator/parse/cursor.hpp"
#include "translator/resolve/facts.hpp"
#include "translator/resolve/gfortran_module.hpp"

namespace cafetto::translator {
namespace {

constexpr std::array coarray_entities{
    "event_type",   "lock_type",         "notify_type",        "team_type",
    "current_team", "initial_team",      "parent_team",        "stat_locked_other_image",
    "stat_locked",  "stat_failed_image", "stat_stopped_image", "stat_unlocked_failed_image",
    "stat_unlocked"};

Symbol& add_type(Scope& module, const std::string& name) {
  Symbol& type = *(module.types[name] = &module.create(name));
  type.role = Symbol::Role::type;
  type.module = module.name;
  return type;
}

void add_constants(Scope& module, const Type& type, int rank, std::string_view names) {
  for_each_word(names, [&](Span word) {
    Symbol& constant = module.declare(std::string(names.substr(word.begin, word.end - word.begin)));
    constant.type = type;
    constant.rank = rank;
    constant.attributes.insert("parameter");
  });
}

// Implicit typing must not apply to these names.
void add_environment_constants(Scope& module) {
  add_constants(module, {Category::integer}, 0,
                "atomic_int_kind atomic_logical_kind character_storage_size error_unit "
                "file_storage_size input_unit int8 int16 int32 int64 iostat_end iostat_eor "
                "iostat_inquire_internal_unit logical8 logical16 logical32 logical64 "
                "numeric_storage_size output_unit real16 real32 real64 real128");
  add_constants(module, {Category::integer}, 1,
                "character_kinds integer_kinds logical_kinds real_kinds");
}

void add_c_entities(Scope& module) {
  add_constants(module, {Category::integer}, 0,
                "c_bool c_char c_double c_double_complex c_float c_float_complex c_float128 c_int "
                "c_int8_t c_int16_t c_int32_t c_int64_t c_int128_t c_int_fast8_t c_int_fast16_t "
                "c_int_fast32_t c_int_fast64_t c_int_least8_t c_int_least16_t c_int_least32_t "
                "c_int_least64_t c_intmax_t c_intptr_t c_long c_long_double c_long_double_complex "
                "c_long_long c_ptrdiff_t c_short c_signed_char c_size_t");
  add_constants(module, {Category::character}, 0,
                "c_alert c_backspace c_carriage_return c_form_feed c_horizontal_tab c_new_line "
                "c_null_char c_vertical_tab");
  const Type pointer{.category = Category::derived, .derived = {"c_ptr", &module}};
  add_constants(module, pointer, 0, "c_null_ptr");
  add_constants(module, {.category = Category::derived, .derived = {"c_funptr", &module}}, 0,
                "c_null_funptr");
  module.declare("c_f_pointer").role = module.declare("c_loc").role = Symbol::Role::procedure;
  module.declare("c_loc").type = pointer;
}

}  // namespace

std::string read_module_file(const std::filesystem::path& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  std::string contents;
  std::array<char, 1 << 16> block{};
  int count = -1;
  while (file && (count = gzread(file.get(), block.data(), block.size())) > 0) {
    contents.append(block.data(), static_cast<std::size_t>(count));
  }
  if (count < 0) refuse("cannot read ", path.string());
  return contents;
}

bool is_coarray_entity(std::string_view name) {
  return std::ranges::find(coarray_entities, name) != coarray_entities.end();
}

Modules::Modules(Compiler compiler, std::vector<std::filesystem::path> search_path)
    : compiler(compiler), folders(std::move(search_path)) {
  if (folders.empty() || folders[0] != ".") folders.insert(folders.begin(), ".");
  for (const char* name : {"iso_fortran_env", redirected_module}) {
    Scope& module = add_intrinsic(name);
    if (name == std::string_view(redirected_module)) module.name = "cafetto_api";
    for (const std::string entity : coarray_entities) {
      if (entity.ends_with("_type")) {
        add_type(module, entity);
      } else {
        add_constants(module, {Category::integer}, 0, entity);
      }
    }
  }
  add_environment_constants(*scopes_["iso_fortran_env"]);
  Scope& c_binding = add_intrinsic("iso_c_binding");
  Scope& builtins = add_intrinsic("__fortran_builtins");
  for (const std::string name : {"c_ptr", "c_funptr"}) {
    builtins.types["__builtin_" + name] = &add_type(c_binding, name);
  }
  add_c_entities(c_binding);
  for (const char* name : {"ieee_arithmetic", "ieee_exceptions", "ieee_features"}) {
    add_intrinsic(name);
  }
}

Scope& Modules::add_intrinsic(const std::string& name) {
  Scope& module = *(scopes_[name] = &storage_.emplace_back(Scope::Kind::module, nullptr, *this));
  module.name = name;
  return module;
}

std::string Modules::file_name(const std::string& name, bool as_parent) const {
  std::string file = name;
  std::ranges::replace(file, '.', compiler == Compiler::flang ? '-' : '@');
  return file + (as_parent && compiler == Compiler::gfortran ? ".smod" : ".mod");
}

const std::optional<std::string>& Modules::contents(const std::string& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  for (auto folder = folders.begin(); is_new && folder != folders.end(); ++folder) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(*folder / file, ignored)) continue;
    entry->second = read_module_file(*folder / file);
    break;
  }
  return entry->second;
}

bool Modules::knows_coarrays(const std::string& name, bool as_parent) {
  if (scopes_.contains(name)) return false;
  const std::optional<std::string>& file = contents(file_name(name, as_parent));
  return file && (file->find(facts_prefix) != std::string::npos ||
                  (compiler == Compiler::gfortran && has_gfortran_coarrays(*file)));
}

Scope* Modules::load(const std::string& name, const std::string& file) {
  const std::optional<std::string>& text = contents(file);
  if (!text) return nullptr;
  if (compiler == Compiler::gfortran) {
    Scope& module = storage_.emplace_back(Scope::Kind::module, nullptr, *this);
    module.name = name;
    read_gfortran_module(*text, file, module);
    apply_facts(module);
    return &module;
  }
  if (text->find("!mod$ v1") == std::string::npos) refuse(file, " is not a module file of Flang");
  // Flang's module files are Fortran. Reading one defines the module.
  const Source& source = sources_.emplace_back(*text, file, SourceForm{});
  auto program = std::make_unique<Program>(source, *this);
  if (program->scopes.empty()) refuse(file, " holds no module");
  Scope& module = program->scopes.front();
  for (const Node& node : program->nodes) {
    for (const Entity& entity : node.syntax.entities) {
      if (entity.coshape) refuse_foreign_coarrays(file);
      if (!entity.name.starts_with(facts_prefix) || entity.values.empty()) continue;
      const std::string_view literal = node.syntax.at(entity.values.back().span);
      add_facts(module, literal.substr(1, literal.size() - 2));
    }
  }
  for (Scope& scope : program->scopes) {
    for (Symbol& symbol : scope.storage) {
      symbol.scope = nullptr;
      symbol.declaration = nullptr;
    }
  }
  programs_.push_back(std::move(program));
  apply_facts(module);
  return &module;
}

Scope* Modules::find(const std::string& name) {
  if (const auto known = scopes_.find(name); known != scopes_.end()) return known->second;
  scopes_[name] = nullptr;
  Scope* module = load(name, file_name(name, false));
  return scopes_[name] = module;
}

Scope* Modules::find_parent(const std::string& name) {
  const auto known = scopes_.find(name);
  const bool is_in_this_file =
      known != scopes_.end() && known->second != nullptr && known->second->first != nullptr;
  if (compiler == Compiler::flang || is_in_this_file) return find(name);
  return load(name, file_name(name, true));
}

}  // namespace cafetto::translator
