/** @typedef {import("node:http").IncomingMessage} Request */

const MAX_FORM_LENGTH = 10_000;

/** An answer of 4xx, with a message for the visitor. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {Request} request */
export async function readForm(request) {
  let text = "";
  for await (const chunk of request.setEncoding("utf8")) {
    text += chunk;
    if (text.length > MAX_FORM_LENGTH) throw new Refusal(413, "The form is too long.");
  }
  return new URLSearchParams(text);
}

/** @param {Request} request */
export function sessionCookie(request) {
  return /(?:^|; )session=([\w-]+)/.exec(request.headers.cookie ?? "")?.[1] ?? "";
}

/**
 * @param {URLSearchParams} form
 * @param {string} name
 */
export function textField(form, name) {
  const text = form.get(name)?.trim();
  if (!text) throw new Refusal(422, `Please fill in ${name}.`);
  return text;
}

/**
 * @param {URLSearchParams} form
 * @param {string} name
 * @param {number} min
 * @param {number} max
 */
export function numberField(form, name, min, max) {
  const number = Number(textField(form, name));
  if (!Number.isInteger(number) || number < min || number > max) {
    throw new Refusal(422, `Give ${name} as a whole number from ${min} to ${max}.`);
  }
  return number;
}
