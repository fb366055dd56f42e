// What is measured, and for how long.
import { availableParallelism, cpus, totalmem } from "node:os";
import { browserSize } from "./measures/browser-size";
import { devStart } from "./measures/dev-start";
import { memory } from "./measures/memory";
import { sideBySide } from "./measures/side-by-side";
import { storedKeys } from "./measures/stored-keys";
import { storm } from "./measures/storm";
import { progress } from "./rounds";
import { buildNext, redisVersion, startDurablePostgres, startRedis } from "./servers";

async function withPeers(postgres, stack, seconds) {
  const version = redisVersion();
  const redis = {
    "redis-durable": await startRedis({ appendonly: "yes", appendfsync: "always" }),
    "redis-volatile": await startRedis({ appendonly: "no" }),
  };
  const peers = ["placeholder", ...Object.keys(redis)];
  const fresh = ["floor", "ours", ...peers];
  const replay = ["ours", "ours-elsewhere", ...peers];
  return { redis: version, ...(await sideBySide(postgres, { stack, fresh, replay, redis, seconds })) };
}

export const MEASURES = {
  standalone: (postgres) => withPeers(postgres, "standalone", 290),
  next(postgres) {
    progress("Building the Next server");
    buildNext();
    return withPeers(postgres, "next", 160);
  },
  storm: (postgres) => storm(postgres, { seconds: 50 }),
  stored: (postgres) => storedKeys(postgres, { seconds: 70 }),
  memory,
  browser: browserSize,
  start: devStart,
};

export async function measureAll(names) {
  const postgres = await startDurablePostgres();
  const machine = {
    cpu: cpus()[0].model,
    cores: availableParallelism(),
    memoryGb: Math.round(totalmem() / 2 ** 30),
    node: process.versions.node,
    postgres: postgres.version,
  };
  const results = { machine };
  for (const name of names) results[name] = await MEASURES[name](postgres);
  return results;
}

export async function measureQuickly() {
  const postgres = await startDurablePostgres();
  return {
    standalone: await sideBySide(postgres, {
      stack: "standalone",
      fresh: ["ours"],
      replay: ["ours"],
      seconds: 75,
    }),
    storm: await storm(postgres, { seconds: 40 }),
  };
}
