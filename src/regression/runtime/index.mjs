// Plumbing for the regression tests in this folder. Written by rook; needs only Node 18.
//
// It starts the app, sends a test's steps, reads the app's state after each, and gives rules JSON
// values with exact numbers. ROOK_BASE_URL names an app that is already running, and `env.NAME` in
// a test is the variable ROOK_ENV_NAME.

export * from "./errors.mjs";
export * from "./decimals.mjs";
export * from "./data.mjs";
export * from "./values.mjs";
export * from "./logic.mjs";
export * from "./patterns.mjs";
export * from "./functions.mjs";
export * from "./times.mjs";
export * from "./reply.mjs";
export * from "./cookies.mjs";
export * from "./wire.mjs";
export * from "./scope.mjs";
export * from "./server.mjs";
export * from "./request.mjs";
export * from "./client.mjs";
export * from "./world.mjs";
export * from "./run.mjs";
export * from "./checks.mjs";
export * from "./changes.mjs";
export * from "./serial.mjs";
export * from "./replay.mjs";
