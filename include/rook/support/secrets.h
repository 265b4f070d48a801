#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace rook {

// Remembers secrets so that they can be taken out of text: as they are, escaped for JSON, a URL or
// HTML, in base64, or cut short. Safe to share between threads.
class Secrets {
 public:
  static constexpr std::size_t min_length = 6;
  static constexpr std::string_view mask = "[secret]";

  Secrets();
  ~Secrets();

  // Ignores text shorter than min_length, which would match by accident.
  void add(std::string_view secret);
  void add_all(const Secrets& other);
  std::string redact(std::string_view text) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rook
