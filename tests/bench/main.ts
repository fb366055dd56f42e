// npm run bench: see docs/benchmarks.md.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../../src/server/root";
import { StartError } from "../../src/server/settings";
import { drawChart } from "./chart";
import { MEASURES, measureAll, measureQuickly } from "./plan";
import { progress } from "./rounds";
import { stopAll } from "./servers";
import { printResults } from "./tables";

const CHART = "docs/images/benchmarks.svg";

const USAGE = `Usage: npm run bench -- [measure... | --quick | --chart] [--json]
  measure   Any of ${Object.keys(MEASURES).join(", ")}. With none, all of them
  --quick   Only the ratios fresh, replay and storm, in about two minutes
  --chart   Take every measure, and redraw ${CHART}
  --json    Print JSON in place of tables`;

function readArguments() {
  const flag = { type: "boolean" };
  try {
    const { values, positionals } = parseArgs({
      options: { quick: flag, chart: flag, json: flag, help: flag },
      allowPositionals: true,
    });
    const unknown = positionals.find((name) => !Object.hasOwn(MEASURES, name));
    if (unknown) throw new Error(`There is no measure "${unknown}".`);
    if ([positionals.length, values.quick, values.chart].filter(Boolean).length > 1) {
      throw new Error("Give measures, --quick or --chart, but only one of the three.");
    }
    return { ...values, names: positionals.length ? positionals : Object.keys(MEASURES) };
  } catch (error) {
    throw new StartError(`${error.message}\n${USAGE}`);
  }
}

async function main() {
  const { quick, chart, json, help, names } = readArguments();
  if (help) return console.log(USAGE);

  const results = await (quick ? measureQuickly() : measureAll(names));
  progress("");
  if (chart) writeFileSync(join(ROOT, CHART), drawChart(results));
  if (!json) return printResults(results);
  if (!quick) return console.log(JSON.stringify(results, null, 2));
  const { standalone, storm } = results;
  const runs = { fresh: standalone.runs["fresh ours"], replay: standalone.runs["replay ours"] };
  console.log(
    JSON.stringify({ fresh: runs.fresh.ratio, replay: runs.replay.ratio, storm: storm.runs.storm.ratio }),
  );
}

let ending;
const end = (code, error) =>
  (ending ??= (async () => {
    progress("");
    if (error) console.error(error instanceof StartError ? error.message : error);
    await stopAll();
    process.exit(code);
  })());

process.on("SIGINT", () => end(130)).on("SIGTERM", () => end(143));
await main().then(
  () => end(0),
  (error) => end(1, error),
);
