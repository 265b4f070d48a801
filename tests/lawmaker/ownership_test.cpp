#include "lawmaker/proposals.h"
#include "lawmaker/sketch.h"

namespace rook::lawmaker::sketch {
namespace {

Route kept_for_owner(const std::string& type, const std::string& name, const std::string& request,
                     const Serve& serve = shows) {
  return {.name = name,
          .request = request,
          .code = "if " + type + ".owner != user:\n  abort(403)",
          .serve = if_owner(serve),
          .is_for_owner = true};
}

Route private_reading(const std::string& type) {
  return kept_for_owner(type, "get_" + type, "GET /" + type + "s/{id}");
}

// A probe is not in the traffic, so that its rule is approved is all that can be seen here.
bool probes_reading(const std::vector<Proposal>& proposals) {
  return std::ranges::any_of(proposals, [](const Proposal& one) {
    return one.basis == Proposal::Basis::cited && one.rule.id.starts_with("read_");
  });
}

TEST_CASE("nobody pays from a stranger's account") {
  const std::string name = GENERATE("create_transfer", "create_payment");
  const auto moves = [](Call call) {
    const int status = takes_what_there_is(call);
    if (status == 200) call.target.balance() += call.amount;
    return status;
  };
  App app{"account",
          {private_reading("account"),
           {.name = name,
            .request = "POST /orders",
            .code = "move(account, target, amount)",
            .serve = moves,
            .amount = "amount",
            .has_target = true}}};

  SECTION("where anyone can") {
    const auto proposals = proposals_for(app);
    REQUIRE(alarms(proposals).size() == 1);
    CHECK(proposal(proposals, alarms(proposals)[0]).rule.when == "account._owner != actor._name");
  }
  SECTION("but anyone may pay into one") {
    app.routes[1].serve = if_owner(moves);
    CHECK(alarms(proposals_for(app)).empty());
  }
}

TEST_CASE("anyone may pay off a stranger's debt") {
  const App app{"invoice",
                {private_reading("invoice"),
                 {"create_payment", "POST /invoices/{id}/payments", "record(invoice, amount)",
                  takes_what_there_is, "user", "amount"}}};
  CHECK(alarms(proposals_for(app)).empty());
}

TEST_CASE("of several roles that make a thing, the one that is kept out is held to it") {
  const auto for_owner_or_clerk = [](Call call) {
    const bool involves_clerk =
        call.caller.owner.starts_with("clerk") || call.thing.owner.starts_with("clerk");
    return call.is_by_owner() || involves_clerk ? 200 : 403;
  };
  App app{.type = "note",
          .routes = {private_reading("note"),
                     {"update_note", "PUT /notes/{id}", "save(note)", shows, "clerk, user"}},
          .makers = "clerk, user"};

  SECTION("where it may change what it cannot read") {
    const auto proposals = proposals_for(app);
    CHECK(alarms(proposals) == Ids{"only-the-owner-may-update-note"});
    CHECK_THAT(proposal(proposals, "only-the-owner-may-update-note").rule.when,
               Catch::StartsWith("actor._role == 'user'"));
  }
  SECTION("but clerks oversee it, and make things on its behalf") {
    app.routes[1].serve = for_owner_or_clerk;
    const auto proposals = proposals_for(app);
    CHECK(alarms(proposals).empty());
    const auto& probe = proposal(proposals, "read_note_of_another-is-refused").actions.at(0);
    CHECK(probe.roles == Ids{"user"});
    CHECK(probe.requirements.at(0).where == "note._owner in ['user1', 'user2']");
  }
}

TEST_CASE("a stranger's request may be answered 200, so long as it does nothing") {
  App app{"note",
          {private_reading("note"), {"delete_note", "DELETE /notes/{id}", "drop(note)", deletes}}};
  CHECK(alarms(proposals_for(app)) == Ids{"only-the-owner-may-delete-note"});

  app.routes[1].serve = [](Call call) {
    if (call.is_by_owner()) call.thing.gone = true;
    return 200;
  };
  CHECK(alarms(proposals_for(app)).empty());
}

TEST_CASE("colleagues in one organisation are no strangers") {
  App app{"note",
          {{"get_note", "GET /notes/{id}", "return note"},
           {"update_note", "PUT /notes/{id}", "save(note)", sets_status("edited")}}};
  Route& route = app.routes.at(GENERATE(0U, 1U));
  if (GENERATE(true, false)) {
    route.code = "if note.org_id != user.org_id:\n  abort(403)";
  } else {
    route.forbidden = "The note belongs to another organization";
  }
  const auto proposals = proposals_for(app);
  CHECK(alarms(proposals).empty());
  CHECK_FALSE(probes_reading(proposals));
}

TEST_CASE("the one change that is open to strangers stands out") {
  const auto app_of = [](const std::string& type) {
    const std::string path = " /" + type + "s/{id}";
    return App{type,
               {kept_for_owner(type, "close", "POST" + path + "/close"),
                kept_for_owner(type, "pin", "POST" + path + "/pin"),
                {"edit", "PUT" + path, "save(body)", sets_status("edited")}}};
  };
  App app = app_of("advert");

  SECTION("on what is one user's") {
    CHECK(alarms(proposals_for(app)) == Ids{"only-the-owner-may-edit"});
  }
  SECTION("but not on what people work on together") {
    CHECK(alarms(proposals_for(app_of("issue"))).empty());
  }
  SECTION("nor in a shared workspace") {
    app.fresh.numbers["workspace_id"] = 1;
    CHECK(alarms(proposals_for(app)).empty());
  }
  SECTION("nor where the introduction invites it") {
    app.introduction = "Anyone can edit an advert.";
    CHECK(alarms(proposals_for(app)).empty());
  }
}

TEST_CASE("what is listed and changed by its owner alone is read by its owner alone") {
  const auto app_of = [](const std::string& type) {
    const std::string path = " /" + type + "s";
    return App{type,
               {{"get_" + type, "GET" + path + "/{id}", "return found"},
                {"list", "GET" + path, "return " + type + "s.filter(owner=user)"},
                kept_for_owner(type, "edit", "PUT" + path + "/{id}")}};
  };
  App app = app_of("memo");

  SECTION("as a rule") {
    CHECK(probes_reading(proposals_for(app)));
  }
  SECTION("but not if it is made to be seen") {
    CHECK_FALSE(probes_reading(proposals_for(app_of("recipe"))));
  }
  SECTION("or said to be") {
    app.introduction = "Memos are visible to everyone.";
    CHECK_FALSE(probes_reading(proposals_for(app)));
  }
}

}  // namespace
}  // namespace rook::lawmaker::sketch
