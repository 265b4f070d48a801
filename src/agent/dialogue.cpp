#include "dialogue.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "rook/support/text.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"
#include "schema/schema.h"

namespace rook::agent {
namespace {

constexpr const char* wish_key = "need_files";
constexpr int max_file_rounds = 2;
constexpr std::size_t max_files_a_round = 8;
constexpr std::size_t least_budget = 4000;

Value with_file_wishes(const Value& schema) {
  const Value path = Value::Map{{"type", "string"}};
  const Value wishes =
      Value::Map{{"type", "array"}, {"items", path}, {"maxItems", max_files_a_round}};
  return with_field(schema, "properties",
                    with_field(map_in(schema, "properties"), wish_key, wishes));
}

// Ollama cuts a prompt to its context without a word; only its count of tokens gives that away.
bool was_read_in_part(const Prompt& prompt, const Reply& reply) {
  constexpr std::size_t least_context_tokens = 2000;
  constexpr std::size_t most_bytes_a_token = 7;
  const std::size_t tokens = reply.cost.input_tokens;
  return tokens >= least_context_tokens && prompt.text.size() > tokens * most_bytes_a_token;
}

struct Candidate {
  Value answer;
  Value::List wishes;
  std::vector<std::string> problems;
};

// The last object that fits the schema, else the largest.
Candidate pick_candidate(const std::string& text, const Value& schema) {
  Candidate best{.problems = {"the reply holds no valid JSON object"}};
  for (const Value& object : find_objects(text)) {
    Candidate candidate{.answer = without_null_options(without_field(object, wish_key), schema),
                        .wishes = list_in(object, wish_key)};
    candidate.problems = misfits(candidate.answer, schema);
    const bool is_larger =
        best.answer.is_null() || candidate.answer.weight() > best.answer.weight();
    // Braces in a closing remark are no second answer.
    if (object.as_map().empty() && !best.answer.is_null()) continue;
    if (candidate.problems.empty() || (!best.problems.empty() && is_larger)) best = candidate;
  }
  return best;
}

class Dialogue {
 public:
  Dialogue(const Question& question, const Desk& desk) : question_(question), desk_(desk) {
    parts_.role = question.role;
    parts_.task = desk.masker.mask(question.prompt);
    for (const std::filesystem::path& file : question.files) {
      const Excerpt excerpt{desk.files.name_of(file)};
      if (!desk.files.names().contains(excerpt.name)) continue;
      if (std::ranges::count(parts_.excerpts, excerpt) == 0) parts_.excerpts.push_back(excerpt);
    }
  }

  Ending run() {
    for (std::size_t repairs = 0;;) {
      const Prompt prompt = next_prompt();
      const Reply reply = desk_.courier.deliver(prompt);
      const bool is_too_long =
          reply.trouble == Trouble::too_long || was_read_in_part(prompt, reply);
      if (is_too_long && shrink_budget(prompt)) continue;

      if (reply.trouble == Trouble::cut_off) {
        send_back({"it was cut off for its length: give a much shorter one"}, reply.text);
      } else if (reply.trouble != Trouble::none) {
        return {best_, reply.trouble, reply.reason};
      } else {
        const Candidate candidate = pick_candidate(reply.text, question_.schema);
        // A weak model asks for files that it has been shown.
        if (serve(candidate.wishes) && next_prompt().text != prompt.text) continue;
        if (accept(candidate, reply.text)) return {candidate.answer};
      }
      if (repairs++ == desk_.limits.repairs) return give_up(reply);
    }
  }

 private:
  Prompt next_prompt() {
    parts_.offers_files = file_rounds_ < max_file_rounds && !desk_.files.names().empty();
    const Value schema = desk_.masker.mask_known_in(
        parts_.offers_files ? with_file_wishes(question_.schema) : question_.schema);
    parts_.schema = to_json(schema);
    const std::string text = write_prompt(parts_, desk_.files, desk_.limits.prompt_bytes);
    // The names of files have not been through the masker yet.
    return {question_.role, desk_.masker.mask_known(text), schema};
  }

  bool shrink_budget(const Prompt& prompt) {
    const std::size_t half = std::min(prompt.text.size(), desk_.limits.prompt_bytes) / 2;
    if (half < least_budget) return false;
    desk_.limits.prompt_bytes = half;
    desk_.notice(fmt::format("The prompt was too long for the model, so rook now sends at most {}.",
                             counted(half, "byte")));
    return true;
  }

  // Returns whether there is anything new to tell the agent.
  bool serve(Value::List wishes) {
    if (!parts_.offers_files) return false;
    wishes.resize(std::min(wishes.size(), max_files_a_round));
    std::vector<Excerpt> granted;
    bool is_news = false;
    for (const Value& wish : wishes) {
      const Excerpt excerpt = read_wish(to_plain_text(wish));
      if (excerpt.name.empty() || std::ranges::count(wished_, excerpt) > 0) continue;
      wished_.push_back(excerpt);
      is_news = true;
      if (desk_.files.read(excerpt.name)) {
        std::erase(parts_.excerpts, excerpt);
        granted.push_back(excerpt);
      } else {
        parts_.refused.push_back(to_json(shorten(to_plain_text(wish), 100)));
      }
    }
    parts_.excerpts.insert(parts_.excerpts.begin(), granted.begin(), granted.end());
    if (is_news) ++file_rounds_;
    return is_news;
  }

  Excerpt read_wish(const std::string& wish) const {
    static const RE2 with_line(R"((.+):0*(\d{1,9})(?:-\d+)?)");
    Excerpt excerpt{wish};
    RE2::FullMatch(wish, with_line, &excerpt.name, &excerpt.first_line);
    excerpt.name = std::filesystem::path(excerpt.name).lexically_normal();
    return excerpt;
  }

  bool accept(const Candidate& candidate, const std::string& text) {
    std::vector<std::string> problems = candidate.problems;
    if (problems.empty()) {
      if (question_.check) problems = question_.check(candidate.answer);
      if (!best_ || problems.size() <= problems_of_best_) {
        best_ = candidate.answer;
        problems_of_best_ = problems.size();
      }
    }
    send_back(problems, candidate.answer.is_null() ? text : to_json(candidate.answer));
    return problems.empty();
  }

  void send_back(std::vector<std::string> problems, const std::string& answer) {
    for (std::string& problem : problems)
      problem = desk_.masker.mask(problem);
    parts_.problems = std::move(problems);
    parts_.last_answer = desk_.masker.mask(answer);
  }

  Ending give_up(const Reply& last) const {
    if (best_) return {best_};
    if (last.trouble == Trouble::cut_off) return {std::nullopt, last.trouble, last.reason};
    std::string problem = shorten(parts_.problems.front(), 160);
    std::ranges::replace(problem, '\n', ' ');
    return {std::nullopt, Trouble::failed,
            fmt::format("gave no valid answer, asked {}: {}",
                        counted(desk_.limits.repairs + 1, "time"), printable(problem))};
  }

  const Question& question_;
  const Desk& desk_;
  PromptParts parts_;
  int file_rounds_ = 0;
  std::vector<Excerpt> wished_;
  std::optional<Value> best_;  // Of those that fit the schema, the one that `check` likes best.
  std::size_t problems_of_best_ = 0;
};

}  // namespace

Ending hold_dialogue(const Question& question, const Desk& desk) {
  return Dialogue(question, desk).run();
}

}  // namespace rook::agent
