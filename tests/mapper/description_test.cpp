#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "description/pattern.h"
#include "description/words.h"
#include "rook/mapper/mapping.h"
#include "rook/value/json.h"

namespace rook::mapper {
namespace {

using Catch::Contains;
using model::DraftAction;
using Texts = std::vector<std::string>;

// `reply(X)` and `body(X)` stand for a 201 and a JSON request body with the schema X.
std::string expand(std::string text) {
  for (const auto& [word, start, end] :
       {std::tuple("reply(", "responses: {201: {content: {application/json: {schema: ", "}}}}"),
        std::tuple("body(", "requestBody: {content: {application/json: {schema: ", "}}}")}) {
    for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at)) {
      text.replace(text.find(')', at), 1, end);
      text.replace(at, std::string_view(word).size(), start);
    }
  }
  return text;
}

// Also checks that the model loads.
Mapping map(const std::string& text) {
  auto mapping =
      map_description(openapi::parse_description({"api", "openapi: 3.1.0\n" + expand(text)}));
  model::load_draft(mapping.draft);
  return mapping;
}

template <typename Item>
Item named(const std::vector<Item>& items, const std::string& name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  if (found == items.end()) FAIL("nothing is called " << name);
  return *found;
}

std::string json_of(const model::DraftRequest& request) {
  return to_spaced_json(request.json.value());
}

std::string captured(const DraftAction& action) {
  std::string text;
  for (const auto& capture : action.captures) {
    for (const auto& [field, expression] : capture.fields)
      text += fmt::format("{}.{} = {}; ", capture.type, field, expression);
  }
  return text;
}

// The action for a body of these properties, all of them required.
DraftAction action_with(const std::string& properties) {
  auto description = openapi::parse_description(
      {"api",
       expand("openapi: 3.1.0\npaths: {/a: {post: {body({properties: {" + properties + "}})}}}")});
  for (auto& schema : *description.schemas) {
    for (auto& property : schema.properties)
      property.required = true;
  }
  const auto draft = map_description(description).draft;
  model::load_draft(draft);
  return draft.actions.at(0);
}

std::string range_of(const model::Param& param) {
  return fmt::format("{}..{} {}", param.low.to_string(), param.high.to_string(),
                     to_json(param.edges));
}

const std::string bearer = R"(
components: {securitySchemes: {jwt: {type: http, scheme: bearer}}}
security: [{jwt: []}]
)";

const std::string marina = bearer + R"(
paths:
  /auth/register:
    post:
      security: []
      body({required: [email, password], properties: {email: {type: string}, password: {type: string}}})
      reply({properties: {id: {type: integer}}})
  /auth/login:
    post:
      security: []
      body({required: [email, password], properties: {email: {type: string}, password: {type: string}}})
      reply({properties: {data: {properties: {accessToken: {type: string}}}}})
  /auth/logout: {post: {}}
  /me: {get: {}, delete: {}}
  /berths:
    post:
      summary: Add a berth (admin)
      reply({properties: {data: &berth {properties: {id: {type: integer}}}}})
  /berths/{berthId}: {get: {reply({properties: {data: *berth}})}}
  /berths/{berthId}/stays:
    get: {reply({type: array, items: &stay {properties: {id: {type: integer}}}})}
    post:
      parameters: [{name: Idempotency-Key, in: header}]
      body({required: [fee], properties: {fee: {type: integer}, voucher_code: {type: string}}})
      reply(*stay)
  /berths/{berthId}/stays/{id}/hand-over:
    post: {body({required: [to_user_id], properties: {to_user_id: {type: integer}}})}
  /vouchers: {post: {reply({properties: {id: {}, code: {}}})}}
  /events: {get: {responses: {200: {content: {text/event-stream: {}}}}}}
)";

}  // namespace

TEST_CASE("an amount that is named after a kind of thing is no reference to one") {
  const auto draft = map(R"(paths:
  /jobs:
    post: {body({required: [lateFee], properties: {lateFee: {type: integer}}})}
  /jobs/{id}/fees:
    post: {reply({properties: {id: {type: integer}}})}
)")
                         .draft;
  CHECK(named(draft.actions, "create_job").requirements.empty());
}

TEST_CASE("names are split into words and nouns") {
  CHECK(words_of("APIKey orderIDs v2Thing") == Texts{"api", "key", "order", "ids", "v2", "thing"});
  CHECK(noun_of("giftCards") == "gift_card");
  CHECK(noun_of("order-statuses") == "order_status");
  CHECK(noun_of("categories") == "category");
  CHECK(mentions("Sign up here", "login signup"));
  CHECK_FALSE(mentions("resign", "sign"));
}

TEST_CASE("a sample matches its pattern") {
  for (const auto* pattern :
       {R"(^[A-Z]{3}-\d{2,4}$)", R"(^(ab|cd)+\.[^@\s]*$)", R"(^(?:\+1)?\w{20}$)"}) {
    CHECK(pattern_matches(pattern, sample_matching(pattern).value().text) == true);
  }
  CHECK(sample_matching("^[a-c]+$", 30).value().text.size() == 30);
  CHECK_FALSE(sample_matching("^a$", 2));
}

TEST_CASE("users sign up and log in, and an admin comes from the environment") {
  const auto draft = map(marina).draft;
  const auto user = named(draft.roles, "user");
  CHECK(user.count == 2);
  REQUIRE(user.setup.size() == 2);
  CHECK(json_of(user.setup[0].request) == json_of(user.setup[1].request));
  CHECK_THAT(json_of(user.setup[0].request), Contains("{{ unique.actor }}@"));
  CHECK(*model::lookup(user.setup[1].capture, "token") == "response.body.data.accessToken");
  CHECK(*model::lookup(user.headers, "Authorization") == "Bearer {{ actor.token }}");

  const auto admin = named(draft.roles, "admin");
  CHECK(admin.shared);
  CHECK_THAT(json_of(admin.setup.at(0).request), Contains("env.ADMIN_PASSWORD"));
  CHECK(named(draft.actions, "create_berth").roles == Texts{"admin"});
  CHECK(named(draft.actions, "create_stay").roles == Texts{"user"});
}

TEST_CASE("ids flow from replies to paths and bodies") {
  const auto draft = map(marina).draft;
  CHECK(captured(named(draft.actions, "create_berth")) == "berth.id = response.body.data.id; ");
  CHECK(captured(named(draft.actions, "create_stay")) ==
        "stay.id = response.body.id; stay.berth_id = berth.id; ");

  const auto hand_over = named(draft.actions, "hand_over_stay");
  CHECK(hand_over.request.target == "/berths/{{ stay.berth_id }}/stays/{{ stay.id }}/hand-over");
  CHECK(json_of(hand_over.request) == R"({"to_user_id": "{{ to_user.id }}"})");
  CHECK(named(hand_over.requirements, "to_user").type == "user");

  CHECK_THAT(json_of(named(draft.actions, "create_stay").request), !Contains("voucher"));
  CHECK_THAT(json_of(named(draft.actions, "create_stay_with_voucher").request),
             Contains("{{ voucher.code }}"));
}

TEST_CASE("a type is read by its id or from a list, and an actor at its own page") {
  const auto readers = map(marina).draft.readers;
  CHECK(readers.size() == 3);
  CHECK(named(readers, "berth").select == "response.body.data");
  CHECK(named(readers, "stay").select ==
        "first(response.body.filter(each, each.id == stay.id) + [null])");
  CHECK(named(readers, "user").request.target == "/me");
}

TEST_CASE("a list that shows only a page of everyone's things is no reader") {
  CHECK(map(R"(
paths:
  /boats:
    post: {reply(&boat {properties: {id: {}}})}
    get: {parameters: [{name: page, in: query}], reply({type: array, items: *boat})}
)")
            .draft.readers.empty());
}

TEST_CASE("what would spoil a run is not searched") {
  const auto mapping = map(marina);
  CHECK(named(mapping.draft.actions, "logout").weight == 0);
  CHECK(named(mapping.draft.actions, "delete_me").weight == 0);
  CHECK(mapping.operations.back().kind == OperationUse::Kind::left_out);
  CHECK(named(mapping.draft.actions, "create_stay").idempotent);
  CHECK(mapping.draft.faults == Texts{"retry"});
}

TEST_CASE("keys come from links, Location, the client and lists") {
  const auto actions = map(R"(
paths:
  /moor:
    post:
      responses: {201: {links: {a: {operationId: leave, parameters: {n: $response.body#/at/ref}}}}}
  /moorings/{n}: {delete: {operationId: leave}}
  /boats: {post: {responses: {201: {headers: {Location: {}}}}}}
  /boats/{id}: {delete: {}}
  /flags/{name}: {put: {}, get: {}}
  /ports: {get: {reply({type: array, items: {properties: {code: {}}}})}}
  /ports/{code}/visit: {post: {}}
)")
                           .draft.actions;
  CHECK(captured(named(actions, "moor")) == "mooring.ref = response.body.at.ref; ");
  CHECK_THAT(captured(named(actions, "create_boat")), Contains("response.headers.location"));
  CHECK(captured(named(actions, "replace_flag_new")) == "flag.name = unique.step; ");
  CHECK(named(actions, "replace_flag").request.target == "/flags/{{ flag.name }}");
  CHECK_THAT(captured(named(actions, "list_ports")), Contains("port.code = response.body[params."));
}

TEST_CASE("a cart's lines and coupons are things that exist already") {
  const auto actions = map(R"(
paths:
  /cart/items: {post: {body({required: [sku], properties: {sku: {type: string}}})}}
  /cart/items/{sku}: {put: {}}
  /cart: {get: {reply({properties: {items: {items: {properties: {sku: {}}}}}})}}
  /cart/coupon: {post: {body({required: [code], properties: {code: {type: string}}})}}
  /products: {post: {reply({properties: {sku: {}}})}}
  /products/{sku}: {get: {}}
  /coupons: {post: {reply({properties: {code: {}}})}}
  /coupons/{code}: {get: {}}
)")
                           .draft.actions;
  CHECK(json_of(named(actions, "create_item").request) == R"({"sku": "{{ product.sku }}"})");
  CHECK(named(actions, "replace_item").request.target == "/cart/items/{{ product.sku }}");
  CHECK(json_of(named(actions, "coupon").request) == R"({"code": "{{ coupon.code }}"})");
}

TEST_CASE("the id of a part is picked from its parent") {
  const auto vote = named(map(R"(
paths:
  /polls: {post: {reply({properties: {id: {}, options: {items: {properties: {id: {}}}}}})}}
  /polls/{id}/vote: {post: {body({required: [option_id], properties: {option_id: {}}})}}
)")
                              .draft.actions,
                          "vote_poll");
  CHECK(vote.requirements.at(0).where == "size(poll.options) > 0");
  CHECK_THAT(json_of(vote.request),
             Contains("poll.options[params.option % size(poll.options)].id"));
}

TEST_CASE("a sign-up that offers roles gives one of each, with what is theirs") {
  const auto draft = map(R"(
components: {securitySchemes: {sid: {type: apiKey, in: cookie, name: sid}}}
security: [{sid: []}]
paths:
  /signup: {post: {security: [], body({properties: {role: {enum: [sailor, pilot]}}})}}
  /trips: {post: {description: A sailor asks for a trip.}}
  /trips/{id}/guide: {post: {responses: {200: {}, 403: {description: Pilots only}}}}
)")
                         .draft;
  CHECK(json_of(named(draft.roles, "pilot").setup.at(0).request) == R"({"role": "pilot"})");
  CHECK(named(draft.roles, "pilot").headers.empty());
  CHECK(named(draft.actions, "create_trip").roles == Texts{"sailor"});
  CHECK(named(draft.actions, "guide_trip").roles == Texts{"pilot"});
}

TEST_CASE("with no sign-up, each kind of credential comes from the environment") {
  const auto mapped_with = [](const std::string& scheme) {
    return map("security: [{s: []}]\npaths: {/a: {get: {}}}\ncomponents: {securitySchemes: {s: " +
               scheme + "}}")
        .draft;
  };
  const auto header_with = [&](const std::string& scheme) {
    const auto [name, value] = mapped_with(scheme).roles.at(0).headers.at(0);
    return name + ": " + value;
  };
  CHECK(header_with("{type: apiKey, in: header, name: X-Key}") == "X-Key: {{ env.API_KEY }}");
  CHECK(
      header_with("{type: apiKey, in: header, name: Authorization, description: 'Token <key>'}") ==
      "Authorization: Token {{ env.TOKEN }}");
  CHECK_THAT(header_with("{type: http, scheme: basic}"), Contains("base64(env.LOGIN_USER + ':' +"));
  CHECK(to_json(mapped_with("{type: apiKey, in: query, name: k}").actions.at(0).request.query) ==
        R"({"k":"{{ env.API_KEY }}"})");
}

TEST_CASE("numbers get small ranges, with edges just outside what is allowed") {
  const auto action = action_with(R"(
    quantity: {type: integer, minimum: 1, maximum: 50}, offset_x: {type: integer, maximum: -5},
    price: {type: string, pattern: '^\d+\.\d\d$'}, size: {type: integer, multipleOf: 5})");
  CHECK(range_of(named(action.params, "quantity")) == "1..50 [0,-1,51]");
  CHECK(range_of(named(action.params, "offset_x")) == "-7..-5 [-4]");
  CHECK_THAT(json_of(action.request),
             Contains("{{ fixed(params.price, 2) }}") && Contains("{{ params.size * 5 }}"));
}

TEST_CASE("a period ends after it starts") {
  CHECK_THAT(json_of(action_with("check_in: {format: date}, check_out: {format: date}").request),
             Contains("date(params.check_in + params.check_out_after)"));
}

TEST_CASE("what the app might connect to is never a real host") {
  const auto json = json_of(action_with(R"(
    callbackUrl: {type: string}, smtp_host: {default: mail.example.org},
    source: {example: 'http://example.org/a'}, feed: {enum: ['https://example.org']},
    image: {pattern: '^https://example\.org/.*'})")
                                .request);
  CHECK_THAT(json, !Contains("example") && !Contains("params"));
  CHECK_THAT(json, Contains(R"("smtp_host": "rook.invalid")"));
}

TEST_CASE("words of a description stay text") {
  const auto draft = map(R"(
servers: [{url: "/a b\n"}]
paths:
  "/x{{ env.A }}/\n{all}":
    post:
      operationId: "{{ env.B }}\n"
      parameters:
        - {name: "{{ env.C }}", in: query, required: true}
        - {name: "a\nb", in: header, required: true}
        - {name: X-Mode, in: header, required: true, example: "{{ env.D }}\n"}
      body({required: ["{{ env.E }}"], properties: {"{{ env.E }}": {const: "{{ env.F }}"}}})
  /actions: {post: {}}
  /actions/{in}: {get: {}}
)")
                         .draft;
  CHECK(model::load_draft(draft).env_uses.empty());
}

TEST_CASE("a schema that holds itself gives a value that ends") {
  const auto draft = map(R"(
paths: {/trees: {post: {body({$ref: '#/components/schemas/Tree'})}}}
components:
  schemas:
    Tree:
      required: [left, right]
      properties: {left: {$ref: '#/components/schemas/Tree'}, right: {$ref: '#/components/schemas/Tree'}}
)")
                         .draft;
  CHECK(json_of(draft.actions.at(0).request).size() < 5000);
}

TEST_CASE("a description with nothing to search is refused") {
  CHECK_THROWS_WITH(map("paths: {/shutdown: {post: {}}}"),
                    Contains("no operation that rook can use"));
}

}  // namespace rook::mapper
