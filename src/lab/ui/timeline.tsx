import type { CSSProperties, ReactNode } from "react";
import { count, type Lane, type Run, type StepKind } from "../run/result";
import styles from "./timeline.module.css";

type Tones = Record<StepKind, string>;

const TONES: Tones = {
  sent: "plain",
  waiting: "warn",
  working: "info",
  frozen: "warn",
  "rolled back": "warn",
  executed: "info",
  crashed: "bad",
  answered: "good",
  replayed: "good",
  empty: "bad",
  busy: "warn",
  refused: "warn",
  failed: "bad",
  lost: "bad",
};

/** In a wrong run no answer is good news, however well it went for its own request. */
const WRONG_TONES: Tones = { ...TONES, answered: "bad", replayed: "bad" };

/** With more lanes than this there is no room for words in them, and a legend counts the steps. */
const ROOMY_LANES = 4;

const variables = (values: Record<`--${string}`, number>): CSSProperties => values;

/** Each step has a column of its own, in the order of events. Drawn to scale, most would be too thin to see. */
export function Timeline({ run: { lanes, verdict } }: { run: Run }): ReactNode {
  const tones = verdict === "correct" ? TONES : WRONG_TONES;
  const steps = lanes.flatMap((lane) => lane.steps).sort((a, b) => a.at - b.at);
  const start = steps[0]?.at ?? 0;
  const dense = lanes.length > ROOMY_LANES;

  return (
    <div>
      {dense && <Legend lanes={lanes} tones={tones} />}
      <ol
        aria-label="Timeline"
        className={`${styles.timeline} ${dense ? styles.dense : styles.roomy}`}
        style={variables({ "--steps": steps.length })}
      >
        {lanes.map(({ label, steps: own }) => (
          <li key={label} className={styles.lane}>
            <span className={styles.label}>{label}</span>
            {own.map((step, index) => {
              const from = steps.indexOf(step);
              const next = own[index + 1];
              return (
                <span
                  key={step.kind}
                  className={styles.step}
                  data-kind={step.kind}
                  data-tone={tones[step.kind]}
                  style={variables({ "--from": from, "--span": next ? steps.indexOf(next) - from : 1 })}
                >
                  <span className={styles.chip}>
                    <b>{step.kind}</b> <small>{Math.round(step.at - start)} ms</small>
                  </span>
                </span>
              );
            })}
          </li>
        ))}
      </ol>
    </div>
  );
}

function Legend({ lanes, tones }: { lanes: Lane[]; tones: Tones }): ReactNode {
  const kinds = lanes.flatMap(({ steps }) => steps.map(({ kind }) => kind));
  return (
    <p className={styles.legend}>
      {count(lanes.length, "lane")}, one for each request:
      {Object.entries(tones).map(([kind, tone]) => {
        const times = kinds.filter((each) => each === kind).length;
        return (
          times > 0 && (
            <span key={kind} data-kind={kind} data-tone={tone}>
              {times} {kind}
            </span>
          )
        );
      })}
    </p>
  );
}
