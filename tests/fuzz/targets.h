#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace rook::fuzz {

// Each takes any bytes. Refusing them is fine; whatever it throws is a bug in rook.
void try_expression(std::string_view input);
void try_template(std::string_view input);
void try_model(std::string_view input);
void try_counterexample(std::string_view input);
void try_description(std::string_view input);
void try_reply(std::string_view input);

struct Target {
  std::string_view name;  // Also that of its folder in inputs/.
  void (*run)(std::string_view input);
};

inline constexpr auto targets = std::to_array<Target>({
    {"expression", try_expression},
    {"template", try_template},
    {"model", try_model},
    {"counterexample", try_counterexample},
    {"description", try_description},
    {"reply", try_reply},
});

inline void require(bool holds, std::string_view property) {
  if (!holds) throw std::logic_error("it is not true that " + std::string(property));
}

}  // namespace rook::fuzz
