#include "description/times.h"

#include <fmt/format.h>

#include <cstdint>

#include "description/pattern.h"

namespace rook::mapper {
namespace {

using openapi::Schema;

enum class Form : std::uint8_t { none, date, moment, clock };

constexpr Vocabulary start_words = "start begin from since checkin arrival departure pickup open";
constexpr Vocabulary end_words = "end to until till checkout finish return dropoff close";
constexpr Vocabulary deadline_words = "expire expiry expiration due deadline";

Form form_shown_by(const Schema& schema) {
  if (schema.example && schema.example->is_text()) {
    const auto& example = schema.example->as_text();
    if (pattern_matches(R"(^\d{4}-\d\d-\d\d$)", example) == true) return Form::date;
    if (pattern_matches(R"(^\d{4}-\d\d-\d\dT)", example) == true) return Form::moment;
    if (pattern_matches(R"(^\d\d:\d\d$)", example) == true) return Form::clock;
  }
  if (schema.pattern.empty() || pattern_matches(schema.pattern, "1-1") != false) return Form::none;
  if (pattern_matches(schema.pattern, "2030-01-31") == true) return Form::date;
  return pattern_matches(schema.pattern, "10:00") == true ? Form::clock : Form::none;
}

Form form_of(const Words& name, const Schema& schema) {
  if (schema.format == "date") return Form::date;
  if (is_among(schema.format, "date-time datetime")) return Form::moment;
  if (schema.format == "time") return Form::clock;
  if (const auto shown = form_shown_by(schema); shown != Form::none) return shown;
  if (name.empty() || !schema.pattern.empty() || has_any(name, "zone format")) return Form::none;
  if (has_any(name, "date dob birthday birthdate checkin checkout") || name.back() == "on") {
    return Form::date;
  }
  return is_among(name.back(), "at time datetime timestamp start end deadline") ? Form::moment
                                                                                : Form::none;
}

// In days, or in hours from today's midnight: a moment is in tomorrow's working hours.
std::string offset_for(const std::string& name, Form form, Params& params) {
  const auto stems = stems_of(name);
  const std::int64_t day = form == Form::date ? 1 : 24;
  const bool ends = has_any(stems, end_words);
  if (ends && params.period_start) {
    const auto length = params.add(integer_param(name + "_after", 1, 4, {0, -1}));
    return fmt::format("{} + {}", *std::exchange(params.period_start, std::nullopt), length);
  }
  if (form == Form::clock) {
    params.period_start = params.add(integer_param(name, ends ? 16 : 10, ends ? 18 : 15));
    return *params.period_start;
  }
  if (ends || has_any(stems, deadline_words)) {
    return params.add(integer_param(name, 15 * day, 30 * day, {-day}));
  }
  auto offset = params.add(form == Form::date ? integer_param(name, 1, 10, {0, -1})
                                              : integer_param(name, day + 9, day + 16, {-day}));
  if (has_any(stems, start_words)) params.period_start = offset;
  return offset;
}

}  // namespace

bool is_time(const std::string& name, const Schema& schema) {
  const bool is_text = schema.type == Schema::Type::string || schema.type == Schema::Type::unknown;
  return is_text && form_of(stems_of(name), schema) != Form::none;
}

Value time_value(const std::string& name, const Schema& schema, Params& params) {
  const auto form = form_of(stems_of(name), schema);
  if (mentions(name, "birth birthday birthdate dob born")) {
    return form == Form::date ? "1990-01-15" : "1990-01-15T12:00:00Z";
  }
  const auto offset = offset_for(name, form, params);
  if (form == Form::date) return template_of(fmt::format("date({})", offset));
  if (form == Form::moment) return template_of(fmt::format("datetime({})", offset));
  const int end = schema.format == "time" ? 19 : 16;
  return template_of(fmt::format("datetime({}).substring(11, {})", offset, end));
}

}  // namespace rook::mapper
