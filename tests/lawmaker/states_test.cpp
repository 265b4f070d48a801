#include "lawmaker/proposals.h"
#include "lawmaker/sketch.h"

namespace rook::lawmaker::sketch {
namespace {

Route leads_to(const std::string& type, const std::string& name, const std::string& status) {
  return {name, "POST /" + type + "s/{id}/" + name, type + ".status = '" + status + "'",
          sets_status(status)};
}

Route refused_when(const std::string& type, const std::string& status, Route route) {
  route.code = "if " + type + ".status == '" + status + "':\n  abort(409)\n" + route.code;
  route.serve = unless_status(status, route.serve);
  return route;
}

Route drawing(const std::string& name) {
  return {
      name,    "POST /accounts/{id}/" + name, "book(account, amount)", takes_what_there_is, "user",
      "amount"};
}

// It may be undone, so that nothing but its name says what the state means.
App account_that_can_be(const std::string& status, const std::string& unguarded) {
  return {"account",
          {leads_to("account", "mark", status), leads_to("account", "unmark", "new"),
           refused_when("account", status, drawing("send")), drawing(unguarded)}};
}

TEST_CASE("nothing is taken from a frozen account") {
  SECTION("by an action that forgets to look") {
    const std::string name = GENERATE("spend", "withdraw");
    CHECK(alarms(proposals_for(account_that_can_be("frozen", name))) ==
          Ids{"no-" + name + "-when-frozen"});
  }
  SECTION("but for what the bank charges") {
    CHECK(alarms(proposals_for(account_that_can_be("frozen", "charge"))).empty());
  }
  SECTION("while another state may bar one way and leave the other") {
    CHECK(alarms(proposals_for(account_that_can_be("unverified", "spend"))).empty());
  }
}

TEST_CASE("a state that nothing leaves ends business only if it is an end") {
  const auto app_ending_in = [](const std::string& status) {
    return App{"account",
               {leads_to("account", "mark", status), drawing("spend"),
                refused_when("account", status, {"edit", "PUT /accounts/{id}", "save(body)"})}};
  };
  CHECK(alarms(proposals_for(app_ending_in("finalized"))) == Ids{"no-spend-when-finalized"});
  CHECK(alarms(proposals_for(app_ending_in("verified"))).empty());
}

TEST_CASE("switching off a feature does not retire the thing") {
  const auto app_with = [](const std::string& flag) {
    const auto switches_off = [flag](Call call) {
      call.thing.flags[flag] = false;
      return 200;
    };
    App app{
        "account",
        {{"disable", "POST /accounts/{id}/disable", "account." + flag + " = False", switches_off},
         drawing("spend")}};
    app.routes[1].makes_receipt = true;
    app.fresh.flags[flag] = true;
    return app;
  };
  CHECK(alarms(proposals_for(app_with("enabled"))) == Ids{"no-spend-when-not-enabled"});
  CHECK(alarms(proposals_for(app_with("alerts_enabled"))).empty());
}

TEST_CASE("what was cancelled does not go ahead, but may be taken up again") {
  const auto [name, status, expected] = GENERATE(table<std::string, std::string, Ids>({
      {"ship", "shipped", {"no-ship-after-cancelled"}},
      {"activate", "active", {}},
      {"finish", "done", {}},
  }));
  const App app{"job", {leads_to("job", "cancel", "cancelled"), leads_to("job", name, status)}};
  CHECK(alarms(proposals_for(app)) == expected);
}

// It makes the loan active, which is no end of its road, and moves the caller's balance.
App loan_with(const std::string& name, const Serve& moves) {
  Route route = leads_to("loan", name, "active");
  route.serve = unless_status("overdue", [moves](Call call) {
    moves(call);
    return sets_status("active")(call);
  });
  return {"loan", {route, leads_to("loan", "flag", "overdue")}};
}

TEST_CASE("a repeat that leaves no trace is the same payout made again") {
  const auto pays_out = [](Call call) { return call.caller.balance() += 10; };

  SECTION("where each one pays") {
    CHECK(alarms(proposals_for(loan_with("disburse", pays_out))) ==
          Ids{"disburse-takes-effect-once"});
  }
  SECTION("but it may be answered 200 and do nothing") {
    const auto once = [&](Call call) { return call.thing.status == "new" ? pays_out(call) : 0; };
    CHECK(alarms(proposals_for(loan_with("disburse", once))).empty());
  }
  SECTION("a tranche shows on the loan") {
    const auto in_tranches = [&](Call call) {
      ++call.thing.numbers["tranches"];
      return pays_out(call);
    };
    App app = loan_with("disburse", in_tranches);
    app.fresh.numbers["tranches"] = 0;
    CHECK(alarms(proposals_for(app)).empty());
  }
  SECTION("and each use of a thing may have its price") {
    App app = loan_with("use", [](Call call) { return call.caller.balance() -= 10; });
    if (GENERATE(false, true)) app.routes.pop_back();
    CHECK(alarms(proposals_for(app)).empty());
  }
}

TEST_CASE("what is in the trash may still be worked on") {
  App app{"note",
          {{"delete_note", "DELETE /notes/{id}", "remove(note)", deletes},
           {"edit", "PATCH /notes/{id}", "if not note:\n  abort(404)"}}};
  app.routes[0].summary = "Delete a note.";
  CHECK(alarms(proposals_for(app)) == Ids{"deleted-note-stays-deleted"});

  SECTION("by the description") {
    app.routes[0].summary = "Delete a note, which moves it to the trash.";
    CHECK(alarms(proposals_for(app)).empty());
  }
  SECTION("by the code") {
    app.routes[0].code = "note.trashed_at = now()";
    CHECK(alarms(proposals_for(app)).empty());
  }
}

}  // namespace
}  // namespace rook::lawmaker::sketch
