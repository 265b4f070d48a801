#include "patch/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "rook/support/error.h"
#include "rook/support/text.h"

namespace rook::git {
namespace {

namespace fs = std::filesystem;

bool stays_inside(const fs::path& path) {
  return !path.empty() && path.is_relative() && path.has_filename() &&
         path.native().find('\0') == std::string::npos && std::ranges::count(path, "..") == 0;
}

bool enters_git_folder(const fs::path& path) {
  return std::ranges::any_of(path,
                             [](const fs::path& part) { return lower_ascii(part) == ".git"; });
}

std::string without_first_folder(const std::string& name) {
  return name.substr(name.find('/') + 1);
}

// The whole parts that both names end in: "src/app.py" for "old/src/app.py" and "new/src/app.py".
std::string shared_end(std::string name, const std::string& other) {
  while (other != name && !other.ends_with('/' + name)) {
    if (name.find('/') == std::string::npos) return {};
    name = without_first_folder(name);
  }
  return name;
}

const std::string& stated_name(const FilePatch& file) {
  return file.new_name.empty() ? file.old_name : file.new_name;
}

class Resolver {
 public:
  Resolver(const FileSource& before, const fs::path& prefix)
      : before_(before), prefix_(prefix.empty() ? "" : (prefix / "").string()) {}

  void resolve(std::vector<FilePatch>& files) {
    drop_leading_folders(files);
    const bool from_top = counts_from_top(files);
    for (FilePatch& file : files) {
      file.old_name = in_project(file.old_name, from_top);
      file.new_name = in_project(file.new_name, from_top);
    }
  }

 private:
  bool is_file(const std::string& name) const {
    return stays_inside(name) && !enters_git_folder(name) &&
           before_(fs::path(name).lexically_normal()).has_value();
  }

  bool is_file_from_top(const std::string& name) const {
    return !prefix_.empty() && name.starts_with(prefix_) && is_file(name.substr(prefix_.size()));
  }

  // What the names say by themselves.
  static std::string likely_name(const FilePatch& file) {
    const std::string& name = stated_name(file);
    if (file.old_name.empty() || file.new_name.empty()) {
      return name.starts_with("a/") || name.starts_with("b/") ? without_first_folder(name) : name;
    }
    std::string shared = shared_end(file.old_name, file.new_name);
    if (!shared.empty()) return shared;
    return file.old_name.starts_with("a/") ? without_first_folder(file.old_name) : file.old_name;
  }

  // `diff -u` is given any two paths, such as a backup and the file, or two copies of the project.
  std::optional<std::string> existing_name(const FilePatch& file) const {
    std::vector<std::string> names{likely_name(file)};
    if (!file.from_git) {
      const bool is_lettered = file.old_name.starts_with("a/") && file.new_name.starts_with("b/");
      names.insert(is_lettered ? names.end() : names.begin(), {file.new_name, file.old_name});
      if (is_lettered) names.push_back(without_first_folder(file.new_name));
      std::string end = likely_name(file);
      const bool compares_copies = !is_lettered && file.old_name != file.new_name;
      while (compares_copies && stays_inside(end) && end.find('/') != std::string::npos) {
        end = without_first_folder(end);
        names.push_back(end);
      }
    }
    for (const std::string& name : names) {
      if (is_file(name) || is_file_from_top(name)) return name;
    }
    return std::nullopt;
  }

  // What stands before the path of a file that exists, and so also before that of a new one.
  std::optional<std::string> find_lead(const std::vector<FilePatch>& files) const {
    for (const FilePatch& file : files) {
      if (file.from_git || file.creates || file.deletes) continue;
      const auto name = existing_name(file);
      if (name && file.new_name.ends_with('/' + *name)) {
        return file.new_name.substr(0, file.new_name.size() - name->size());
      }
    }
    return std::nullopt;
  }

  void drop_leading_folders(std::vector<FilePatch>& files) const {
    const auto lead = find_lead(files);
    for (FilePatch& file : files) {
      if (file.renames || file.copies) continue;
      std::optional<std::string> name;
      if (!file.creates) {
        name = existing_name(file);
      } else if (lead && file.new_name.starts_with(*lead)) {
        name = file.new_name.substr(lead->size());
      }
      file.new_name = name.value_or(likely_name(file));
      file.old_name = file.new_name;
    }
  }

  // Whether the paths count from the top of the repository. Files that exist are the best guide.
  bool counts_from_top(const std::vector<FilePatch>& files) const {
    if (prefix_.empty()) return false;
    const auto any_name = [&](const auto& test) {
      return std::ranges::any_of(files, [&](const FilePatch& file) { return test(file.old_name); });
    };
    if (any_name([&](const std::string& name) { return is_file_from_top(name); })) return true;
    if (any_name([&](const std::string& name) { return is_file(name); })) return false;
    return any_name([&](const std::string& name) { return name.starts_with(prefix_); });
  }

  std::string in_project(const std::string& name, bool from_top) const {
    const bool is_elsewhere = from_top && !name.starts_with(prefix_);
    const fs::path path = from_top && !is_elsewhere ? name.substr(prefix_.size()) : name;
    if (is_elsewhere || !stays_inside(path) || path.filename() == ".") {
      throw Error(
          fmt::format("the patch names '{}', which is outside the project", printable(name)),
          "A fix may change only files in the project's folder.");
    }
    if (enters_git_folder(path)) {
      throw Error(fmt::format("the patch names '{}', which is git's own", printable(name)),
                  "A fix may change nothing under .git.");
    }
    return path.lexically_normal();
  }

  const FileSource& before_;
  std::string prefix_;  // Empty, or ends in a slash.
};

}  // namespace

void resolve_names(std::vector<FilePatch>& files, const FileSource& before,
                   const fs::path& prefix) {
  Resolver(before, prefix).resolve(files);
}

}  // namespace rook::git
