#pragma once

#include <map>
#include <string>
#include <vector>

#include "rook/http/transport.h"
#include "rook/openapi/description.h"
#include "rook/value/value.h"

namespace rook::mapper {

// The shapes of the replies that a description leaves open, as the app really gives them. No value
// is kept, so no secret is.
class Overheard {
 public:
  // The description gets schemas from this, so it must not be used any longer than this is.
  explicit Overheard(openapi::Description& description);

  void hear(const http::Request& request, const http::Response& response);
  // Writes what was heard into the description, and gives the operations that it is about.
  std::vector<openapi::Operation*> write_down();

 private:
  struct Gap {
    openapi::Operation* operation = nullptr;
    std::vector<std::string> segments;  // Empty where a slot is.
    openapi::Schema* shape = nullptr;
    int status = 0;
  };

  Gap* gap_for(const http::Request& request);
  void absorb(openapi::Schema& shape, const Value& value, int depth);
  openapi::Schema& part(const openapi::Schema*& place);

  std::string base_path_;
  // By method and number of segments. An operation that is described has a null shape.
  std::map<std::pair<std::string, std::size_t>, std::vector<Gap>> gaps_;
  std::deque<openapi::Schema> schemas_;
  std::map<const openapi::Schema*, openapi::Schema*> writable_;
};

}  // namespace rook::mapper
