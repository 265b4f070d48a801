// Starts and stops the app.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Inconclusive, Unreachable } from "./errors.mjs";
import { ENV_PREFIX, callWith, merged, readEnv, uniqueToken } from "./scope.mjs";
import { textOf } from "./values.mjs";
import { connect, exchange } from "./wire.mjs";
/** @import { Formula } from "./scope.mjs" */

const REPO_ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PORT_NAMES = ["PORT", "PORT2", "PORT3", "PORT4"];
const STOP_GRACE_MS = 3000;
const POLL_MS = 20;
const LOG_LINES = 30;
// Runs "$1", and kills its whole process group if the test goes away without cleaning up.
const WATCHED = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -KILL 0) & exec sh -c "$1" 3<&-';

/** How to run the app. A command, a path or a value in `env` is text or a function of `env`. */
export class App {
  /** @type {string | Formula} */ start = "";
  /** @type {string | Formula} */ setup = "";
  /** @type {string | Formula} */ stop = "";
  /** @type {Record<string, string | Formula>} */ env = {};
  /** @type {Formula | null} */ reset = null;
  /** @type {string | Formula} */ ready = "/";
  /** @type {string | Formula} */ basePath = "";
  startTimeoutS = 60;
  timeoutMs = 10000;
  resetByRestart = false;
  needsRestart = false; // The steps kill the app, so the test must start its own.

  /** @param {Partial<App>} settings */
  constructor(settings) {
    Object.assign(this, settings);
  }

  prefix() {
    return fillIn(this.basePath).replace(/\/+$/, "");
  }

  readyPath() {
    return this.prefix() + (fillIn(this.ready) || "/");
  }
}

export async function freePorts() {
  const listeners = PORT_NAMES.map(() => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const ports = listeners.map((each) => /** @type {net.AddressInfo} */ (each.address()).port);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return ports;
}

/** @param {string | Formula} setting */
function fillIn(setting) {
  if (typeof setting === "string") return setting;
  return textOf(callWith(merged({ env: readEnv() }), setting));
}

/** A shell command in a process group of its own. */
class Job {
  /** @param {string} command @param {NodeJS.ProcessEnv} env @param {string} logFile */
  constructor(command, env, logFile) {
    const log = fs.openSync(logFile, "a");
    this.child = spawn("sh", ["-c", WATCHED, "sh", command], {
      cwd: REPO_ROOT,
      env,
      detached: true,
      stdio: ["pipe", log, log],
    });
    fs.closeSync(log);
    // Node closes the pipe when the shell ends, but what that started may have to live on.
    this.lifeline = this.child.stdin;
    this.child.stdin = null;
    this.ended = once(this.child, "exit");
  }

  get failure() {
    return this.child.exitCode || this.child.signalCode;
  }

  /** @param {NodeJS.Signals} name */
  signal(name) {
    try {
      if (this.child.pid) process.kill(-this.child.pid, name);
    } catch {
      // The whole group has already ended.
    }
  }

  async kill() {
    this.signal("SIGKILL");
    this.lifeline?.destroy();
    await this.ended;
  }
}

/** An instance of the app that belongs to this test. */
export class Server {
  /** @type {Job | null} */ job = null;

  /** @param {App} app @param {number[]} ports */
  constructor(app, ports) {
    if (!app.start) {
      throw new Inconclusive("the model has no app.start: set ROOK_BASE_URL to the running app");
    }
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith(ENV_PREFIX));
    const extra = Object.entries(app.env).map(([name, value]) => [name, fillIn(value)]);
    this.app = app;
    this.endpoint = { host: "127.0.0.1", port: ports[0], prefix: "" };
    this.folder = fs.mkdtempSync(`${os.tmpdir()}/rook-test-`);
    this.logFile = `${this.folder}/log`;
    this.dataDir = `${this.folder}/data`;
    fs.mkdirSync(this.dataDir);
    this.environment = {
      ...Object.fromEntries(inherited),
      // Left set, it would tell a Node app that it is one of the runner's test files.
      NODE_TEST_CONTEXT: undefined,
      ...Object.fromEntries(extra),
      ...Object.fromEntries(PORT_NAMES.map((name, index) => [name, String(ports[index])])),
      ROOK_INSTANCE: `rook${uniqueToken()}`,
      ROOK_DATA_DIR: this.dataDir,
    };
  }

  /** Installs the app only if it does not start as it is. */
  async start() {
    let problem = await this.launch();
    if (problem && this.app.setup) {
      await this.kill();
      if (await this.runToEnd(this.app.setup)) {
        throw this.failure(`${problem}, and \`${fillIn(this.app.setup)}\` failed`);
      }
      problem = await this.launch();
    }
    if (problem) throw this.failure(problem);
  }

  /** @param {{keepData: boolean}} options */
  async restart({ keepData }) {
    await this.kill();
    if (!keepData) {
      if (this.app.stop) await this.runToEnd(this.app.stop);
      fs.rmSync(this.dataDir, { recursive: true, force: true });
      fs.mkdirSync(this.dataDir);
    }
    const problem = await this.launch();
    if (problem) throw this.failure(`after a restart, ${problem}`);
  }

  async close() {
    try {
      this.job?.signal("SIGTERM");
      await Promise.race([this.job?.ended, sleep(STOP_GRACE_MS, null, { ref: false })]);
      await this.kill();
      if (this.app.stop) await this.runToEnd(this.app.stop);
    } finally {
      fs.rmSync(this.folder, { recursive: true, force: true });
    }
  }

  /** Gives the command's failure, if it had one. @param {string | Formula} command */
  async runToEnd(command) {
    const job = new Job(fillIn(command), this.environment, this.logFile);
    await job.ended;
    await job.kill();
    return job.failure;
  }

  /** Gives what went wrong, if anything did. */
  async launch() {
    const { start, startTimeoutS } = this.app;
    this.job = new Job(fillIn(start), this.environment, this.logFile);
    const deadline = performance.now() + startTimeoutS * 1000;
    for (;;) {
      const trouble = await this.whyNotReady();
      if (!trouble) return "";
      // A command that ends with 0 may have left the app running in the background.
      if (this.job.failure) return `\`${fillIn(start)}\` ended with status ${this.job.failure}`;
      if (performance.now() > deadline) {
        return `the app did not get ready in ${startTimeoutS} s: ${trouble}`;
      }
      await sleep(POLL_MS);
    }
  }

  async whyNotReady() {
    const target = this.app.readyPath();
    const probe = { method: "GET", target, headers: new Map(), body: "" };
    try {
      const [reply] = await exchange(this.endpoint, [probe], this.app.timeoutMs);
      if (!reply.failure && reply.status < 500) return "";
      return `GET ${target} ${reply.failure || `got ${reply.status}`}`;
    } catch (error) {
      if (error instanceof Unreachable) return error.message;
      throw error;
    }
  }

  async kill() {
    if (!this.job) return;
    await this.job.kill();
    this.job = null;
    // The shell's children may hold the port a moment longer than the shell lives.
    const deadline = performance.now() + STOP_GRACE_MS;
    while (performance.now() < deadline) {
      const socket = await connect(this.endpoint).catch(() => null);
      if (!socket) return;
      socket.destroy();
      await sleep(POLL_MS);
    }
  }

  /** @param {string} problem */
  failure(problem) {
    const lines = fs.readFileSync(this.logFile, "utf8").trimEnd().split("\n").slice(-LOG_LINES);
    return new Inconclusive([`${problem}. Its log ends:`, ...lines].join("\n"));
  }
}
