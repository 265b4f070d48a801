// The date and time functions of rook's expressions.

import { ExpressionError } from "./errors.mjs";
import { floor, number } from "./functions.mjs";
import { asText, exact, plus, times, whole } from "./values.mjs";

const SECONDS_PER_HOUR = 3600;
const SECONDS_PER_DAY = 24 * SECONDS_PER_HOUR;
// The years 1 to 9999, as Unix times.
const EARLIEST_TIME = -62_135_596_800;
const LATEST_TIME = 253_402_300_799;
const ISO_TIME = new RegExp(
  String.raw`^(\d{4}-\d\d-\d\d)(?:[Tt ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d{1,30}))?)?` +
    String.raw`(?: ?(?:[Zz]|([+-](?:[01]\d|2[0-3]))(?::?([0-5]\d))?))?)?$`,
);

/** The one in UTC before the steps began, so that a run sees one date throughout. */
export const midnight = {
  unixTime: 0,
  mark() {
    this.unixTime = Math.floor(Date.now() / 1000 / SECONDS_PER_DAY) * SECONDS_PER_DAY;
  },
};
midnight.mark();

/** @param {any} count @param {number} unitS */
function momentAfter(count, unitS) {
  const unixTime = floor(plus(midnight.unixTime, times(count, unitS)));
  return new Date(whole(unixTime, EARLIEST_TIME, LATEST_TIME) * 1000).toISOString();
}

/** @param {any} days */
export function date(days) {
  return exact(momentAfter(days, SECONDS_PER_DAY).split("T")[0]);
}

/** @param {any} hours */
export function dateTime(hours) {
  return exact(momentAfter(hours, SECONDS_PER_HOUR).replace(".000", ""));
}

/** @param {any} subject */
export function seconds(subject) {
  const [
    ,
    day,
    clock = "00:00",
    second = "00",
    fraction = "0",
    zoneHours = "+00",
    zoneMinutes = "00",
  ] = ISO_TIME.exec(asText(subject)) ?? [];
  const local = `${day}T${clock}:${second}`;
  // A Date would take February 30 for a day in March.
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) {
    throw new ExpressionError(`${asText(subject)} is no ISO 8601 date or time`);
  }
  return plus(Date.parse(`${local}${zoneHours}:${zoneMinutes}`) / 1000, number(`0.${fraction}`));
}
