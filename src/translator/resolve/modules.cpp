#include "translator/resolve/modules.hpp"

#include <zlib.h>

#include <array>

#include "translator/resolve/facts.hpp"
#include "translator/resolve/gfortran_module.hpp"
#include "translator/source/characters.hpp"

namespace cafetto::translator {
namespace {

constexpr std::array coarray_entities{
    "event_type",   "lock_type",         "notify_type",        "team_type",
    "current_team", "initial_team",      "parent_team",        "stat_locked_other_image",
    "stat_locked",  "stat_failed_image", "stat_stopped_image", "stat_unlocked_failed_image",
    "stat_unlocked"};

// gfortran compresses its module files. zlib passes Flang's through as they are.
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

Symbol& add_type(Scope& module, const std::string& name) {
  Symbol& type = *(module.types[name] = &module.create(name));
  type.role = Symbol::Role::type;
  type.module = module.name;
  return type;
}

}  // namespace

bool is_coarray_entity(std::string_view name) {
  return std::ranges::find(coarray_entities, name) != coarray_entities.end();
}

Modules::Modules(Compiler compiler, std::vector<std::filesystem::path> folders)
    : compiler(compiler), folders_(std::move(folders)) {
  folders_.insert(folders_.begin(), ".");
  for (const char* name : {"iso_fortran_env", redirected_module}) {
    Scope& module = add_intrinsic(name);
    if (name == std::string_view(redirected_module)) module.name = "cafetto_api";
    for (const std::string entity : coarray_entities) {
      if (entity.ends_with("_type")) {
        add_type(module, entity);
      } else {
        module.declare(entity).type.category = Category::integer;
      }
    }
  }
  Scope& c_binding = add_intrinsic("iso_c_binding");
  Scope& builtins = add_intrinsic("__fortran_builtins");
  for (const std::string name : {"c_ptr", "c_funptr"}) {
    builtins.types["__builtin_" + name] = &add_type(c_binding, name);
  }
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
  for (auto folder = folders_.begin(); is_new && folder != folders_.end(); ++folder) {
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
