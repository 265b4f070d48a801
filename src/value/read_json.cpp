#include <fmt/format.h>

#include <iterator>
#include <limits>
#include <nlohmann/json.hpp>

#include "json_mistakes.h"
#include "json_skimmer.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook {
namespace {

using Json = nlohmann::json;

struct Problem {
  std::string message;
  std::optional<std::size_t> offset;  // Known only for a mistake in the syntax.
};

// The library's messages read "[id] parse error at ...: syntax error while ... - CAUSE; last read:
// '...'". What was last read is left out, since it may be huge or secret.
std::string cause_of(const Json::exception& error) {
  constexpr int number_overflow = 406;
  if (error.id == number_overflow) return "a number is too large";
  std::string_view message = error.what();
  if (const auto dash = message.find(" - "); dash != std::string_view::npos) {
    message.remove_prefix(dash + 3);
  }
  return std::string(message.substr(0, message.find("; last read")));
}

// Builds a Value from SAX events, since the library's own tree would round numbers.
class ValueBuilder {
 public:
  ValueBuilder() { pending_.reserve(typical_pending_count); }

  bool read(std::string_view text) {
    // The library takes a NUL byte for the end of its input.
    if (const auto nul = text.find('\0'); nul != std::string_view::npos) {
      return fail("unexpected NUL byte", nul);
    }
    return Json::sax_parse(text.data(), text.data() + text.size(), this);
  }

  Value take_result() { return std::move(pending_.front().second); }
  const Problem& problem() const { return problem_; }
  std::size_t tokens_taken() const { return keys_ + values_; }

  bool null() { return add({}); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) {
    if (value <= std::numeric_limits<std::int64_t>::max()) return add(value);
    return add_number(std::to_string(value));
  }
  bool number_float(double /*rounded*/, const std::string& text) { return add_number(text); }
  bool string(const std::string& text) { return add(text); }
  bool binary(const Json::binary_t& /*bytes*/) { return fail("unexpected binary data"); }

  bool key(const std::string& key) {
    key_ = key;
    ++keys_;
    return true;
  }

  bool start_object(std::size_t /*size*/) { return open(); }
  bool end_object() {
    return close(Value::Map(std::make_move_iterator(first_member()),
                            std::make_move_iterator(pending_.end())));
  }

  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_array() {
    Value::List items;
    items.reserve(static_cast<std::size_t>(pending_.end() - first_member()));
    for (auto member = first_member(); member != pending_.end(); ++member) {
      items.push_back(std::move(member->second));
    }
    return close(std::move(items));
  }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const Json::exception& error) {
    return fail(cause_of(error), bytes_read == 0 ? 0 : bytes_read - 1);
  }

 private:
  static constexpr std::size_t typical_pending_count = 14;

  bool add(Value value) {
    if (values_ == max_json_values) {
      return fail(fmt::format("there are more than {} values", with_thousands(max_json_values)));
    }
    ++values_;
    pending_.emplace_back(std::exchange(key_, {}), std::move(value));
    return true;
  }

  bool add_number(std::string_view text) {
    auto number = Number::parse(text);
    return number ? add(*std::move(number)) : fail("a number has too many digits");
  }

  // Leaves a null in the place that the list or map will take.
  bool open() {
    if (starts_.size() == max_json_depth) {
      return fail(fmt::format("lists and maps are nested more than {} deep", max_json_depth));
    }
    if (!add({})) return false;
    starts_.push_back(std::ssize(pending_));
    return true;
  }

  bool close(Value container) {
    pending_.erase(first_member(), pending_.end());
    starts_.pop_back();
    pending_.back().second = std::move(container);
    return true;
  }

  Value::Map::iterator first_member() { return pending_.begin() + starts_.back(); }

  bool fail(std::string message, std::optional<std::size_t> offset = std::nullopt) {
    problem_ = {std::move(message), offset};
    return false;
  }

  // The members of all open lists and maps, so that each is allocated once, at its final size.
  Value::Map pending_;
  std::vector<std::ptrdiff_t> starts_;
  std::string key_;
  std::size_t keys_ = 0;
  std::size_t values_ = 0;
  Problem problem_;
};

}  // namespace

std::optional<Value> try_parse_json(std::string_view text) {
  if (text.empty()) return std::nullopt;
  ValueBuilder builder;
  if (!builder.read(text)) return std::nullopt;
  return builder.take_result();
}

Value parse_json(const SourceFile& file) {
  const JsonSkimmer skimmer(file.text);
  const std::size_t start = skimmer.first_value();
  ValueBuilder builder;
  if (builder.read(std::string_view(file.text).substr(start))) {
    if (auto repeated = find_repeated_keys(file); !repeated.empty()) {
      throw SourceError(file, std::move(repeated));
    }
    return builder.take_result();
  }
  const auto& [message, offset] = builder.problem();
  if (offset) throw SourceError(file, {explain_json_error(file, start + *offset, message)});
  throw SourceError(file, {{file.position_at(skimmer.nth_token(builder.tokens_taken())), message,
                            "that is past the limit of what rook reads"}});
}

}  // namespace rook
