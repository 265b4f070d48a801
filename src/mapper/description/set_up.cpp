#include "description/set_up.h"

#include <fmt/format.h>

#include <algorithm>

#include "description/entrances.h"
#include "description/numbers.h"
#include "description/request.h"
#include "description/texts.h"
#include "rook/value/json.h"

namespace rook::mapper {
namespace {

using CarrierKind = Carrier::Kind;

// Templates for who an actor is, by "email", "username", "password" or a field's own name.
using Identity = std::map<std::string, Value>;

std::string identity_key(const Field& field) {
  if (is_password(field.name)) return "password";
  if (is_email(field.name, *field.schema)) return "email";
  const auto name = snake_case(field.name);
  const bool is_handle = is_among(name, "username user_name user login identifier handle");
  return is_handle || mentions(name, "username") ? "username" : name;
}

std::optional<Value> first_of(const Identity& identity, std::initializer_list<const char*> keys) {
  for (const auto* key : keys) {
    if (const auto found = identity.find(key); found != identity.end()) return found->second;
  }
  return std::nullopt;
}

std::string basic_header(const Identity& identity) {
  const auto part = [&](std::initializer_list<const char*> keys) {
    return expression_of(to_plain_text(first_of(identity, keys).value_or("")));
  };
  return "Basic " +
         template_of(fmt::format("base64({} + ':' + {})", part({"username", "email", "name"}),
                                 part({"password"})));
}

Identity identity_from_env(const Role& role) {
  const auto prefix = role.is_privileged ? env_name(role.draft.name) : "LOGIN";
  const auto user = template_of(fmt::format("env.{}_USER", prefix));
  return {{"username", user},
          {"email", user},
          {"password", template_of(fmt::format("env.{}_PASSWORD", prefix))}};
}

void add_step(Role& role, const Route& route, model::DraftRequest request) {
  request.ok.clear();  // Set-up accepts a redirect as it is.
  const auto step = role.draft.setup.size();
  role.draft.setup.push_back({std::move(request)});
  role.routes.push_back(&route);
  const auto ids = fmt::format("id user_id {}_id uuid", role.draft.name);
  for (const auto& [fact, names] :
       {std::pair<const char*, Vocabulary>{"id", ids}, {"username", "username user_name"}}) {
    if (const auto found = find_in_reply(route, names)) {
      role.facts.try_emplace(fact, Fact{step, found->expression, found->schema});
    }
  }
}

Identity add_sign_up(Role& role, const Route& route, const RoleChoice& choice) {
  Identity identity;
  Params params(nullptr, "unique.actor");
  ValueMaker values(params);
  values.wants = [&](const Field& field) {
    if (choice && field.name == choice->first) return true;
    const auto key = identity_key(field);
    return key == "password" || is_quantity(stems_of(key)) ||
           (field.among_optional && is_among(key, "email username name first_name last_name"));
  };
  values.known = [&](const Field& field) -> std::optional<Value> {
    if (choice && field.name == choice->first) return literal_value(choice->second);
    if (!is_scalar(*field.schema)) return std::nullopt;
    // A password's confirmation has the same key, and so the same value.
    const auto key = identity_key(field);
    if (!identity.contains(key)) identity[key] = ValueMaker(params).make(field);
    return identity[key];
  };
  add_step(role, route, request_for(route, {}, values, role.carrier));
  for (const auto* key : {"email", "username", "name"}) {
    if (!identity.contains(key) || !identity[key].is_text()) continue;
    role.facts.try_emplace(key, Fact{0, expression_of(identity[key].as_text())});
  }
  return identity;
}

std::optional<Value> login_value(const Field& field, const Identity& identity, bool by_password) {
  const auto key = identity_key(field);
  if (key == "grant_type") return by_password ? "password" : "client_credentials";
  if (is_among(key, "client_id client_secret")) return template_of("env." + env_name(key));
  if (!is_scalar(*field.schema)) return std::nullopt;
  if (key == "username") return first_of(identity, {"username", "email", "name"});
  if (key == "name") return first_of(identity, {"name", "username"});
  return first_of(identity, {key.c_str()});
}

void add_login(Role& role, const Route& route, const Identity& identity) {
  const bool by_password = takes_password(route);
  Params params(nullptr, "unique.actor");
  ValueMaker values(params);
  values.known = [&](const Field& field) { return login_value(field, identity, by_password); };
  values.wants = [&](const Field& field) {
    const auto key = identity_key(field);
    return key == "password" || (field.among_optional && is_among(key, "email username"));
  };
  auto request = request_for(route, {}, values, role.carrier);
  const auto is_basic = [](const auto& need) { return mentions(need.scheme_id, "basic"); };
  if (!by_password && std::ranges::any_of(route.operation->security, is_basic)) {
    request.headers.emplace_back("Authorization", basic_header(identity));
  }
  add_step(role, route, std::move(request));
}

void carry(Role& role, const std::string& credential) {
  const auto& carrier = role.carrier;
  if (carrier.kind == CarrierKind::query) {
    role.query.emplace_back(carrier.name, credential);
  } else if (carrier.kind == CarrierKind::cookie) {
    role.draft.headers.emplace_back("Cookie", carrier.name + "=" + credential);
  } else {
    role.draft.headers.emplace_back(carrier.name, carrier.prefix + credential);
  }
}

bool sets_header(const Route& route, Vocabulary names) {
  const auto* success = route.operation->success();
  const auto is_named = [&](const auto& header) { return is_among(snake_case(header), names); };
  return success != nullptr && std::ranges::any_of(success->headers, is_named);
}

// Where the reply of the role's last request has the credential. A guess if it has no schema.
std::optional<std::string> token_expression(const Role& role) {
  const auto& route = *role.routes.back();
  if (const auto token = token_in(route)) return token->expression;
  if (sets_header(route, "authorization")) return "last(response.headers.authorization.split(' '))";
  const bool is_declared = role.carrier.kind != CarrierKind::none;
  if (const auto key = find_in_reply(route, "key secret session session_id"); key && is_declared) {
    return key->expression;
  }
  const auto* body = body_of(route).schema;
  if (body != nullptr) {
    return is_declared && is_scalar(*body) ? std::optional("response.body") : std::nullopt;
  }
  if (!is_declared && (only_redirects(route) || sets_header(route, "set_cookie"))) return {};
  if (!role.carrier.token_url.empty()) return "response.body.access_token";
  return mentions(role.carrier.name, "key") ? "response.body.api_key" : "response.body.token";
}

// Returns false if the app asks for a credential that set-up does not get.
bool carry_what_was_given(Role& role, const Identity& identity) {
  if (role.carrier.kind == CarrierKind::cookie) return true;
  if (role.carrier.kind == CarrierKind::basic) {
    role.draft.headers.emplace_back("Authorization", basic_header(identity));
    return identity.contains("password");
  }
  const auto* field = "token";
  auto token = token_expression(role);
  if (role.carrier.names_the_user()) {
    const auto fact = role.facts.find(mentions(role.carrier.name, "username") ? "username" : "id");
    token = fact == role.facts.end() ? "response.body.id" : fact->second.expression;
    field = "credential";
  }
  if (!token) return role.carrier.kind == CarrierKind::none;
  if (role.carrier.kind == CarrierKind::none) {
    role.carrier =
        mentions(*token, "key") ? Carrier{CarrierKind::header, "", "X-API-Key"} : carrier_of({});
  }
  role.draft.setup.back().capture.emplace_back(field, *token);
  carry(role, template_of(fmt::format("actor.{}", field)));
  return true;
}

}  // namespace

bool sign_up(Role& role, const Route& route, const Route* login, const RoleChoice& choice) {
  const auto identity = add_sign_up(role, route, choice);
  const bool is_in = role.carrier.kind == CarrierKind::basic || role.carrier.names_the_user() ||
                     (role.carrier.kind != CarrierKind::cookie && token_in(route));
  if (login != nullptr && !is_in) add_login(role, *login, identity);
  if (record_of(route, role.draft.name).schema == nullptr) {
    role.facts.try_emplace("id", Fact{0, record_of(route, role.draft.name).expression + ".id"});
  }
  return carry_what_was_given(role, identity);
}

void log_in(Role& role, const Route& login) {
  const auto identity = identity_from_env(role);
  role.draft.shared = true;
  add_login(role, login, identity);
  // A login that gives no token can only have set a cookie.
  carry_what_was_given(role, identity);
}

void present_credential(Role& role) {
  const auto& carrier = role.carrier;
  if (carrier.names_the_user() && !role.is_privileged) {
    role.draft.count = 2;
    carry(role, template_of("unique.actor"));
    return;
  }
  role.draft.shared = true;
  if (carrier.kind == CarrierKind::basic) {
    role.draft.headers.emplace_back("Authorization", basic_header(identity_from_env(role)));
    return;
  }
  const auto prefix = role.is_privileged ? env_name(role.draft.name) + "_" : "";
  carry(role, template_of(fmt::format("env.{}{}", prefix, carrier.is_key() ? "API_KEY" : "TOKEN")));
}

bool can_follow(const Route& sign_up, const Route& login) {
  const auto inputs = login.inputs();
  const bool needs_password = std::ranges::any_of(
      inputs, [](const auto& input) { return input.required && is_password(input.name); });
  return !needs_password || takes_password(sign_up);
}

std::string env_name(std::string_view words) {
  auto name = snake_case(words);
  std::ranges::transform(name, name.begin(), [](unsigned char each) { return std::toupper(each); });
  return name.empty() || std::isdigit(name.front()) != 0 ? "KEY_" + name : name;
}

}  // namespace rook::mapper
