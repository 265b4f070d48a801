#include "transcript.h"

#include <fmt/format.h>

#include "rook/support/files.h"
#include "rook/support/held_folder.h"
#include "rook/value/json.h"

namespace rook::agent {
namespace {

Value rounded(double amount, int places) {
  return Number::parse(fmt::format("{:.{}f}", amount, places)).value_or(0);
}

}  // namespace

void Transcript::record_sent(const std::string& role, const std::string& destination,
                             const std::string& bytes) {
  role_ = role;
  destination_ = destination;
  sent_at_ = Clock::now();
  if (!held_folder_) held_folder_ = make_held_folder(folder_);
  do {
    ++number_;
  } while (!write_new_file(file("sent.txt"), bytes));
  write_summary("was stopped before it replied", {});
}

void Transcript::record_reply(const Reply& reply) {
  write_file(file("received.txt"), reply.received);
  write_summary(reply.trouble == Trouble::none ? "replied" : reply.reason, reply.cost);
}

std::filesystem::path Transcript::file(std::string_view ending) const {
  return folder_ / fmt::format("{:03}-{}.{}", number_, role_, ending);
}

void Transcript::write_summary(const std::string& outcome, const Cost& cost) const {
  Value::Map reported;
  if (cost.input_tokens > 0) reported.emplace_back("input_tokens", cost.input_tokens);
  if (cost.output_tokens > 0) reported.emplace_back("output_tokens", cost.output_tokens);
  if (cost.dollars > 0) reported.emplace_back("usd", rounded(cost.dollars, 6));
  if (cost.bobcoins > 0) reported.emplace_back("bobcoins", rounded(cost.bobcoins, 6));
  const Value summary = Value::Map{{"role", role_},
                                   {"to", destination_},
                                   {"outcome", outcome},
                                   {"seconds", rounded(seconds_since(sent_at_), 2)},
                                   {"cost", reported}};
  write_file(file("json"), to_pretty_json(summary) + "\n");
}

}  // namespace rook::agent
