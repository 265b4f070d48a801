#include "courier.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/text.h"

namespace rook::agent {
namespace {

using std::chrono::milliseconds;

constexpr int max_tries = 4;
constexpr milliseconds first_pause(500);
constexpr milliseconds longest_pause(60'000);
constexpr std::size_t max_reason_characters = 400;

}  // namespace

Courier::Courier(std::unique_ptr<Backend> backend, const Limits& limits, const Masker& masker,
                 const std::filesystem::path& transcript)
    : backend_(std::move(backend)), limits_(limits), masker_(masker), transcript_(transcript) {}

Reply Courier::deliver(const Prompt& prompt) {
  const auto deadline = Clock::now() + std::max<milliseconds>(limits_.timeout, longest_pause);
  int tries = 0;
  while (true) {
    Reply reply = send_once(prompt);
    if (reply.trouble == Trouble::reworded) continue;  // Each feature is given up only once.
    if (reply.trouble != Trouble::busy) return reply;

    const milliseconds pause = reply.retry_after.value_or(first_pause * (1 << tries));
    ++tries;
    if (pause > longest_pause) {
      reply.reason += fmt::format(" (it asks rook to wait {} s)", pause.count() / 1000);
    } else if (tries == max_tries || Clock::now() > deadline) {
      reply.reason += fmt::format(" (tried {})", counted(static_cast<std::size_t>(tries), "time"));
    } else {
      sleep_for(pause);
      continue;
    }
    reply.trouble = Trouble::unusable;
    return reply;
  }
}

Reply Courier::send_once(const Prompt& prompt) {
  Reply reply = backend_->send(prompt, [&](const auto& destination, const auto& bytes) {
    transcript_.record_sent(prompt.role, masker_.mask_known(destination), bytes);
  });
  cost_ += reply.cost;
  reply.reason = tidy_reason(reply);
  reply.received = masker_.mask_known(reply.received);
  reply.text = to_valid_utf8(masker_.mask_known(reply.text));
  transcript_.record_reply(reply);
  return reply;
}

// One line that is safe for a terminal, whatever the service put in it.
std::string Courier::tidy_reason(const Reply& reply) const {
  if (reply.trouble == Trouble::timed_out) {
    return fmt::format("did not reply within {} s (limits.timeout_s in config.yaml)",
                       limits_.timeout.count());
  }
  if (reply.trouble == Trouble::cut_off) {
    return "was cut off before the end of its answer (limits.answer_tokens in config.yaml)";
  }
  std::string reason = shorten(masker_.mask(reply.reason), max_reason_characters);
  std::ranges::replace(reason, '\n', ' ');
  reason.erase(reason.find_last_not_of(". ") + 1);
  return printable(reason);
}

}  // namespace rook::agent
