#include <fmt/format.h>

#include "commands.h"
#include "doctor/checkup.h"
#include "failures.h"
#include "rook/app/sandbox.h"
#include "rook/pipeline/image.h"
#include "rook/support/secrets.h"
#include "terminal.h"

namespace rook::cli {
namespace {

// Prints each part as it is ready. People paste all this into bug reports.
class DoctorsReport {
 public:
  explicit DoctorsReport(const Arguments& arguments) : terminal_(arguments) {
    const Environment harmless = app::without_credentials(current_environment());
    for (const auto& [name, value] : current_environment()) {
      if (!harmless.contains(name)) secrets_.add(value);
    }
  }

  void start(std::string_view title) {
    terminal_.say("\n" + styled(report::Tone::strong, title) + "\n");
  }

  void add(const Checkup& checkup) {
    for (const Symptom& symptom : checkup.symptoms) {
      terminal_.say(render(symptom));
      is_broken_ = is_broken_ || symptom.state == Symptom::State::broken;
    }
    if (!checkup.conclusion.empty()) {
      terminal_.say("  " + styled(report::Tone::plain, checkup.conclusion) + "\n");
    }
  }

  int exit_code() const { return is_broken_ ? not_done : 0; }

 private:
  std::string styled(report::Tone tone, std::string_view text) const {
    return terminal_.style()(tone, secrets_.redact(text));
  }

  std::string mark(Symptom::State state) const {
    if (state == Symptom::State::works) return styled(report::Tone::good, "✓");
    if (state == Symptom::State::lacking) return styled(report::Tone::warning, "-");
    return styled(report::Tone::bad, "✗");
  }

  std::string render(const Symptom& symptom) const {
    const std::string line = fmt::format("{:<10} {}", symptom.subject, symptom.detail);
    std::string text =
        fmt::format("  {} {}\n", mark(symptom.state), styled(report::Tone::plain, line));
    if (symptom.remedy.empty()) return text;
    return text + fmt::format("{:15}{}\n", "", styled(report::Tone::faint, symptom.remedy));
  }

  Terminal terminal_;
  Secrets secrets_;
  bool is_broken_ = false;
};

int examine(const Arguments& arguments) {
  print("rook " ROOK_VERSION "\n");
  DoctorsReport report(arguments);
  report.start("Sandbox");
  std::string image;
  try {
    image = pipeline::find_image(arguments.project);
  } catch (const SourceError&) {
    report.add({{{"model", Symptom::State::broken, "it has mistakes, so app.image is not tried",
                  "`rook check` shows them."}}});
  } catch (const Error& error) {
    report.add({{{"model", Symptom::State::broken, error.what(), error.hint()}}});
  }
  if (!image.empty()) report.add({.conclusion = "The model's image is " + image + "."});
  report.add(check_sandboxes(image));
  report.start("Agents");
  report.add(check_agents(arguments.project.repo));
  report.start("Runtimes");
  report.add(check_runtimes());
  report.start("Storage");
  report.add(check_home());
  return report.exit_code();
}

}  // namespace

Command doctor_command(Arguments& arguments) {
  return {.name = "doctor",
          .summary = "Say which sandbox, agents and runtimes work here, and how to get the rest",
          .footer =
              "It tries the model's image, as a run would. It asks no agent a question.\n"
              "Exit code: 0 nothing is broken, 2 something that you set cannot be used.\n\n"
              "Example:\n  rook doctor",
          .options = {repo_option(arguments, "repo"), model_option(arguments)},
          .run = [&arguments] { return examine(arguments); }};
}

}  // namespace rook::cli
