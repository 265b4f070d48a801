#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <optional>

#include "compiled_regex.h"
#include "functions/function.h"

namespace rook::expr {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t seconds_per_hour = 3600;
constexpr std::int64_t seconds_per_day = 24 * seconds_per_hour;
// The years 1 to 9999, as Unix times.
constexpr std::int64_t earliest_time = -62'135'596'800;
constexpr std::int64_t latest_time = 253'402'300'799;

// The moment that many units after midnight, rounded down to a second.
std::optional<chrono::sys_seconds> moment_argument(Call& call, std::int64_t seconds_per_unit) {
  const Number time = (call.number(0) * seconds_per_unit + call.midnight()).floor();
  if (time < earliest_time || time > latest_time) {
    call.needs(0, "a time in the years 1 to 9999");
    return std::nullopt;
  }
  return chrono::sys_seconds(chrono::seconds(time.to_int().value()));
}

std::string format_date(chrono::sys_seconds moment) {
  const chrono::year_month_day day(chrono::floor<chrono::days>(moment));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
}

const Value* date(Call& call) {
  const auto moment = moment_argument(call, seconds_per_day);
  return moment ? call.give(format_date(*moment)) : nullptr;
}

const Value* datetime(Call& call) {
  const auto moment = moment_argument(call, seconds_per_hour);
  if (!moment) return nullptr;
  const chrono::hh_mm_ss clock(*moment - chrono::floor<chrono::days>(*moment));
  return call.give(fmt::format("{}T{:02}:{:02}:{:02}Z", format_date(*moment), clock.hours().count(),
                               clock.minutes().count(), clock.seconds().count()));
}

// The groups of the pattern below.
enum Group : std::uint8_t {
  year = 1,
  month,
  day,
  hour,
  minute,
  second,
  fraction,
  zone_sign,
  zone_hour,
  zone_minute,
};

std::optional<Number> parse_iso_time(std::string_view text) {
  static const Regex pattern(
      R"(^(\d{4})-(\d\d)-(\d\d))"
      R"((?:[Tt ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,30}))?)?)"
      R"((?: ?(?:[Zz]|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?))?)?$)");
  const auto groups = pattern.search(text, zone_minute);
  if (groups.empty()) return std::nullopt;
  const auto read = [&](Group group) {
    const auto digits = groups[group].value_or("0");
    int number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
  };

  const auto date = chrono::year(read(year)) / read(month) / read(day);
  if (!date.ok()) return std::nullopt;
  const auto zone = chrono::hours(read(zone_hour)) + chrono::minutes(read(zone_minute));
  const chrono::sys_seconds moment = chrono::sys_days(date) + chrono::hours(read(hour)) +
                                     chrono::minutes(read(minute)) + chrono::seconds(read(second)) +
                                     (groups[zone_sign] == "-" ? zone : -zone);
  const auto part_of_second = Number::parse(fmt::format(".{}", groups[fraction].value_or("0")));
  return moment.time_since_epoch().count() + part_of_second.value();
}

const Value* seconds(Call& call) {
  if (const auto time = parse_iso_time(call.text(0))) return call.give(*time);
  return call.needs(0, "a real ISO 8601 date or time",
                    "for example: '2026-01-31' or '2026-01-31T12:00:00Z'");
}

}  // namespace

std::vector<Function> time_functions() {
  return {
      {"date", "date(days)", date, {Parameter::number}},
      {"datetime", "datetime(hours)", datetime, {Parameter::number}},
      {"seconds", "seconds(text)", seconds, {Parameter::text}},
  };
}

}  // namespace rook::expr
