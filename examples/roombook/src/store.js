import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * @typedef {{ id: string, name: string, manager: boolean }} Session
 * @typedef {{ id: string, name: string, seats: number }} Room
 * @typedef {object} Booking
 * @property {string} id
 * @property {string} roomId
 * @property {string} bookedBy
 * @property {number} from The first hour.
 * @property {number} until The hour at which the room is free again.
 * @property {number} people
 * @property {"confirmed" | "cancelled"} status
 */

/**
 * Records by id, kept in a file with one line of JSON for each save. The last line for an id wins.
 * @template {{ id: string }} Row
 */
class Table {
  /** @type {Map<string, Row>} */
  #rows = new Map();
  #file;

  /** @param {string} file */
  constructor(file) {
    this.#file = file;
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
    for (const line of lines.filter(Boolean)) {
      const row = JSON.parse(line);
      this.#rows.set(row.id, row);
    }
  }

  nextId() {
    return String(this.#rows.size + 1);
  }

  /** @param {string} id */
  get(id) {
    return this.#rows.get(id);
  }

  all() {
    return [...this.#rows.values()];
  }

  /** @param {Row} row */
  save(row) {
    appendFileSync(this.#file, `${JSON.stringify(row)}\n`);
    this.#rows.set(row.id, row);
    return row;
  }
}

export class Store {
  /** @param {string} folder */
  constructor(folder) {
    /** @type {Table<Session>} */
    this.sessions = new Table(join(folder, "sessions.jsonl"));
    /** @type {Table<Room>} */
    this.rooms = new Table(join(folder, "rooms.jsonl"));
    /** @type {Table<Booking>} */
    this.bookings = new Table(join(folder, "bookings.jsonl"));
  }
}
