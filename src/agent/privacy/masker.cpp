#include "privacy/masker.h"

#include <re2/re2.h>

#include "rook/support/encoding.h"
#include "rook/support/files.h"
#include "rook/support/process.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::agent {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_env_file_bytes = 1 << 20;

// Masking a placeholder such as "password" wherever it occurs would garble the source.
bool is_plain_word(const std::string& value) {
  static const RE2 word("[A-Za-z]{0,9}");
  return RE2::FullMatch(value, word);
}

bool holds_real_values(const fs::directory_entry& entry) {
  static const RE2 name(R"(\.env(\..*)?)");
  static const RE2 sample("example|sample|template|dist");
  const std::string file = entry.path().filename();
  std::error_code ignored;
  return RE2::FullMatch(file, name) && !RE2::PartialMatch(file, sample) &&
         entry.is_regular_file(ignored);
}

}  // namespace

Masker::Masker(const Secrets& secrets, const fs::path& repo) : of_run_(secrets) {
  for (const auto& [name, value] : current_environment()) {
    const bool is_folder = name == "PWD" || name == "OLDPWD";
    if (name.starts_with("ROOK_ENV_")) add(value);
    if (is_secret_name(name) && !is_folder && !is_plain_word(value)) add(value);
  }
  std::error_code error;
  for (fs::directory_iterator entry(repo, error), end; !error && entry != end;
       entry.increment(error)) {
    if (holds_real_values(*entry)) add_env_file(entry->path());
  }
}

void Masker::add_env_file(const fs::path& file) {
  static const RE2 line(R"re((?m)^\s*(?:export +)?(\w+) *= *(?:"([^"]*)"|'([^']*)'|(\S*)))re",
                        RE2::Latin1);
  std::string text;
  try {
    text = decode_text(read_file(file, max_env_file_bytes));
  } catch (const Error&) {
    return;  // What rook cannot read, the app's copy of the repo lacks too.
  }
  re2::StringPiece rest(text);
  std::string name;
  std::string in_double_quotes;
  std::string in_single_quotes;
  std::string bare;
  while (RE2::FindAndConsume(&rest, line, &name, &in_double_quotes, &in_single_quotes, &bare)) {
    for (const std::string& value : {in_double_quotes, in_single_quotes, bare}) {
      if (is_secret_name(name) && !is_plain_word(value)) add(value);
    }
  }
}

std::string Masker::mask(std::string_view text, TextKind kind) const {
  return mask_lookalikes(to_valid_utf8(mask_known(text)), kind);
}

std::string Masker::mask_known(std::string_view text) const {
  return of_run_.redact(own_.redact(text));
}

Value Masker::mask_known_in(const Value& value) const {
  if (value.is_text()) return mask_known(value.as_text());
  if (value.is_list()) {
    Value::List items = value.as_list();
    for (Value& item : items)
      item = mask_known_in(item);
    return items;
  }
  if (!value.is_map()) return value;
  Value::Map members = value.as_map();
  for (auto& [name, member] : members)
    member = mask_known_in(member);
  return members;
}

}  // namespace rook::agent
