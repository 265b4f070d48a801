#pragma once

#include <string>
#include <string_view>

#include "backends/backend.h"
#include "rook/value/value.h"

// Services and CLIs have no common error codes, so their words have to tell.
namespace rook::agent {

bool mentions(std::string_view message, std::initializer_list<std::string_view> phrases);
bool says_prompt_too_long(std::string_view message);
bool says_out_of_credit(std::string_view message);
Trouble trouble_in(std::string_view message);

// The words in an error object, in any of the usual shapes. Empty if there are none.
std::string error_message(const Value& body);

}  // namespace rook::agent
