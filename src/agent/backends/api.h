#pragma once

#include <string>

#include "backends/backend.h"
#include "rook/http/service.h"

namespace rook::agent {

// What a service is called, and what it uses where the user says nothing.
struct Service {
  std::string variable_prefix;  // Of _BASE_URL, _API_KEY and _MODEL.
  std::string base_url;
  std::string model;
};

// A model behind an HTTP API.
class Api : public Backend {
 public:
  Reply send(const Prompt& prompt, const Announce& announce) final;
  std::string api_key() const final { return key_; }
  std::string destination() const final { return http::describe_service(base_url_); }

 protected:
  Api(const Service& service, const Setup& setup);

  const std::string& model() const { return model_; }
  std::size_t answer_tokens() const { return answer_tokens_; }
  bool is_makers_own() const { return is_makers_own_; }

 private:
  // The path after `base`, which is the base URL without its query and last slash.
  virtual std::string path(const std::string& base) const = 0;
  virtual http::Headers headers() const = 0;
  virtual Value body(const Prompt& prompt) const = 0;
  virtual Reply read(const Value& body) const = 0;
  // Gives up a feature that this rejection names. Returns false if there is none.
  virtual bool reword(const std::string& rejection) = 0;

  Reply read_refusal(const http::Response& response);

  std::string base_url_;
  bool is_makers_own_;
  std::string key_variable_;
  std::string key_;
  std::string model_;
  std::size_t answer_tokens_;
  std::chrono::seconds timeout_;
};

}  // namespace rook::agent
