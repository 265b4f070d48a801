#include "lawmaker/proposals.h"
#include "lawmaker/sketch.h"

// Requests that any user may send, though something says that they are for a privileged role.
namespace rook::lawmaker::sketch {
namespace {

Route for_admins(const std::string& name, const std::string& request) {
  return {name, request, "require_admin(user)", shows, "admin"};
}

Route for_all(const std::string& name, const std::string& request) {
  return {name, request, "save(body)"};
}

Route for_owner(const std::string& name, const std::string& request) {
  return {.name = name,
          .request = request,
          .code = "if report.owner != user:\n  abort(403)",
          .serve = if_owner(shows),
          .is_for_owner = true};
}

TEST_CASE("a 403 that only reserved operations list is owed to ordinary users") {
  App app{"report",
          {for_admins("seal", "POST /reports/{id}/seal"),
           for_all("export", "POST /reports/{id}/export")}};
  app.routes[0].forbidden = app.routes[1].forbidden = "Insufficient permissions";

  SECTION("where the handler asks nothing") {
    CHECK(alarms(proposals_for(app)) == Ids{"no-export-as-user"});
  }
  SECTION("but not where the handler asks for a permission that users have") {
    app.routes[1].code = "if not has_permission(user, 'export'):\n  abort(403)";
    CHECK(alarms(proposals_for(app)).empty());
  }
  SECTION("nor where it is for strangers") {
    app.routes[1].serve = if_owner(shows);
    app.routes[1].is_for_owner = true;
    CHECK(alarms(proposals_for(app)).empty());
  }
  SECTION("nor where it is about something else than rank") {
    app.routes[0].forbidden = app.routes[1].forbidden = "The licence has expired";
    CHECK(alarms(proposals_for(app)).empty());
  }
}

TEST_CASE("whoever may not reject may not approve") {
  App app{"report",
          {for_admins("reject", "POST /reports/{id}/reject"),
           for_all("approve", "POST /reports/{id}/approve")}};

  SECTION("where anyone can") {
    CHECK(alarms(proposals_for(app)) == Ids{"no-approve-as-user"});
  }
  SECTION("or anyone but the author") {
    app.routes[1].code = "if report.owner == user:\n  abort(403)";
    app.routes[1].serve = [](Call call) { return call.is_by_owner() ? 403 : 200; };
    CHECK(alarms(proposals_for(app)) == Ids{"no-approve-as-user"});
  }
  SECTION("but a customer may sign off what was made for them") {
    app.routes[1] = for_owner("approve", "POST /reports/{id}/approve");
    CHECK(alarms(proposals_for(app)).empty());
  }
}

TEST_CASE("what stands under /admin is reserved like its neighbours") {
  App app{"report",
          {for_admins("seal", "POST /admin/reports/{id}/seal"),
           for_all("pin", "POST /admin/reports/{id}/pin")}};

  SECTION("where it alone is open") {
    CHECK(alarms(proposals_for(app)) == Ids{"no-pin-as-user"});
  }
  SECTION("but not in a back office that users work in") {
    app.routes.push_back(for_all("get_report", "GET /admin/reports/{id}"));
    CHECK(alarms(proposals_for(app)).empty());
  }
  SECTION("nor where each user is the admin of their own") {
    app.routes[1] = for_owner("pin", "POST /admin/reports/{id}/pin");
    CHECK(alarms(proposals_for(app)).empty());
  }
  SECTION("nor if it is the way in") {
    app.routes[1] = for_all("request_access", "POST /admin/access-requests");
    CHECK(alarms(proposals_for(app)).empty());
  }
}

TEST_CASE("whoever may not add to a catalogue may not delete from it") {
  App app{.type = "product", .makers = "admin"};

  SECTION("where the product goes") {
    app.routes = {{"delete_product", "DELETE /products/{id}", "drop(product)", deletes}};
    CHECK(alarms(proposals_for(app)) == Ids{"no-delete-product-as-user"});
  }
  SECTION("but may take it out of a cart") {
    app.routes = {for_all("remove_from_cart", "DELETE /cart/{id}")};
    CHECK(alarms(proposals_for(app)).empty());
  }
  SECTION("and may report progress on what was handed out") {
    app.routes = {for_all("update_product", "PATCH /products/{id}")};
    app.routes[0].amount = "progress";
    CHECK(alarms(proposals_for(app)).empty());
  }
}

}  // namespace
}  // namespace rook::lawmaker::sketch
