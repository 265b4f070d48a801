#include <algorithm>

#include "overheard.h"
#include "rook/mapper/trial.h"
#include "source/definitions.h"
#include "source/describe_source.h"
#include "trial/try_mapping.h"

// Much of a map follows from the shapes of the replies, which the source never gives and many a
// description leaves out. A trial shows them, so the app is mapped again with what it answered.
namespace rook::mapper {
namespace {

// Each round may bring one more kind of thing within reach, whose replies the next can use.
constexpr int most_rounds = 4;
// A large app has had all the time that a user would give it.
constexpr std::size_t most_requests_so_far = 12'000;

bool is_put_to_use(const OperationUse& use) {
  return use.kind != OperationUse::Kind::left_out && use.reason.empty();
}

bool has_gaps(const Mapping& mapping) {
  const auto lacks_a_reader = [&](const model::DraftAction& action) {
    return std::ranges::any_of(action.captures, [&](const model::DraftCapture& capture) {
      return std::ranges::count(mapping.draft.readers, capture.type, &model::DraftReader::name) ==
             0;
    });
  };
  return !std::ranges::all_of(mapping.operations, is_put_to_use) ||
         std::ranges::any_of(mapping.draft.actions, lacks_a_reader);
}

// The operations that work, and then the things that rules can look at.
std::pair<std::ptrdiff_t, std::size_t> worth_of(const Mapping& mapping) {
  return {std::ranges::count_if(mapping.operations, is_put_to_use), mapping.draft.readers.size()};
}

// Guessing at credentials once more could get an account locked.
void keep_shared_roles(const model::Draft& tried, model::Draft& draft) {
  for (const model::DraftRole& role : tried.roles) {
    if (!role.shared) continue;
    const auto namesake = std::ranges::find(draft.roles, role.name, &model::DraftRole::name);
    if (namesake == draft.roles.end()) {
      draft.roles.push_back(role);
    } else if (namesake->shared) {
      *namesake = role;
    }
  }
}

class Rounds {
 public:
  Rounds(openapi::Description description, const Bench& bench)
      : description_(std::move(description)), bench_(bench), overheard_(description_) {}

  Mapping run() {
    Mapping best = *try_anew({});
    for (int round = 1; round < most_rounds && has_gaps(best); ++round) {
      if (requests_ > most_requests_so_far || !take_in_replies()) break;
      try {
        auto next = try_anew(best.draft);
        if (!next || worth_of(*next) <= worth_of(best)) break;
        best = std::move(*next);
      } catch (const Error&) {
        break;  // The earlier mapping stands.
      }
    }
    return best;
  }

 private:
  // Empty if the description gives the same draft as before.
  std::optional<Mapping> try_anew(const model::Draft& tried) {
    Mapping mapping = map_description(description_);
    const std::string outline = model::write_model(mapping.draft);
    if (std::exchange(outline_, outline) == outline) return std::nullopt;
    keep_shared_roles(tried, mapping.draft);
    std::string& base_path = mapping.draft.app.base_path;
    if (bench_.target.instance().endpoint().path_prefix.ends_with(base_path)) base_path.clear();
    return trial::try_mapping(std::move(mapping), bench_,
                              [this](const http::Request& request, const http::Response& response) {
                                ++requests_;
                                overheard_.hear(request, response);
                              });
  }

  // What a reply holds is told by its shape, and what that is called by the code that makes it.
  bool take_in_replies() {
    const std::vector<openapi::Operation*> told = overheard_.write_down();
    if (told.empty()) return false;
    const source::Definitions definitions(bench_.survey);
    for (openapi::Operation* operation : told) {
      const survey::Route* route =
          bench_.survey.find_route(operation->method, description_.base_path + operation->path);
      if (route == nullptr || operation->method != "POST") continue;
      for (openapi::Response& response : operation->responses) {
        if (&response == operation->success())
          response.description += " " + definitions.code_behind(*route);
      }
    }
    return true;
  }

  openapi::Description description_;
  const Bench& bench_;
  Overheard overheard_;
  std::string outline_;
  std::size_t requests_ = 0;
};

}  // namespace

Mapping map_app(const Bench& bench) {
  return Rounds(bench.description != nullptr ? *bench.description : describe_source(bench), bench)
      .run();
}

}  // namespace rook::mapper
