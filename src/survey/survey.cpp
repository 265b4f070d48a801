#include "rook/survey/survey.h"

#include <algorithm>

#include "reading/words.h"
#include "rook/survey/pattern.h"

namespace rook::survey {
namespace {

// A segment with a parameter in it is just "{}".
std::vector<std::string> segments_of(std::string_view path) {
  static const Pattern hole(R"(\{\{.*?\}\}|\{[^{}]*\})");
  const auto plain = hole.replace_all(std::string(path), "{}");
  auto segments = split(plain.substr(0, plain.find('?')), '/');
  for (auto& segment : segments) {
    if (contains(segment, "{}")) segment = "{}";
  }
  return segments;
}

// Zero if they differ. They are compared from the end, since either may lack a prefix.
int likeness(const std::vector<std::string>& wanted, const std::vector<std::string>& route) {
  constexpr int same_length_bonus = 1000;
  const bool same_length = wanted.size() == route.size();
  int score = 1;
  bool shares_a_word = false;
  for (std::size_t back = 1; back <= std::min(wanted.size(), route.size()); ++back) {
    const auto& segment = route[route.size() - back];
    if (segment == wanted[wanted.size() - back]) {
      ++score;
      shares_a_word = shares_a_word || segment != "{}";
    } else if (segment != "{}" || !same_length) {
      return 0;
    }
  }
  if (same_length && (shares_a_word || score > static_cast<int>(route.size()))) {
    return score + same_length_bonus;
  }
  return shares_a_word ? score : 0;
}

}  // namespace

bool Survey::has_file(std::string_view name) const {
  return std::ranges::binary_search(names, name);
}

const SourceFile* Survey::find_file(std::string_view name) const {
  for (const auto* files : {&manifests, &sources, &tests, &notes}) {
    const auto found = std::ranges::find(*files, name, &SourceFile::name);
    if (found != files->end()) return &*found;
  }
  return nullptr;
}

const Route* Survey::find_route(std::string_view method, std::string_view path) const {
  const auto wanted = segments_of(path);
  const Route* best = nullptr;
  int best_score = 0;
  for (const auto& route : routes) {
    if (route.method != method) continue;
    if (const int score = likeness(wanted, segments_of(route.path)); score > best_score) {
      best = &route;
      best_score = score;
    }
  }
  return best;
}

}  // namespace rook::survey
