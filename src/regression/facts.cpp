#include "facts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "helper_names.h"
#include "rook/model/step.h"
#include "rook/support/text.h"
#include "words.h"

namespace rook::regression {
namespace {

using Facts = model::Named<expr::Node>;
using Kind = expr::Node::Kind;

constexpr std::size_t max_facts = 8;
constexpr std::size_t max_label_length = 60;

bool uses_a_name(const expr::Node& node) {
  return node.kind == Kind::name || std::ranges::any_of(node.children, uses_a_name);
}

// Its own value would only repeat the verdict.
bool is_verdict(const expr::Node& node) {
  if (node.kind == Kind::binary) return !is_listed(node.name, "+ - * / %");
  if (node.kind == Kind::call) return find_helper_function(node.name).is_predicate;
  return node.kind == Kind::conditional || (node.kind == Kind::unary && node.name == "!");
}

std::string label_of(const expr::Node& node, std::string_view source) {
  const auto words = split_words(source.substr(node.begin, node.end - node.begin));
  return shorten(fmt::format("{}", fmt::join(words, " ")), max_label_length);
}

// For `list.all(x, test)`, the items that fail the test.
expr::Node exceptions_to(expr::Node all) {
  all.name = "filter";
  all.children[1] = {.kind = Kind::unary, .name = "!", .children = {all.children[1]}};
  return all;
}

void add_fact(const std::string& label, const expr::Node& node, Facts& facts) {
  if (facts.size() < max_facts && !model::lookup(facts, label)) facts.emplace_back(label, node);
}

void collect(const expr::Node& node, std::string_view source, Facts& facts) {
  if (!uses_a_name(node)) return;
  if (node.kind == Kind::macro && find_helper_function(node.name).is_predicate) {
    const expr::Node& list = node.children.front();
    if (node.name == "all") {
      add_fact("what fails in " + label_of(list, source), exceptions_to(node), facts);
    } else {
      collect(list, source, facts);
    }
    return;
  }
  if (!is_verdict(node)) add_fact(label_of(node, source), node, facts);
  if (is_verdict(node) || node.kind == Kind::binary) {
    for (const expr::Node& child : node.children) {
      collect(child, source, facts);
    }
  }
}

}  // namespace

Facts find_facts(const expr::Expression& check) {
  Facts facts;
  collect(check.root(), check.source(), facts);
  return facts;
}

}  // namespace rook::regression
