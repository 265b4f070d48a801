#include "trial/repair/mend.h"

#include <algorithm>
#include <deque>
#include <set>

namespace rook::mapper::trial {
namespace {

constexpr int most_sends = 80;
constexpr int most_guesses = 45;

// An app that answers 200 to everything says in the body whether it did what was asked.
void heed_verdict_in_body(Mended& version) {
  const model::DraftRequest& request = version.action.request;
  if (!request.ok.empty() || request.method == "GET" || !version.answer.accepted) return;
  for (const std::string flag : {"success", "ok"}) {
    const Value* verdict = version.answer.body.find(flag);
    if (verdict == nullptr || !verdict->is_bool()) continue;
    version.action.request.ok = "response.ok && response.body." + flag;
    version.answer.accepted = verdict->as_bool();
  }
}

// How far into the app a request came.
int depth(const Answer& answer) {
  const int status = answer.status();
  if (answer.accepted) return 4;
  if (status == 402 || status == 403 || status == 409 || status == 423) return 3;
  if (status == 415) return 1;
  return answer.faults_request() || status == 404 || status == 401 ? 2 : 0;
}

bool is_progress(const Remedy& remedy, const Mended& before, const Mended& after) {
  if (!after.answer.answered()) return false;
  const bool is_deeper = depth(after.answer) > depth(before.answer);
  const bool is_named = remedy.complaint && !remedy.complaint->path.empty();
  if (!is_named) {
    // An id that is found, or an app that stops failing, may well lead on to a refusal.
    if (before.answer.status() == 404)
      return depth(after.answer) >= 2 && after.answer.status() != 404;
    return is_deeper && (!remedy.is_guess || depth(after.answer) > 2);
  }
  if (after.answer.status() == 415 || after.answer.gist() == before.answer.gist()) return false;
  if (after.answer.failed())
    return !remedy.is_guess && remedy.complaint->kind != Complaint::Kind::missing;
  const auto remains = [&](const Complaint& complaint) {
    return remedy.is_guess ? complaint.path == remedy.complaint->path
                           : complaint == *remedy.complaint;
  };
  return std::ranges::none_of(complaints_about(after.action, after.answer), remains);
}

class Mender {
 public:
  Mender(const Sender& send, const Hints& hints) : send_(send), hints_(hints) {}

  Mended run(Mended start);

 private:
  struct Lead {
    Mended version;
    bool is_certain = true;  // Every change on the way to it was progress.
  };

  std::optional<Mended> advance(const Lead& lead);

  const Sender& send_;
  const Hints& hints_;
  std::deque<Lead> leads_;
  std::set<std::string> tried_;
  std::set<std::string> gists_;
  int sends_ = 0;
  int guesses_ = 0;
};

// The first remedy that helps. One that only changes the refusal is kept as a lead for later: it
// may have mended one field of two, or have spoilt another.
std::optional<Mended> Mender::advance(const Lead& lead) {
  for (Remedy& remedy : remedies_for(lead.version.action, lead.version.answer, hints_)) {
    if (sends_ >= most_sends || (remedy.is_guess && guesses_ >= most_guesses)) continue;
    if (!tried_.insert(outline(remedy.action)).second) continue;
    ++sends_;
    if (remedy.is_guess) ++guesses_;
    const auto answer = send_(remedy.action);
    if (!answer) continue;
    Mended next{std::move(remedy.action), *answer};
    heed_verdict_in_body(next);
    if (next.answer.accepted || is_progress(remedy, lead.version, next)) return next;
    // Guesses must not go on crashing or stalling the app.
    if (!answer->answered()) guesses_ = most_guesses;
    if (depth(*answer) >= 2 && gists_.insert(answer->gist()).second)
      leads_.push_back({next, false});
  }
  return std::nullopt;
}

Mended Mender::run(Mended start) {
  heed_verdict_in_body(start);
  Mended best = start;
  tried_.insert(outline(start.action));
  gists_.insert(start.answer.gist());
  leads_.push_back({std::move(start)});
  while (!leads_.empty() && !best.answer.accepted) {
    const Lead lead = std::move(leads_.front());
    leads_.pop_front();
    const auto next = advance(lead);
    if (!next) continue;
    const bool is_certain =
        lead.is_certain || depth(next->answer) > std::max(depth(best.answer), 2);
    if (is_certain) best = *next;
    gists_.insert(next->answer.gist());
    leads_.push_front({*next, is_certain});
  }
  return best;
}

}  // namespace

std::string outline(const model::DraftAction& action) {
  return model::write_model({.actions = {action}});
}

Mended mend(Mended refused, const Sender& send, const Hints& hints) {
  return Mender(send, hints).run(std::move(refused));
}

Mended mend_duplicate(Mended refused, const Sender& send, const Hints& hints) {
  refused.answer.response.status = 409;
  return mend(std::move(refused), send, hints);
}

}  // namespace rook::mapper::trial
