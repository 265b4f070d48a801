#include "lawmaker/proposals.h"
#include "lawmaker/sketch.h"

namespace rook::lawmaker::sketch {
namespace {

App spending_from(const std::string& type, const std::string& guard = "") {
  return {type,
          {{"spend", "POST /" + type + "s/{id}/spend", guard + type + ".balance -= amount",
            takes_amount, "user", "amount"}}};
}

App refusing_if(const std::string& condition) {
  return spending_from("account", "if " + condition + ":\n  abort(409, 'Insufficient funds')\n");
}

TEST_CASE("a message of shortage promises that there is never less than nothing") {
  SECTION("whatever its guard compares") {
    const std::string condition = GENERATE("amount > account.deposited", "account.balance <= 0");
    CHECK(alarms(proposals_for(refusing_if(condition))) == Ids{"account-balance-never-negative"});
  }
  SECTION("unless it allows an overdraft") {
    const std::string condition =
        GENERATE("account.balance - amount < -100", "amount > account.available");
    App app = refusing_if(condition);
    app.fresh.numbers["available"] = 500;
    INFO(condition);
    CHECK(alarms(proposals_for(app)).empty());
  }
  SECTION("or a helper does") {
    App app = refusing_if("not covers(account, amount)");
    app.helpers = "def covers(account, amount):\n  room = OVERDRAFT\n  return fits(room, amount)\n";
    CHECK(alarms(proposals_for(app)).empty());
  }
}

TEST_CASE("spending with no guard at all") {
  App app = spending_from("wallet");

  SECTION("does not take a wallet below zero") {
    CHECK(alarms(proposals_for(app)) == Ids{"wallet-balance-never-negative"});
  }
  SECTION("may do so where other code expects it") {
    app.helpers = "def remind(wallet):\n  if wallet.balance < 0:\n    mail(wallet)\n";
    CHECK(alarms(proposals_for(app)).empty());
  }
}

TEST_CASE("a negative amount runs nothing backwards, but a line may be a discount") {
  const auto app_with = [](const std::string& name) {
    const auto adds = [](Call call) {
      call.thing.balance() += call.amount;
      return 200;
    };
    App app = spending_from("tab", "if amount <= 0:\n  abort(422)\n");
    app.routes[0].serve = takes_what_there_is;
    app.routes.push_back(
        {name, "POST /tabs/{id}/more", "tab.balance += amount", adds, "user", "amount"});
    return app;
  };
  CHECK(alarms(proposals_for(app_with("deposit"))) == Ids{"no-deposit-with-negative-amount"});
  CHECK(alarms(proposals_for(app_with("add_line"))).empty());
}

}  // namespace
}  // namespace rook::lawmaker::sketch
