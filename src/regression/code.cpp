#include "code.h"

#include <string_view>
#include <utility>

#include "rook/support/text.h"

namespace rook::regression {
namespace {

constexpr std::size_t line_width = 100;
// To spread so little over three lines reads worse than a long line does.
constexpr std::size_t longest_unbroken_list = 24;

std::string_view pair_of(Code::Brackets brackets) {
  if (brackets == Code::Brackets::round) return "()";
  return brackets == Code::Brackets::square ? "[]" : "{}";
}

std::size_t column_of(std::string_view out) {
  return count_characters(out.substr(out.rfind('\n') + 1));  // Wraps to 0 on the first line.
}

}  // namespace

Code::Code(std::string text) {
  pieces_.back().text = std::move(text);
}

Code Code::enclose(Brackets brackets, std::vector<Code> items) {
  Code code;
  code.pieces_.back() = {.brackets = brackets, .items = std::move(items)};
  code.pieces_.emplace_back();
  return code;
}

Code& Code::operator+=(const Code& more) {
  const std::string text = std::move(pieces_.back().text);
  pieces_.pop_back();
  const auto joint = pieces_.insert(pieces_.end(), more.pieces_.begin(), more.pieces_.end());
  joint->text.insert(0, text);
  return *this;
}

std::string Code::list_on_one_line(const Piece& piece) {
  const bool padded = piece.brackets == Brackets::padded_curly && !piece.items.empty();
  std::string line(1, pair_of(piece.brackets).front());
  std::string_view separator = padded ? " " : "";
  for (const Code& item : piece.items) {
    line += std::exchange(separator, ", ");
    line += item.on_one_line();
  }
  if (padded) line += ' ';
  return line + pair_of(piece.brackets).back();
}

std::string Code::on_one_line() const {
  std::string line;
  for (const Piece& piece : pieces_) {
    line += piece.text;
    if (&piece != &pieces_.back()) line += list_on_one_line(piece);
  }
  return line;
}

void Code::write(std::string& out, std::size_t indent, std::size_t indent_width) const {
  for (std::size_t index = 0; index + 1 < pieces_.size(); ++index) {
    const Piece& piece = pieces_[index];
    out += piece.text;
    const std::string line = list_on_one_line(piece);
    const std::size_t width = count_characters(line) + count_characters(pieces_[index + 1].text);
    if (line.size() <= longest_unbroken_list || column_of(out) + width < line_width) {
      out += line;
      continue;
    }
    out += pair_of(piece.brackets).front();
    for (const Code& item : piece.items) {
      out += '\n' + std::string(indent + indent_width, ' ');
      item.write(out, indent + indent_width, indent_width);
      out += ',';
    }
    out += '\n' + std::string(indent, ' ') + pair_of(piece.brackets).back();
  }
  out += pieces_.back().text;
}

std::string Code::render(std::size_t depth, std::size_t indent_width) const {
  std::string out(depth * indent_width, ' ');
  write(out, out.size(), indent_width);
  return out + '\n';
}

}  // namespace rook::regression
