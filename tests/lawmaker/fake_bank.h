#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "common/fake_app.h"
#include "rook/value/json.h"

namespace rook::test {

inline constexpr const char* bank_model = R"(
actors:
  saver: {count: 2, headers: {X-Saver: "{{ actor._name }}"}}
actions:
  open_purse:
    actor: saver
    params: {amount: {int: [20, 60]}}
    request: POST /purses
    json: {amount: "{{ params.amount }}"}
    capture: {purse: {id: response.body.id}}
  spend:
    actor: saver
    requires: {purse: {type: purse, owner: self}}
    params: {amount: {int: [1, 30], edges: [-5]}}
    request: POST /purses/{{ purse.id }}/spend
    headers: {Idempotency-Key: "{{ unique.step }}"}
    idempotent: true
    json: {amount: "{{ params.amount }}"}
  refund:
    actor: saver
    requires: {purse: {type: purse, owner: self}}
    params: {amount: {int: [1, 30]}}
    request: POST /purses/{{ purse.id }}/refund
    json: {amount: "{{ params.amount }}"}
  move:
    actor: saver
    requires: {purse: {type: purse, owner: self}, target: purse}
    params: {amount: {int: [1, 30]}}
    request: POST /purses/{{ purse.id }}/move
    json: {amount: "{{ params.amount }}", to: "{{ target.id }}"}
  close:
    actor: saver
    weight: 0.4
    requires: {purse: purse}
    request: POST /purses/{{ purse.id }}/close
state:
  purse:
    request: GET /purses/{{ purse.id }}
scenarios:
  - name: refund twice
    steps:
      - {action: open_purse, actor: saver1, params: {amount: 50}}
      - {action: spend, actor: saver1, params: {amount: 28}}
      - {action: refund, actor: saver1, params: {amount: 20}}
      - {action: refund, actor: saver1, params: {amount: 20}}
search: {faults: [retry]}
)";

// Purses, whose money is text.
class FakeBank : public FakeApp {
 public:
  struct Quirks {
    bool forgets_refunds = false;
    bool overdraws = false;
    bool takes_negative_amounts = false;
    bool ignores_keys = false;
    bool doubles_own_moves = false;
    bool spends_when_closed = false;
    bool lets_anyone_close = false;
    int charges_above = 1000;
    bool counts_failures = false;
  };

  explicit FakeBank(Quirks quirks) : quirks_(quirks) {}

 private:
  struct Purse {
    std::string owner;
    int balance = 0;
    int paid = 0;
    int refunded = 0;
    int failures = 0;
    bool closed = false;
  };

  std::vector<http::Response> answer_together(std::span<const http::Request> requests) override {
    std::vector<http::Response> responses;
    for (const http::Request& request : requests) {
      responses.push_back(answer_once(request));
    }
    return responses;
  }

  static std::string header(const http::Request& request, const std::string& name) {
    for (const auto& [key, value] : request.headers) {
      if (key == name) return value;
    }
    return "";
  }

  static int number(const http::Request& request, const std::string& name) {
    const Value body = try_parse_json(request.body).value_or(Value());
    const Value* value = body.find(name);
    return value != nullptr ? static_cast<int>(*value->as_number().to_int()) : 0;
  }

  http::Response answer_once(const http::Request& request) {
    const std::string key = header(request, "Idempotency-Key");
    if (key.empty() || quirks_.ignores_keys) return answer(request);
    if (!replies_.contains(key)) replies_[key] = answer(request);
    return replies_[key];
  }

  http::Response answer(const http::Request& request) {
    const std::string saver = header(request, "X-Saver");
    if (request.target == "/purses") {
      purses_.push_back({saver, number(request, "amount")});
      return show(purses_.size() - 1);
    }
    if (!request.target.starts_with("/purses/")) return {.status = 404};
    const std::size_t id = std::stoul(request.target.substr(std::string("/purses/").size()));
    const std::string verb = request.target.substr(request.target.rfind('/') + 1);
    Purse& purse = purses_.at(id);
    if (purse.owner != saver && !(verb == "close" && quirks_.lets_anyone_close)) {
      return {.status = 403};
    }
    if (request.method == "GET") return show(id);
    if (purse.closed && !(verb == "spend" && quirks_.spends_when_closed)) return {.status = 409};
    const int amount = number(request, "amount");
    if (verb == "close") purse.closed = true;
    const bool done = verb == "close" || (verb == "spend" && spend(purse, amount)) ||
                      (verb == "refund" && refund(purse, amount)) ||
                      (verb == "move" && move(purse, number(request, "to"), amount));
    return done ? show(id) : http::Response{.status = 422};
  }

  bool spend(Purse& purse, int amount) const {
    const int fee = amount > quirks_.charges_above ? 1 : 0;
    if (amount <= 0 && !quirks_.takes_negative_amounts) return false;
    if (amount + fee > purse.balance && !quirks_.overdraws) {
      if (quirks_.counts_failures) ++purse.failures;
      return false;
    }
    purse.balance -= amount + fee;
    purse.paid += amount;
    return true;
  }

  bool refund(Purse& purse, int amount) const {
    if (amount + (quirks_.forgets_refunds ? 0 : purse.refunded) > purse.paid) return false;
    purse.refunded += amount;
    purse.balance += amount;
    return true;
  }

  bool move(Purse& purse, int to, int amount) {
    if (amount > purse.balance) return false;
    Purse& target = purses_.at(static_cast<std::size_t>(to));
    const int stale = target.balance;
    purse.balance -= amount;
    target.balance = (quirks_.doubles_own_moves ? stale : target.balance) + amount;
    return true;
  }

  http::Response show(std::size_t id) const {
    const Purse& purse = purses_[id];
    Value::Map body{{"id", id},
                    {"status", purse.closed ? "closed" : "active"},
                    {"balance", fmt::format("{}.00", purse.balance)},
                    {"paidTotal", purse.paid},
                    {"failedAttempts", purse.failures}};
    // As Go's `omitempty` does.
    if (purse.refunded != 0) body.emplace_back("refundedTotal", purse.refunded);
    return {.status = 200, .body = to_json(body)};
  }

  Quirks quirks_;

  std::vector<Purse> purses_;
  std::map<std::string, http::Response> replies_;
};

}  // namespace rook::test
