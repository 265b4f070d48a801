const numbers = new Intl.NumberFormat("en");
const roundNumbers = new Intl.NumberFormat("en", { notation: "compact" });
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const relativeTimes = new Intl.RelativeTimeFormat("en");

/** @param {number} number */
export const withThousands = (number) => numbers.format(Math.round(number));

/** @param {number} number */
export const compact = (number) => roundNumbers.format(number);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${withThousands(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 10) return `${Number(seconds.toFixed(seconds < 1 ? 2 : 1))} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  const minutes = Math.floor(whole / 60);
  if (minutes < 60) return whole % 60 ? `${minutes} min ${whole % 60} s` : `${minutes} min`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {string} time In ISO 8601. */
export const dateAndTime = (time) => dates.format(new Date(time));

/** @param {string} time In ISO 8601. */
export function timeAgo(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return relativeTimes.format(-minutes, "minute");
  if (minutes < 24 * 60) return relativeTimes.format(-Math.floor(minutes / 60), "hour");
  return dateAndTime(time);
}

/**
 * The engine's messages start in lower case, to follow "error: ".
 * @param {string} text
 */
export function sentence(text) {
  const startsWithWord = /^[a-z]+[ ,]/.test(text) && !text.startsWith("rook ");
  const capitalised = startsWithWord ? text[0].toUpperCase() + text.slice(1) : text;
  return /^[^\n]*[\w)']$/.test(text) ? `${capitalised}.` : capitalised;
}
