#include "model_agent.h"

#include <fmt/format.h>

#include "dialogue.h"
#include "rook/support/text.h"

namespace rook::agent {
namespace {

constexpr int max_unanswered_in_a_row = 5;

class ModelAgent : public Agent {
 public:
  ModelAgent(std::string name, std::unique_ptr<Backend> backend, const Limits& limits,
             Surroundings surroundings, FileView view)
      : name_(std::move(name)),
        limits_(limits),
        surroundings_(std::move(surroundings)),
        view_(std::move(view)),
        masker_(surroundings_.secrets, surroundings_.repo) {
    masker_.add(backend->api_key());
    courier_.emplace(std::move(backend), limits_, masker_, surroundings_.transcript);
  }

  std::optional<Value> ask(const Question& question) override {
    if (is_given_up_) return std::nullopt;
    ++questions_;
    const auto start = Clock::now();
    const Ending ending = converse(question);
    if (ending.trouble == Trouble::none) {
      has_answered_ = true;
      unanswered_ = 0;
      wasted_ = {};
    } else {
      ++unanswered_;
      wasted_ += Clock::now() - start;
      report(question, ending);
    }
    return ending.answer;
  }

  std::string describe_cost() const override {
    if (questions_ == 0) return {};
    const Cost& cost = courier_->cost();
    std::string words = counted(questions_, "question");
    const std::size_t tokens = cost.input_tokens + cost.output_tokens;
    if (tokens > 0) words += ", " + counted(tokens, "token");
    if (cost.dollars > 0) words += fmt::format(", {:.2f} USD", cost.dollars);
    if (cost.bobcoins > 0) words += fmt::format(", {:.2f} Bobcoins", cost.bobcoins);
    return words;
  }

 private:
  Ending converse(const Question& question) {
    try {
      if (!files_) {
        files_.emplace(surroundings_.repo,
                       std::vector{surroundings_.home, surroundings_.transcript}, masker_, view_);
      }
      return hold_dialogue(question, {*courier_, *files_, masker_, limits_, surroundings_.notice});
    } catch (const Error& error) {
      return {std::nullopt, Trouble::unusable, "cannot be asked: " + with_hint(error)};
    } catch (const std::exception& error) {
      return {std::nullopt, Trouble::failed, "cannot be asked: " + printable(error.what())};
    }
  }

  // A quick failure costs little and may be one role's alone, so time counts as well as number.
  bool is_hopeless(const Ending& ending) const {
    return ending.trouble == Trouble::unusable || unanswered_ >= max_unanswered_in_a_row ||
           wasted_ >= limits_.timeout * (has_answered_ ? 2 : 1);
  }

  void report(const Question& question, const Ending& ending) {
    is_given_up_ = is_hopeless(ending);
    const std::string reason = ending.reason.substr(0, ending.reason.find_last_not_of('.') + 1);
    surroundings_.notice(masker_.mask_known(
        fmt::format("The agent {}, asked as the {}, {}. {}", name_, question.role, reason,
                    is_given_up_ ? "rook gives up on it, and goes on without an agent."
                                 : "rook goes on without it for this question.")));
  }

  std::string name_;
  Limits limits_;
  Surroundings surroundings_;
  FileView view_;
  Masker masker_;
  std::optional<Courier> courier_;
  std::optional<RepoFiles> files_;

  std::size_t questions_ = 0;
  bool has_answered_ = false;
  int unanswered_ = 0;        // Since the last answer.
  Clock::duration wasted_{};  // On those.
  bool is_given_up_ = false;
};

}  // namespace

std::unique_ptr<Agent> make_agent(const std::string& name, std::unique_ptr<Backend> backend,
                                  const Limits& limits, Surroundings surroundings, FileView view) {
  return std::make_unique<ModelAgent>(name, std::move(backend), limits, std::move(surroundings),
                                      std::move(view));
}

std::string with_hint(const Error& error) {
  return printable(
      fmt::format("{}.{}{}", error.what(), error.hint().empty() ? "" : " ", error.hint()));
}

}  // namespace rook::agent
