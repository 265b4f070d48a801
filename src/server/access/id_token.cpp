#include "access/id_token.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>

#include <algorithm>

#include "rook/support/text.h"
#include "rook/support/tokens.h"
#include "rook/value/json.h"
#include "wire/time.h"

namespace rook::server {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Refusal refused(const std::string& why) {
  return {401, "the provider's ID token is refused: " + why};
}

const unsigned char* bytes_of(const std::string& text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string decode(const std::string& part) {
  auto bytes = from_base64url(part);
  if (!bytes) throw refused("it is malformed");
  return std::move(*bytes);
}

Fields decode_object(const std::string& part) {
  const auto value = try_parse_json(decode(part));
  if (!value || !value->is_map()) throw refused("it is malformed");
  return Fields(*value);
}

Owned<BIGNUM> big_number(const std::string& encoded) {
  const std::string bytes = decode(encoded);
  return {BN_bin2bn(bytes_of(bytes), static_cast<int>(bytes.size()), nullptr), BN_free};
}

Owned<EVP_PKEY> rsa_key(const Fields& web_key) {
  const auto modulus = big_number(web_key.text("n"));
  const auto exponent = big_number(web_key.text("e"));
  const Owned<OSSL_PARAM_BLD> builder(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  const Owned<OSSL_PARAM> parameters(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const Owned<EVP_PKEY_CTX> context(EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr),
                                    EVP_PKEY_CTX_free);
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) == 1) {
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get());
  }
  return {key, EVP_PKEY_free};
}

bool is_signed_by(const Fields& web_key, const std::string& text, const std::string& signature) {
  constexpr int fewest_bits = 2048;
  const auto key = rsa_key(web_key);
  const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return key && EVP_PKEY_get_bits(key.get()) >= fewest_bits &&
         EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1 &&
         EVP_DigestVerify(context.get(), bytes_of(signature), signature.size(), bytes_of(text),
                          text.size()) == 1;
}

Fields signed_claims(const std::string& token, const KeyFinder& find_key) {
  if (std::ranges::count(token, '.') != 2) throw refused("it is malformed");
  const auto first_dot = token.find('.');
  const auto last_dot = token.rfind('.');
  const Fields header = decode_object(token.substr(0, first_dot));
  if (header.optional_text("alg") != "RS256") throw refused("its signature is not RS256");
  const auto key = find_key(header.optional_text("kid"));
  if (!key) throw refused("its signature is by an unknown key");
  if (!is_signed_by(*key, token.substr(0, last_dot), decode(token.substr(last_dot + 1)))) {
    throw refused("its signature is wrong");
  }
  return decode_object(token.substr(first_dot + 1, last_dot - first_dot - 1));
}

bool is_from(const Fields& claims, const std::string& issuer) {
  const auto named = claims.optional_text("iss");
  // Google also writes its own name without the scheme.
  return named == issuer ||
         (issuer == "https://accounts.google.com" && named == "accounts.google.com");
}

bool is_for(const Fields& claims, const std::string& client) {
  const Value* audience = claims.find("aud");
  if (audience == nullptr || !audience->is_list()) return claims.optional_text("aud") == client;
  const auto audiences = claims.texts("aud");
  return std::ranges::count(audiences, client) > 0 &&
         (audiences.size() == 1 || claims.optional_text("azp") == client);
}

bool has_verified_email(const Fields& claims) {
  const Value* verified = claims.find("email_verified");
  return claims.find("email") != nullptr && verified != nullptr &&
         (*verified == true || *verified == "true");
}

}  // namespace

Identity verify_id_token(const std::string& token, const ExpectedClaims& expected,
                         const KeyFinder& find_key) {
  constexpr int clock_skew_seconds = 300;
  const Fields claims = signed_claims(token, find_key);
  const std::int64_t now = now_ms() / 1000;
  if (!is_from(claims, expected.issuer)) throw refused("its issuer is wrong");
  if (!is_for(claims, expected.audience)) throw refused("its audience is wrong");
  if (claims.integer("exp").value_or(0) <= now) throw refused("it has expired");
  if (claims.integer("nbf") > now + clock_skew_seconds) throw refused("it is not valid yet");
  if (claims.optional_text("nonce") != expected.nonce) throw refused("its nonce is wrong");
  if (claims.optional_text("sub").value_or("").empty()) throw refused("it names nobody");
  if (!has_verified_email(claims)) throw refused("its email address is not verified");
  return {claims.text("sub"), lower_ascii(claims.text("email"))};
}

}  // namespace rook::server
