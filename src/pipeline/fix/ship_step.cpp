#include "fix/ship_step.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "fix/fix_text.h"
#include "rook/app/piles.h"
#include "rook/evidence/store.h"
#include "rook/support/files.h"
#include "rook/support/hash.h"
#include "rook/support/shell_word.h"
#include "rook/support/text.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;
using Kind = Confirmation::Kind;
using Verdict = Fix::Verdict;

// After the rule and not the finding's number, so that a run in another clone comes to the same
// branch, and so to the same pull request.
std::string branch_for(const model::Rule& rule) {
  constexpr std::size_t longest = 60;
  std::string name = rule.id.substr(0, longest);
  std::ranges::replace_if(
      name, [](unsigned char symbol) { return std::isalnum(symbol) == 0 && symbol != '_'; }, '-');
  return "rook/fix-" + name;
}

std::vector<std::string> uncommitted_findings(const repair::Source& source,
                                              const std::string& but) {
  std::vector<std::string> ids;
  for (const fs::path& file : evidence::Store(source.folder()).files()) {
    const bool is_committed = source.read("rook/counterexamples" / file.filename()).has_value();
    if (!is_committed && file.stem() != but) ids.push_back(file.stem());
  }
  return ids;
}

}  // namespace

void ShipStep::run(Fix& fix, const Cargo& cargo) {
  fix.verdict = Verdict::could_not_tell;
  fix.reason.clear();
  fix.hint.clear();
  try {
    keep_patch(fix, cargo);
    if (!counts_as_verified(fix)) return;
    fix.verdict = Verdict::verified;
    face_.listener(StepStarted{Step::ship});
    commit(fix, cargo);
    offer_pull_request(fix, cargo);
  } catch (const Error& error) {
    fix.reason = error.what();
    fix.hint = error.hint();
  } catch (const Interrupted&) {
    fix.reason = "The run was interrupted.";  // The flag stays set, but the patch is to be named.
  }
}

bool ShipStep::confirms(Kind kind, const Fix& fix, std::string question, bool suggests_yes) {
  return face_.user != nullptr && waiting_.time([&] {
    return face_.user->confirms({kind, fix.cx_id, std::move(question), suggests_yes});
  });
}

// A checkout is left exactly as it is, so its patch goes to rook's home.
void ShipStep::keep_patch(Fix& fix, const Cargo& cargo) const {
  const std::string text = git::write_patch(cargo.patch, source_.reader());
  const fs::path file =
      source_.checkout() != nullptr
          ? app::rook_home() / "patches" /
                fmt::format("{}-{:08x}.patch", fix.cx_id, hash_of(text) >> 32)
          : source_.folder() / "rook/reports" / fmt::format("fix-{}.patch", fix.cx_id);
  if (source_.checkout() != nullptr) make_private_folder(file.parent_path());
  write_file(file, text);
  fix.patch_file = file.lexically_normal();
  app::trim(app::Pile::patches, app::rook_home());
}

bool ShipStep::counts_as_verified(Fix& fix) {
  const repair::Check* untested = nullptr;
  for (const repair::Check& check : fix.checks) {
    if (check.result == repair::Check::Result::passed) continue;
    fix.reason = fmt::format("Check {} could not run: {}.", number_of(check.kind), check.summary);
    if (check.kind != repair::Check::Kind::project_tests) return false;
    untested = &check;
  }
  if (untested != nullptr && !options_.fix.allows_untested &&
      !confirms(Kind::untested_fix, fix, "The project's tests could not run. Ship without them?",
                false)) {
    fix.hint = "The other three checks passed. Pass --allow-untested to ship it all the same.";
    return false;
  }
  fix.reason.clear();
  return true;
}

void ShipStep::commit(Fix& fix, const Cargo& cargo) {
  const std::string patch_file = shell_word(fix.patch_file->string());
  const std::string folder = shell_word(source_.folder().string());
  const git::Checkout* checkout = source_.checkout();
  if (checkout == nullptr) {
    fix.shipment = {
        .notices = {"The project is not committed in a git repository, so there is no branch."},
        .next_commands = {fmt::format("patch -p1 -d {} < {}", folder, patch_file)}};
    return;
  }
  const bool needs_approval = !cargo.is_users_own && face_.user != nullptr;
  const std::string ship_later =
      fmt::format("rook fix {} --repo {} --patch {}", fix.cx_id, folder, patch_file);
  if (needs_approval && !confirms(Kind::fix, fix, "Commit this fix on a new branch?", true)) {
    fix.shipment = {.notices = {"Nothing is committed."}, .next_commands = {ship_later}};
    return;
  }

  const evidence::Counterexample& counterexample = cargo.bundle.counterexample;
  fix.shipment = ship::commit_fix(*checkout, {.branch = branch_for(counterexample.rule),
                                              .message = write_commit_message(fix, cargo.bundle),
                                              .fix = cargo.patch,
                                              .evidence = cargo.bundle.files});
  if (const auto others = uncommitted_findings(source_, fix.cx_id); !others.empty()) {
    fix.shipment->notices.push_back(
        fmt::format("Not in this commit: {}. Your manifest.json binds more than the branch's, so "
                    "commit it only together with the rest of rook/.",
                    fmt::join(others, ", ")));
  }
  if (!cargo.has_sibling) return;
  fix.shipment->notices.emplace_back(
      "This branch and the one above both add to the manifest. Once that is merged, make this one "
      "again on top of it.");
  fix.shipment->next_commands = {ship_later};
}

void ShipStep::offer_pull_request(Fix& fix, const Cargo& cargo) {
  const bool is_asked_for = options_.fix.opens_pull_request;
  const bool has_branch = fix.shipment && !fix.shipment->branch.empty();
  const auto repository = has_branch ? ship::github_name(*source_.checkout()) : std::nullopt;
  if (!repository) {
    const bool was_declined = source_.checkout() != nullptr && !has_branch;
    if (!is_asked_for || was_declined) return;
    throw Error("no pull request is opened, since the project has no remote on GitHub",
                "Add one with `git remote add origin URL`, or leave out --pr.");
  }
  const git::Checkout& checkout = *source_.checkout();
  const auto unpushed =
      checkout.commits_ahead_of("refs/remotes/origin/" + checkout.current_branch()).value_or(0);
  const std::string question = fmt::format(
      "Push {}{} to {}, and open a pull request?", fix.shipment->branch,
      unpushed > 0 ? fmt::format(", with your {},", counted(unpushed, "unpushed commit")) : "",
      *repository);
  if (!is_asked_for && !confirms(Kind::pull_request, fix, question, false)) return;
  face_.listener(Working{"Opening the pull request"});
  waiting_.time([&] {
    ship::open_pull_request(checkout, write_pull_request(fix, cargo.bundle), *fix.shipment);
  });
}

}  // namespace rook::pipeline
