#include <thread>

#include "client/credentials.h"
#include "client/event_feed.h"
#include "rook/http/url.h"
#include "rook/server/client.h"
#include "rook/support/text.h"
#include "rook/value/json.h"
#include "wire/job.h"
#include "wire/questions.h"

namespace rook::server {
namespace {

using namespace std::chrono_literals;

// Of a server's escape sequences, only colours reach the terminal.
std::string printable_with_colours(std::string_view text, bool keeps_colours) {
  constexpr std::string_view opener = "\x1b[";
  std::string safe;
  for (auto start = text.find(opener); start != std::string_view::npos; start = text.find(opener)) {
    const auto end = text.find_first_not_of("0123456789;", start + opener.size());
    const bool is_colour = end != std::string_view::npos && text[end] == 'm';
    safe += printable(text.substr(0, is_colour ? start : start + 1));
    if (is_colour && keeps_colours) safe += text.substr(start, end + 1 - start);
    text.remove_prefix(is_colour ? end + 1 : start + 1);
  }
  return safe + printable(text);
}

Connection connect(const std::filesystem::path& home, const std::string& url) {
  Connection server = Connection::to(url);
  if (!server.token.empty()) return server;
  const auto credentials = load_credentials(home);
  if (credentials && credentials->server == server.origin) server.token = credentials->token;
  return server;
}

class RemoteRun {
 public:
  RemoteRun(const Connection& server, const RunRequest& request, const Spectator& spectator)
      : server_(server), spectator_(spectator), has_colour_(request.has_colour) {
    // Were Ctrl-C to cut this short, the run could start with nobody to cancel it.
    const Fields run = server_.insist("POST", "/api/runs", to_value(request));
    path_ = "/api/runs/" + http::percent_encode(run.text("id"));
  }

  RemoteOutcome follow() {
    EventFeed feed(server_, path_ + "/events");
    while (true) {
      if (interrupted() && !std::exchange(has_cancelled_, true)) send("/cancel", {});
      const std::optional<Fields> event = feed.next();
      if (!event) continue;
      show(event->object("narration"));
      const std::string type = event->text("type");
      if (type == "queued") spectator_.show({.status = "Waiting for the server to start the run"});
      if (type == "question") answer(event->object("question"));
      if (type == "concluded") report_ = to_pretty_json(event->object("report").value()) + "\n";
      if (type == "ended") return conclude(*event);
    }
  }

 private:
  void show(const Fields& narration) const {
    const auto part = [&](const char* name) {
      return printable_with_colours(narration.optional_text(name).value_or(""), has_colour_);
    };
    spectator_.show({part("lines"), part("status")});
    if (const std::string errors = part("errors"); !errors.empty()) spectator_.complain(errors);
  }

  void answer(const Fields& question) {
    if (spectator_.user == nullptr) return;
    try {
      const auto id = question.integer("id").value_or(0);
      send("/questions/" + std::to_string(id), ask(*spectator_.user, question));
    } catch (const Interrupted&) {
      // The flag stays set, so the run is cancelled next.
      return;
    }
  }

  // Sending one twice does no harm: a 409 says that it is already done, here or in a browser.
  void send(const std::string& subpath, const Value& body) const {
    for (const auto deadline = Clock::now() + 1min;; std::this_thread::sleep_for(300ms)) {
      try {
        server_.insist("POST", path_ + subpath, body);
        return;
      } catch (const Refusal& refusal) {
        if (refusal.status() == 409) return;
        throw;
      } catch (const Unreachable&) {
        if (interrupted() || Clock::now() > deadline) throw;
      }
    }
  }

  RemoteOutcome conclude(const Fields& ended) const {
    const bool is_told = ended.object("narration").find("errors") != nullptr;
    if (ended.find("error") != nullptr && !is_told) {
      throw Error(ended.object("error").text("message"), ended.object("error").text("hint"));
    }
    return {static_cast<int>(ended.integer("exit_code", 0, 2).value_or(2)), report_};
  }

  const Connection& server_;
  const Spectator& spectator_;
  bool has_colour_;
  std::string path_;
  bool has_cancelled_ = false;
  std::optional<std::string> report_;
};

}  // namespace

RemoteOutcome run_remotely(const std::filesystem::path& home, const std::string& server,
                           const RunRequest& request, const Spectator& spectator) {
  const Connection connection = connect(home, server);
  return RemoteRun(connection, request, spectator).follow();
}

}  // namespace rook::server
