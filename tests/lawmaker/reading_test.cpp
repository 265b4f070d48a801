#include <fmt/format.h>
#include <fmt/ranges.h>

#include <catch2/catch.hpp>

#include "infer/code/excess.h"
#include "infer/patterns/amounts/bound.h"

namespace rook::lawmaker::infer {
namespace {

using Lines = std::vector<std::string>;

std::string spelled(const std::vector<Term>& terms) {
  Lines keys;
  for (const Term& term : terms) {
    keys.push_back(term.accesses.empty() ? "#" : term.accesses.front().key);
  }
  std::ranges::sort(keys);
  return fmt::to_string(fmt::join(keys, " + "));
}

// When `refund` refuses, by each of its guards that has no proviso.
Lines refusals_of(const std::string& file, const std::string& text) {
  survey::Survey survey;
  survey.sources.push_back({file, text});
  const Code code(survey);
  Lines refusals;
  for (const Guard& guard : code.handler("POST", "/refunds", "", {"refund"}).guards) {
    const auto readings = excesses_of(guard, code);
    if (readings.empty() || !guard.provisos.empty()) continue;
    refusals.push_back(spelled(readings.back().over) + " > " + spelled(readings.back().under));
  }
  return refusals;
}

TEST_CASE("a guard reads the same in every language") {
  const auto [file, text] = GENERATE(table<std::string, std::string>({
      {"a.py", "def refund(o, amount):\n  if amount > o.paid - o.refunded:\n    raise No()\n"},
      {"a.py",
       "def refund(o, amount):\n  require(\n    o['refunded'] + amount <= o['paid'], 409)\n"},
      {"a.js",
       "const left = (o) => o.paid - o.refunded;\nasync function refund(o, req, res) {\n"
       "  if (left(o) < req.body.amount) return res.status(409).end();\n}\n"},
      {"a.go",
       "func (s *Shop) refund(o *Order, in Input) error {\n\trest := o.Paid - o.Refunded\n"
       "\tif in.Amount > rest {\n\t\treturn ErrTooMuch\n\t}\n}\n"},
      {"A.java",
       "class A {\n  void refund(Order o, long amount) {\n    check(o, amount);\n  }\n"
       "  void check(Order o, long amount) {\n"
       "    if (!(amount <= o.getPaid() - o.getRefunded())) {\n"
       "      throw new Conflict();\n    }\n  }\n}\n"},
      {"a.rb", "def refund(o, amount)\n  halt 409 unless o.paid >= o.refunded + amount\nend\n"},
  }));
  INFO(text);
  CHECK(refusals_of(file, text) == Lines{"amount + refunded > paid"});
}

TEST_CASE("a comparison is no guard if it refuses nothing, or only sometimes") {
  const std::string text =
      GENERATE("def refund(o, amount):\n  if amount > o.paid:\n    notify(o)\n",
               "def refund(o, amount):\n  # if amount > o.paid: raise No()\n  pass\n",
               "def refund(o, amount):\n  if not o.goodwill and amount > o.paid:\n    raise No()\n",
               "def refund(o, amount):\n  if o.strict:\n    require(amount <= o.paid, 409)\n");
  INFO(text);
  CHECK(refusals_of("a.py", text).empty());
}

TEST_CASE("source that is cut short or is no code at all is read without harm") {
  const std::string text =
      GENERATE("def refund(", "def refund():\n  if", "def refund():\n  if (:\n  raise",
               "def refund():\n  assert\n  require(,)\n  x = '\n)]}\n\"\"\"");
  CHECK(refusals_of("a.py", text).empty());
}

TEST_CASE("names match whatever their style") {
  CHECK(key_of("getOnHand") == key_of("on_hand"));
  CHECK(key_of("balance_cents") == key_of("Balance"));
  CHECK(Phrase("All refunds of an order").mentions(Phrase("refundedTotal")));
  CHECK_FALSE(Phrase("The total").mentions(Phrase("refundedTotal")));
  CHECK(Phrase("It can't be").has(vocabulary::negations));
  CHECK_FALSE(Phrase("Add a note").has(vocabulary::negations));
}

TEST_CASE("a limit is read with its negations and exceptions") {
  const auto limits = [](const std::string& text, const std::string& status = "") {
    return read_limit({Phrase(text), "", status}).has_value();
  };
  CHECK(limits("Refunds never exceed what was paid."));
  CHECK(limits("Refund up to the amount paid"));
  CHECK(limits("More than was paid", "422"));
  CHECK_FALSE(limits("Refunds may exceed what was paid."));
  CHECK_FALSE(limits("Refunds never exceed what was paid, unless an admin agrees."));
  CHECK_FALSE(limits("Withdraw up to the balance plus the overdraft."));
}

}  // namespace
}  // namespace rook::lawmaker::infer
