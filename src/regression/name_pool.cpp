#include "name_pool.h"

#include <algorithm>
#include <cctype>

#include "rook/support/text.h"
#include "words.h"

namespace rook::regression {
namespace {

// Test runners collect or call what is named like this.
bool means_something_to_runners(const std::string& name) {
  const auto prefixes = split_words("test setup teardown pytest load_tests");
  return std::ranges::any_of(
      prefixes, [&](const std::string& prefix) { return lower_ascii(name).starts_with(prefix); });
}

}  // namespace

NamePool::NamePool(const Language& language)
    : language_(language), taken_{"APP", "READERS", "os", "run", "steps", "sys", "unittest"} {}

std::string NamePool::claim(std::string_view wish) {
  const std::string name = to_identifier(wish);
  return first_free(language_.spell(means_something_to_runners(name) ? "the_" + name : name));
}

std::string NamePool::claim_constant(std::string_view wish) {
  std::string name = to_identifier(wish);
  for (char& character : name) {
    character = static_cast<char>(std::toupper(character));
  }
  return first_free(name);
}

std::string NamePool::first_free(const std::string& name) {
  std::string candidate = name;
  for (int number = 2; language_.is_taken(candidate) || !taken_.insert(candidate).second;
       ++number) {
    candidate = name + '_' + std::to_string(number);
  }
  return candidate;
}

}  // namespace rook::regression
