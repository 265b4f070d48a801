// Exact numbers, to and from decimal text.

const DECIMAL = /^[+-]?(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;
const MAX_DIGITS = 1000;
const PLACES_OF_ENDLESS_DECIMAL = 30;

/** @param {bigint} value */
function magnitudeOf(value) {
  return value < 0n ? -value : value;
}

/** Always in lowest terms, with a positive denominator. */
export class Fraction {
  /** @param {bigint} top @param {bigint} bottom */
  constructor(top, bottom = 1n) {
    let [divisor, rest] = [magnitudeOf(top), magnitudeOf(bottom)];
    while (rest !== 0n) [divisor, rest] = [rest, divisor % rest];
    if (bottom < 0n) divisor = -divisor;
    this.top = top / divisor;
    this.bottom = bottom / divisor;
  }

  /** @param {number} exponent */
  static powerOfTen(exponent) {
    const power = 10n ** BigInt(Math.abs(exponent));
    return exponent < 0 ? new Fraction(1n, power) : new Fraction(power);
  }

  /** @param {string} written */
  static parse(written) {
    const [, whole = "", fraction = "", exponent = "0"] = DECIMAL.exec(written) ?? [];
    const digits = whole + fraction;
    if (!digits || Math.max(digits.length, Math.abs(Number(exponent))) > MAX_DIGITS) return null;
    const scaled = new Fraction(written.startsWith("-") ? -BigInt(digits) : BigInt(digits));
    return scaled.times(Fraction.powerOfTen(Number(exponent) - fraction.length));
  }

  negated() {
    return new Fraction(-this.top, this.bottom);
  }

  /** @param {Fraction} other */
  plus(other) {
    const top = this.top * other.bottom + other.top * this.bottom;
    return new Fraction(top, this.bottom * other.bottom);
  }

  /** @param {Fraction} other */
  times(other) {
    return new Fraction(this.top * other.top, this.bottom * other.bottom);
  }

  /** Below, at or above zero. @param {Fraction} other */
  compare(other) {
    return Math.sign(Number(this.plus(other.negated()).top));
  }

  truncate() {
    return this.top / this.bottom;
  }

  floor() {
    return this.truncate() - (this.top < 0n && this.bottom !== 1n ? 1n : 0n);
  }

  /** Times ten to the power of `places`, rounded half away from zero. @param {number} places */
  scaled(places) {
    const { top, bottom } = this.times(Fraction.powerOfTen(places));
    return (2n * top + (top < 0n ? -bottom : bottom)) / (2n * bottom);
  }

  /** @param {number} places */
  toFixed(places) {
    const scaled = this.scaled(places);
    const digits = String(magnitudeOf(scaled)).padStart(places + 1, "0");
    const written = places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
    return scaled < 0n ? `-${written}` : written;
  }

  /** Plain decimal with no trailing zeros. */
  toString() {
    // A decimal that ends has no more places than its denominator has bits.
    const places = this.bottom.toString(2).length;
    const ends = 10n ** BigInt(places) % this.bottom === 0n;
    return this.toFixed(ends ? places : PLACES_OF_ENDLESS_DECIMAL).replace(/\.?0*$/, "");
  }
}
