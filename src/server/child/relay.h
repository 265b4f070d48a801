#pragma once

#include "rook/pipeline/user.h"
#include "rook/report/narrator.h"
#include "rook/support/interrupt.h"
#include "wire/channel.h"
#include "wire/job.h"

namespace rook::server {

// The pipeline's face in a child: it sends events and questions to the server, and waits for the
// answers.
class Relay : public pipeline::User {
 public:
  Relay(Channel& channel, const Job& job);

  pipeline::Face face();
  void conclude(const pipeline::RunOutcome& outcome);
  void end(pipeline::ExitCode code);
  void fail(const Error& error);

  // What runs on the server's machine is the operator's to decide, so nobody is asked these two.
  bool allows_no_sandbox(const std::vector<std::string>& /*reasons*/) override { return false; }
  std::string choose_agent(const std::vector<agent::Offer>& /*offers*/) override { return "none"; }
  pipeline::RuleAnswer review(const pipeline::RuleQuestion& question) override;
  bool confirms(const pipeline::Confirmation& confirmation) override;

 private:
  void tell(const pipeline::Event& event);
  bool adds_little(const pipeline::Event& event, const report::Narration& narration) const;
  void send(Value::Map event, const report::Narration& narration, const std::string& errors = "");
  void send_files(const pipeline::Event& event) const;
  void send_file(const std::string& cx_id, const char* kind,
                 const std::filesystem::path& file) const;
  Fields await_answer(const Value& question);

  Channel& channel_;
  const Job& job_;
  report::Style style_;
  report::Invocation invocation_;
  report::Narrator narrator_;
  std::string verdict_;
  std::int64_t questions_ = 0;
  bool has_sent_model_ = false;
  std::size_t last_kind_ = std::variant_npos;
  std::string last_status_;
  Clock::time_point last_sent_;
};

}  // namespace rook::server
