#include "yaml/feed.h"

#include <fmt/format.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <istream>

#include "rook/support/text.h"
#include "yaml/mark.h"

namespace rook::model::yaml {
namespace {

constexpr std::size_t max_signs_held = 500'000;

struct Overfed : std::exception {};

// Nearly every token of YAML starts with one, or follows one.
bool is_sign(char byte) {
  return std::string_view("[]{},:?\"'&*!#").find(byte) != std::string_view::npos;
}

}  // namespace

std::optional<SyntaxError> Feed::parse(YAML::EventHandler& handler, Documents documents) {
  try {
    std::istream stream(this);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(handler) && documents == Documents::all) {
    }
    return std::nullopt;
  } catch (const YAML::Exception& error) {
    return explain_syntax_error(source_, offset_of(error.mark), error.msg);
  } catch (const Overfed&) {
    return SyntaxError{held_from_,
                       "a value in brackets or quotes is too large or nested too deeply",
                       fmt::format("the limit is {} punctuation marks in one value",
                                   with_thousands(max_signs_held))};
  }
}

Feed::int_type Feed::underflow() {
  constexpr std::size_t portion_bytes = 2048;
  const std::string_view portion = std::string_view(source_).substr(given_, portion_bytes);
  if (portion.empty()) return traits_type::eof();
  if (signs_held_ == 0) held_from_ = given_;
  signs_held_ += static_cast<std::size_t>(std::ranges::count_if(portion, is_sign));
  if (signs_held_ > max_signs_held) throw Overfed();

  char* begin = source_.data();
  setg(begin, begin + given_, begin + given_ + portion.size());
  given_ += portion.size();
  return traits_type::to_int_type(portion.front());
}

}  // namespace rook::model::yaml
