#include "rook/regression/fingerprint.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/encoding.h"
#include "rook/support/hash.h"
#include "token.h"

namespace rook::regression {
namespace {

using Kind = Token::Kind;

// An opening bracket, and what has followed it so far.
struct Frame {
  std::string bracket;
  bool only_groups = false;  // Parentheses that belong to no call.
  Tokens tokens;
};

std::string hash_tokens(const Tokens& tokens) {
  std::string spelled;
  for (const Token& token : tokens) {
    if (token.is(";")) continue;
    spelled +=
        fmt::format("{} {} {}\n", static_cast<int>(token.kind), token.text.size(), token.text);
  }
  return sha256(spelled);
}

// In Python, `(a,)` is a tuple only by its comma.
void drop_trailing_comma(Syntax syntax, Frame& frame, const Tokens& before) {
  const auto is_comma = [](const Token& token) { return token.is(","); };
  if (frame.tokens.empty() || !is_comma(frame.tokens.back())) return;
  const bool lists_names =
      !before.empty() && (before.back().is("import") || before.back().is("with"));
  const bool makes_tuple = syntax == Syntax::python && frame.only_groups && !lists_names &&
                           std::ranges::count_if(frame.tokens, is_comma) == 1;
  if (!makes_tuple) frame.tokens.pop_back();
}

void close_frame(Syntax syntax, std::vector<Frame>& frames, const Token* after) {
  Frame frame = std::move(frames.back());
  frames.pop_back();
  Tokens& before = frames.back().tokens;
  drop_trailing_comma(syntax, frame, before);
  if (frame.only_groups && groups_nothing(syntax, before, frame.tokens, after, frames.size() > 1)) {
    before.insert(before.end(), frame.tokens.begin(), frame.tokens.end());
  } else {
    before.push_back({Kind::group, frame.bracket + hash_tokens(frame.tokens)});
  }
}

Tokens fold_brackets(Syntax syntax, const Tokens& tokens) {
  std::vector<Frame> frames(1);
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    Tokens& current = frames.back().tokens;
    if (token->kind == Kind::open) {
      const bool follows_operand = !current.empty() && current.back().ends_operand();
      frames.push_back({token->text, token->text == "(" && !follows_operand});
    } else if (token->kind == Kind::close && frames.size() > 1) {
      close_frame(syntax, frames, token + 1 == tokens.end() ? nullptr : &token[1]);
    } else {
      current.push_back(*token);
    }
  }
  // Code with a bracket left open is no longer what it was.
  return frames.size() == 1 ? frames.front().tokens : tokens;
}

}  // namespace

std::string fingerprint(std::string_view file_name, std::string_view code) {
  const std::string text = decode_text(std::string(code));
  if (file_name.ends_with(".py"))
    return hash_tokens(fold_brackets(Syntax::python, read_python(text)));
  return hash_tokens(fold_brackets(Syntax::javascript, read_javascript(text)));
}

}  // namespace rook::regression
