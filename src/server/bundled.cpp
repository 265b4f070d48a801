#include "bundled.h"

#include <algorithm>
#include <array>
#include <map>

#include "rook/support/files.h"
#include "rook/support/text.h"
#include "wire/refusal.h"

namespace rook::server {
namespace {

using namespace std::string_view_literals;
using Files = std::map<std::string_view, std::string_view>;

constexpr std::array examples{
    Example{.name = "minishop",
            .title = "Minishop",
            .description = "A shop's JSON API, with orders, refunds and stock. Its tests pass, and "
                           "it has three bugs.",
            .language = "Python",
            .needs = "Python 3 with venv, and a way for pip to install FastAPI",
            .patch = "minishop/double-refund.patch",
            .patched_rule = "refunds-within-paid"},
    Example{.name = "roombook",
            .title = "Roombook",
            .description = "Books meeting rooms through HTML forms, and keeps its data in files. "
                           "Its tests pass, and it has two bugs.",
            .language = "JavaScript",
            .needs = "Node.js",
            .patch = "roombook/enclosing-booking.patch",
            .patched_rule = "no-double-booking"}};

}  // namespace

std::optional<std::string_view> find_served_file(std::string_view name) {
  static const Files files{
#include "embedded/web_files.inc"
  };
  const auto found = files.find(name);
  return found != files.end() ? std::optional(found->second) : std::nullopt;
}

std::span<const Example> bundled_examples() {
  return examples;
}

const Example& find_example(const std::string& name) {
  constexpr std::size_t longest_name = 60;
  std::vector<std::string> names;
  for (const Example& example : examples) {
    if (name == example.name) return example;
    names.emplace_back(example.name);
  }
  const std::string shown = shorten(name, longest_name);
  throw Refusal(400, "there is no example named '" + shown + "'", suggest(shown, names));
}

void unpack(const Example& example, const std::filesystem::path& folder) {
  static const Files files{
#include "embedded/example_files.inc"
  };
  const std::string prefix = std::string(example.name) + "/";
  for (const auto& [name, content] : files) {
    if (name.starts_with(prefix)) write_file(folder / name.substr(prefix.size()), content);
  }
}

std::string_view prepared_patch(const Example& example) {
  static const Files files{
#include "embedded/example_patches.inc"
  };
  return files.at(example.patch);
}

}  // namespace rook::server
