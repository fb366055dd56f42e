import { declare, right, wrong, type Answer } from "./answer";

const SLEEP = /await sleep.*/;
const RETRY = /(\n {8}status = await attempt)\(.*/;
const NOT_SENT = { seen: "each click made a key of its own", hint: "send what you find" };
const NO_PAUSE = { seen: "5 attempts with 0 pauses", hint: "Await sleep" };
const TWO_TABS = { seen: "both tabs sent the same key", hint: "crypto.randomUUID()" };
const EDITED = { seen: "sent with the edited input", hint: "saved input" };

export const answers: Answer[] = [
  right("has no jitter", [" * (0.5 + Math.random())", ""]),
  right("pauses with a timer of its own", [SLEEP, "await new Promise((wake) => setTimeout(wake, delayMs));"]),
  right(
    "returns an instance of a class",
    [/return \{\n {4}async submit/, "return new (class {\n#saved = saved;\nasync submit"],
    [/\},\n\n {4}startAnother[^]*/, "}\nstartAnother() { this.#saved.clear(); }\n})();\n}"],
  ),
  right(
    "gives each attempt a time limit",
    [
      "try {",
      "const abort = new AbortController();\nconst timer = setTimeout(() => abort.abort(), 5000);\n$&",
    ],
    ["{ context:", "{ signal: abort.signal, context:"],
    [/"unknown";\n {4}\}/, "$& finally { clearTimeout(timer); }"],
  ),
  right(
    "lets a second click join the first",
    [/return \{\n {4}async submit/, "let running;\nconst checkout = {\nasync submit"],
    [
      /\};\n\}\n$/,
      "};\nreturn { ...checkout, submit: (input) => (running ??= checkout.submit(input).finally(() => (running = undefined))) };\n}",
    ],
  ),

  wrong("saves a submission, and never looks for one", NOT_SENT, ["saved.get() ?? ", ""]),
  wrong("saves a submission, and sends another", NOT_SENT, [
    "attempt(submission)",
    "attempt({ key: crypto.randomUUID(), input })",
  ]),
  wrong("retries a success", { seen: "confirmed was sent 5 times", hint: "Retry only" }, [
    '!== "unknown"',
    '=== "rejected"',
  ]),
  wrong("clears the key on success", { seen: "one slow double click", hint: "after success" }, [
    '=== "rejected"',
    '!== "unknown"',
  ]),
  wrong("clears the key a second after success", { seen: "one slow double click", hint: "after success" }, [
    "return status;",
    'if (status === "placed") setTimeout(() => saved.clear(), 1000);\n$&',
  ]),
  wrong("clears the key when unknown", { seen: "its key was forgotten", hint: '"unknown"' }, [
    '=== "rejected"',
    '!== "placed"',
  ]),
  wrong("keeps a rejected submission", { seen: 'returned "rejected"', hint: "on a rejection" }, [
    '=== "rejected"',
    '=== ""',
  ]),
  wrong(
    "keeps the submission in the module",
    { seen: "its key was forgotten", hint: "`saved`" },
    declare(
      "let kept;\nconst saved = { get: () => kept, set: (it) => (kept = it), clear: () => (kept = undefined) };",
    ),
    ["client, saved, sleep", "client, sleep"],
  ),
  wrong(
    "saves the submission only after its first attempt",
    { seen: "left before the answer came", hint: "before you send it" },
    ["  return {\n", "let current;\n$&"],
    [/\?\? (\{.*\});\n.*\n(.*)/, "?? (current ??= $1);\n$2\nsaved.set(submission);\ncurrent = undefined;"],
  ),
  wrong("retries with a new key", { seen: "a new key", hint: "the same submission" }, [
    RETRY,
    "$1({ key: `${delayMs}`, input });",
  ]),
  wrong("does not retry", { seen: 'returned "unknown"', hint: "Retry while" }, [
    "[400, 800, 1600, 3200]",
    "[]",
  ]),
  wrong("retries for ever", { seen: "Still retrying after 20", hint: "a few times" }, [
    /for \(.*\)/,
    "for (const delayMs = 1; ; )",
  ]),
  wrong(
    "loops without trying again",
    { seen: "never finished. It last waited at workshop/mine/5-client.ts:25" },
    [/for \(.*\)([^]*?)\n {8}status = await.*/, "for (const delayMs = 1; ; )$1"],
  ),
  wrong("retries with no pause", NO_PAUSE, [SLEEP, ""]),
  wrong("does not await its pause", NO_PAUSE, ["await sleep", "sleep"]),
  wrong("pauses for an array's index", { seen: "ms in all", hint: "milliseconds" }, [
    "of RETRY_DELAYS_MS",
    "in RETRY_DELAYS_MS",
  ]),
  wrong("retries a 400", { seen: "A 400 was sent 5 times", hint: "Retry only" }, [
    '!== "unknown"',
    '=== "placed"',
  ]),
  wrong("sends edited input", EDITED, [
    "saved.set(submission)",
    "saved.set(Object.assign(submission, { input }))",
  ]),
  wrong("sends edited input in a retry", EDITED, [RETRY, "$1({ key: submission.key, input });"]),
  wrong("cannot buy again", { seen: "taken for a retry", hint: "startAnother()" }, [
    "\n      saved.clear();",
    "",
  ]),
  wrong("counts its keys", TWO_TABS, declare("let count = 0;"), ["crypto.randomUUID()", "String(++count)"]),
  ...["Date.now()", "performance.now()", "process.hrtime.bigint()"].map((time) =>
    wrong(`takes ${time} for a key`, { seen: "taken for a retry", hint: "random key" }, [
      "crypto.randomUUID()",
      `String(${time})`,
    ]),
  ),
  wrong(
    "pauses for an array's index, as text",
    { seen: "came to 6 ms in all", hint: "milliseconds" },
    ["of RETRY_DELAYS_MS", "in RETRY_DELAYS_MS"],
    [SLEEP, "await sleep(delayMs);"],
  ),
  wrong("doubles its pause for ever", { seen: "Still retrying after 20", hint: "a few times" }, [
    /for \(.*\)/,
    "for (let delayMs = 400; ; delayMs *= 2)",
  ]),
  wrong(
    "doubles its pause for ever, without trying again",
    { seen: "It last waited at workshop/mine/5-client.ts:25" },
    [/for \(.*\)([^]*?)\n {8}status = await.*/, "for (let delayMs = 400; ; delayMs *= 2)$1"],
  ),
];
