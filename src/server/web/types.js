// What the web app reads of the schemas in openapi.json. Only the type checker loads this file.

/** @typedef {{message: string, hint: string}} Problem */
/** @typedef {{sign_in: "link" | "oidc", user: {name: string} | null}} Session */
/** @typedef {{version: string, agent: string | null, sandbox: string, roots: string[]}} Server */
/** @typedef {{name: string, path: string, has_model: boolean}} Repo */
/** @typedef {"understand" | "rules" | "search" | "shrink" | "fix" | "ship"} StepName */
/** @typedef {{sequences: number, requests: number, seconds: number}} Effort */
/** @typedef {{seed: number, sequences: number, seconds: number, workers: number}} Budget */

/**
 * @typedef {object} Example
 * @property {string} name
 * @property {string} title
 * @property {string} description
 * @property {string} language
 * @property {string} needs
 */

/**
 * @typedef {"queued" | "running" | "waiting" | "finished" | "failed" | "cancelled"
 *   | "interrupted"} RunState
 */

/**
 * @typedef {object} Run
 * @property {string} id
 * @property {"run" | "replay"} kind
 * @property {RunState} state
 * @property {string} name
 * @property {string | null} example
 * @property {string | null} repo
 * @property {{run_id: string, cx_id: string} | null} replay_of
 * @property {string} created_at
 * @property {string | null} ended_at
 * @property {number | null} exit_code
 * @property {Problem | null} error
 * @property {{cx_id: string, has_test: boolean, has_patch: boolean}[]} counterexamples
 */

/**
 * @typedef {object} Rule
 * @property {string} id
 * @property {string} text
 * @property {"state" | "step" | "builtin"} kind
 * @property {string[]} scope
 * @property {string} when
 * @property {string} check
 * @property {"approved" | "proposed" | "rejected"} status
 * @property {string[]} evidence
 */

/**
 * @typedef {Rule & {basis: "builtin" | "cited" | "mined", objection: string, checks: number,
 *   broke: boolean, recommended: boolean, note: string}} HeardRule
 */

/**
 * @typedef {{id: number, kind: "rule", number: number, count: number, rule: HeardRule,
 *   objection_to_edit: string}} RuleQuestion
 * @typedef {{id: number, kind: "diagnosis" | "fix" | "untested_fix" | "pull_request",
 *   cx_id: string, text: string, suggests_yes: boolean}} Confirmation
 * @typedef {RuleQuestion | Confirmation} Question
 * @typedef {{text?: string, when?: string, check?: string}} RuleEdit
 * @typedef {{choice: string, rule?: RuleEdit}} Answer
 */

/**
 * @typedef {object} Call
 * @property {string} action
 * @property {string | null} actor
 * @property {Record<string, unknown>} [params]
 * @property {Record<string, string>} [refs]
 * @property {Record<string, string>} [captures]
 * @property {number | null} [status]
 * @property {boolean} [ok]
 */

/** @typedef {Call | {parallel: Call[]} | {fault: "restart" | "retry"}} Step */
/** @typedef {{step: number, request: string, status: number | null, reply?: string}} SentRequest */

/**
 * @typedef {object} Counterexample
 * @property {string} cx_id
 * @property {{id: string, text: string, when: string | null}} rule
 * @property {Step[]} steps
 * @property {number} violated_at_step
 * @property {unknown} observed
 * @property {string} expected
 * @property {string} reproduced
 * @property {boolean} flaky
 * @property {boolean} [minimal]
 * @property {string} [explanation]
 * @property {SentRequest[]} [requests]
 * @property {unknown[]} [states] After each step: its entities, by name.
 */

/**
 * @typedef {object} Finding
 * @property {Counterexample} counterexample
 * @property {boolean} is_saved
 * @property {number} steps_before
 * @property {Effort} found_after
 * @property {string | null} expected_because
 * @property {{file: string, output: string,
 *   state: "fails_as_it_should" | "passes" | "errors" | "not_run"} | null} test
 */

/**
 * @typedef {{file: string, first_line: number, last_line: number, remark: string,
 *   excerpt: string}} Citation
 * @typedef {{cause: string, lines: Citation[], files_to_change: string[],
 *   doubts: string[]}} Diagnosis
 * @typedef {{number: number, summary: string, evidence: string,
 *   result: "passed" | "failed" | "could_not_run" | "not_reached"}} Check
 * @typedef {{branch: string, commit: string, pull_request_url: string,
 *   notices: string[]}} Shipment
 */

/**
 * @typedef {object} Fix
 * @property {string} cx_id
 * @property {"not_tried" | "verified" | "not_verified" | "could_not_tell"} verdict
 * @property {string} reason
 * @property {string} hint
 * @property {Diagnosis} diagnosis
 * @property {string} diff
 * @property {Check[]} checks
 * @property {string[]} open_rules
 * @property {Shipment | null} shipment
 */

/**
 * @typedef {object} Replay
 * @property {"held" | "broken" | "proves_nothing"} verdict
 * @property {number} times_run
 * @property {number} times_broken
 * @property {number | null} refused_step
 * @property {number} sequences_around
 * @property {Problem | null} reason
 * @property {Counterexample | null} seen
 */

/**
 * @typedef {object} Report
 * @property {number} sequences
 * @property {number} requests
 * @property {number} search_seconds
 * @property {{name: string, accepted: number, refused: number, failed: number}[]} actions
 * @property {{id: string, checks: number,
 *   status: "held" | "broken" | "error" | "unchecked" | "skipped"}[]} rules
 * @property {Problem[]} problems
 */

/**
 * @typedef {{language: string, framework: string, entry_point: string}} Survey
 * @typedef {{method: string, path: string, name: string, reason: string,
 *   kind: "action" | "reader" | "set_up" | "left_out"}} Operation
 * @typedef {{source: string, operations: Operation[], notes: string[]}} Mapping
 * @typedef {{roles: string[], actions: string[], rules: Rule[]}} Model
 */

/**
 * @typedef {{id: number, at: string, narration?: {lines: string, errors?: string}} & (
 *   | {type: "started"}
 *   | {type: "step_started", step: StepName}
 *   | {type: "working", text: string}
 *   | {type: "scouted"} & Survey
 *   | {type: "app_preparing", phase: "copying" | "setting_up" | "starting", command: string}
 *   | {type: "app_ready", seconds: number, sandbox: string}
 *   | {type: "mapped"} & Mapping
 *   | {type: "rules_heard", rules: HeardRule[]}
 *   | {type: "rules_saved", rules: Rule[]}
 *   | {type: "model_loaded"} & Model
 *   | {type: "agent_used", cost: string}
 *   | {type: "search_started"} & Budget
 *   | {type: "search_progress"} & Effort
 *   | {type: "shrinking", rule_id: string, steps: number}
 *   | {type: "found", finding: Finding}
 *   | {type: "replaying", cx_id: string}
 *   | {type: "replayed"} & Replay
 *   | {type: "diagnosed", cx_id: string, round: number, diagnosis: Diagnosis}
 *   | {type: "patch_proposed", cx_id: string, round: number, diff: string, prepared: boolean}
 *   | {type: "patch_refused", cx_id: string, reasons: string[]}
 *   | {type: "checked", cx_id: string, check: Check}
 *   | {type: "fix_ended", fix: Fix}
 *   | {type: "notice", text: string}
 *   | {type: "question", question: Question}
 *   | {type: "answered", question_id: number, choice: string}
 *   | {type: "concluded", report: Report}
 *   | {type: "ended", state: RunState, exit_code: number, error: Problem | null}
 * )} RunEvent
 */

export {};
