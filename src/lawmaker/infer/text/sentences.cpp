#include "infer/text/sentences.h"

#include <fmt/format.h>

#include <algorithm>

#include "infer/text/vocabulary.h"
#include "rook/support/splitting.h"

namespace rook::lawmaker::infer {
namespace {

constexpr std::size_t longest_sentence = 60;

const Vocabulary defects("bug wrong wrongly mistake fixme broken defect flaw race");
const Vocabulary permissions("may can allow permit possible support might could");

// The length of the first sentence with its full stop, if it ends in this text.
std::optional<std::size_t> sentence_end(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool at_break = at + 1 == text.size() || text[at + 1] == ' ' || text[at + 1] == '\n';
    const bool is_stop = text[at] == '.' || text[at] == ';' || text[at] == '!';
    const std::string_view rest = text.substr(at);
    if ((is_stop && at_break) || rest.starts_with("\n\n") || rest.starts_with("\n- ") ||
        rest.starts_with("\n* ")) {
      return at + 1;
    }
  }
  return std::nullopt;
}

void add(Sentences& sentences, std::string_view text, std::string citation,
         const std::string& status = "") {
  Phrase words(text);
  if (words.size() == 0 || words.size() > longest_sentence) return;
  sentences.push_back({std::move(words), std::move(citation), status});
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \n\t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \n\t") + 1);
}

std::string cite_description(std::string_view place, std::string_view words) {
  std::string line(words);
  std::ranges::replace(line, '\n', ' ');
  return fmt::format("description, {}: \"{}\"", place, line);
}

}  // namespace

bool Sentence::is_unconditional() const {
  return !words.has(vocabulary::exceptions) && !words.has(defects);
}

bool Sentence::permits(const Vocabulary& things) const {
  return !is_refusal() && words.has(things) && words.has(permissions) &&
         !words.has(vocabulary::negations) && !words.has(defects);
}

void add_described(Sentences& sentences, std::string_view place, std::string_view text,
                   const std::string& status) {
  while (!text.empty()) {
    const std::size_t end = sentence_end(text).value_or(text.size());
    const std::string_view sentence = trimmed(text.substr(0, end));
    add(sentences, sentence, cite_description(place, sentence), status);
    text.remove_prefix(end);
  }
}

void add_remarks(Sentences& sentences, const std::vector<Remark>& remarks) {
  std::string pending;
  std::string citation;
  const auto finish = [&] {
    add(sentences, pending, citation);
    pending.clear();
  };
  int last_line = 0;
  for (const Remark& remark : remarks) {
    if (remark.line != last_line + 1) finish();
    last_line = remark.line;
    // What follows a tag such as `@param` is no prose.
    std::string_view text = trimmed(std::string_view(remark.text).substr(0, remark.text.find('@')));
    while (!text.empty()) {
      const auto end = sentence_end(text);
      if (split_words(pending).empty()) citation = remark.citation;
      pending += fmt::format(" {}", text.substr(0, end.value_or(text.size())));
      if (!end) break;
      finish();
      text.remove_prefix(*end);
    }
  }
  finish();
}

void add_notes(Sentences& sentences, const SourceFile& notes) {
  if (!notes.name.ends_with(".md") && !notes.name.ends_with(".rst")) return;
  std::vector<Remark> prose;
  bool in_code = false;
  int number = 0;
  for (const std::string_view line : lines_of(notes.text)) {
    ++number;
    if (line.starts_with("```")) in_code = !in_code;
    if (in_code || line.empty() || line.find_first_of("|#`") == 0) continue;
    if (line.starts_with("- ") || line.starts_with("* ")) {
      add_remarks(sentences, prose);
      prose.clear();
    }
    prose.push_back({number, std::string(line), cite_line(notes.name, number, line)});
  }
  add_remarks(sentences, prose);
}

void add_test_names(Sentences& sentences, const SourceFile& tests) {
  const Listing listing(tests);
  for (const Statement& statement : listing.statements) {
    const auto open = find_outside(statement.tokens, {"("});
    if (!open || *open == 0 || *open + 1 == statement.tokens.size()) continue;
    const Token& callee = statement.tokens[*open - 1];
    if (callee.is_any({"it", "test"})) {
      add(sentences, statement.tokens[*open + 1].text, statement.citation);
    } else if (callee.text.starts_with("test") || callee.text.starts_with("Test")) {
      add(sentences, callee.text.substr(4), statement.citation);
    }
  }
}

}  // namespace rook::lawmaker::infer
