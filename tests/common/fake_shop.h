#pragma once

#include <fmt/format.h>

#include <memory>
#include <string>
#include <vector>

#include "common/fake_app.h"
#include "rook/engine/executor.h"
#include "rook/model/load.h"
#include "rook/support/random.h"
#include "rook/value/json.h"

namespace rook::test {

inline constexpr const char* shop_model = R"(
actors:
  customer: {count: 2}
actions:
  create_product:
    params: {price: {int: [1, 500]}}
    request: POST /products/0/{{ params.price }}
    capture: {product: {id: response.body.id}}
  buy:
    actor: customer
    requires: {product: product}
    params: {qty: {int: [1, 5], edges: [0]}}
    request: POST /buy/{{ product.id }}/{{ params.qty }}
    capture: {order: {id: response.body.id}}
  ship:
    requires: {order: order}
    request: POST /ship/{{ order.id }}/0
  refund:
    actor: customer
    requires: {order: {type: order, owner: self}}
    params: {amount: {int: [1, 500]}}
    request: POST /refund/{{ order.id }}/{{ params.amount }}
state:
  order:
    request: GET /order/{{ order.id }}/0
rules:
  - {id: within-paid, text: t, kind: state, scope: order, check: order.refunded <= order.paid}
  - {id: misspelt, text: t, kind: state, scope: order, check: order.refnded >= 0}
  - {id: untouched, text: t, kind: builtin, scope: any, check: refused_changes_nothing}
  - {id: serial, text: t, kind: builtin, scope: any, check: serializable}
)";

// A shop in which every path is /verb/id/number.
class FakeShop : public FakeApp {
 public:
  struct Bugs {
    bool forgets_refunds = false;
    bool races_on_refunds = false;  // A group's members all check before any of them writes.
    bool refuses_refunds = false;
    double race_chance_without_offsets = 1;
    std::uint64_t seed = 0;
  };

  explicit FakeShop(Bugs bugs) : bugs_(bugs), luck_(bugs.seed) {}

 private:
  struct Row {
    int paid = 0;
    int refunded = 0;
    int views = 0;
    bool shipped = false;
  };

  std::vector<http::Response> answer_together(std::span<const http::Request> requests) override {
    const bool is_racing = bugs_.races_on_refunds && requests.size() > 1;
    const std::vector<Row> stale = is_racing ? rows_ : std::vector<Row>();
    std::vector<http::Response> responses;
    for (const http::Request& request : requests) {
      responses.push_back(answer(request.target, is_racing ? stale : rows_));
    }
    return responses;
  }

  http::Response add(int paid) {
    rows_.push_back({.paid = paid});
    return {.status = 201, .body = fmt::format(R"({{"id": {}}})", rows_.size() - 1)};
  }

  http::Response answer(const std::string& target, const std::vector<Row>& as_checked) {
    const auto slash = target.find('/', 1);
    if (slash == std::string::npos) return {.status = 404};
    const std::string verb = target.substr(1, slash - 1);
    const std::size_t id = std::stoul(target.substr(slash + 1));
    const int number = std::stoi(target.substr(target.rfind('/') + 1));
    if (verb == "products") return add(number);

    Row& row = rows_.at(id);
    if (verb == "buy") return number > 0 ? add(row.paid * number) : http::Response{.status = 422};
    if (verb == "ship") return {.status = std::exchange(row.shipped, true) ? 400 : 200};
    if (verb == "refund") {
      const int earlier = bugs_.forgets_refunds ? 0 : as_checked.at(id).refunded;
      if (bugs_.refuses_refunds || earlier + number > row.paid) return {.status = 400};
      row.refunded += number;
      return {.status = 200};
    }
    return {.status = 200,
            .body = to_json(Value::Map{{"id", id},
                                       {"paid", row.paid},
                                       {"refunded", row.refunded},
                                       {"shipped", row.shipped},
                                       {"views", ++row.views}})};
  }

  Bugs bugs_;
  Random luck_;

  std::vector<Row> rows_;
};

// The shop with all that it takes to run sequences against it.
struct ShopRig {
  explicit ShopRig(FakeShop::Bugs bugs = {}, const std::string& more_rules = "")
      : model(model::parse_model({"shop.yaml", shop_model + more_rules})),
        target(std::make_unique<FakeShop>(bugs)) {}

  const model::Rule* rule(std::string_view id) const { return model.find_rule(id); }

  model::Model model;
  engine::Context context{model, {}, false};
  engine::Target target;
  engine::Executor executor{context, target};
};

// One line for each step, such as "refund order1 amount=1"; a group's members are joined by " & ".
inline std::vector<std::string> outline(const model::Sequence& sequence) {
  std::vector<std::string> lines;
  for (const model::Step& step : sequence) {
    std::string line;
    for (const model::Call& call : step.calls) {
      line += (line.empty() ? "" : " & ") + call.action;
      for (const auto& [name, entity] : call.refs) {
        line += " " + entity;
      }
      for (const auto& [name, value] : call.params) {
        line += " " + name + "=" + to_json(value);
      }
    }
    lines.push_back(line);
  }
  return lines;
}

// A product, an order of it, and refunds of these amounts.
inline model::Sequence buy_and_refund(int price, const std::vector<int>& amounts) {
  model::Sequence steps{
      {.calls = {{.action = "create_product",
                  .params = {{"price", price}},
                  .captures = {{"product", "product1"}}}}},
      {.calls = {{.action = "buy",
                  .actor = "customer1",
                  .params = {{"qty", 1}},
                  .refs = {{"product", "product1"}},
                  .captures = {{"order", "order1"}}}}},
  };
  for (const int amount : amounts) {
    steps.push_back({.calls = {{.action = "refund",
                                .actor = "customer1",
                                .params = {{"amount", amount}},
                                .refs = {{"order", "order1"}}}}});
  }
  return steps;
}

}  // namespace rook::test
