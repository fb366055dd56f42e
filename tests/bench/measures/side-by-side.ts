import { compare } from "../rounds";
import { freshRun, prepareReplays } from "../runs";
import { startServer } from "../servers";

/** New keys and replays for each contender, against new orders with no protection. */
export async function sideBySide(postgres, { stack, fresh, replay, redis, seconds }) {
  const server = await startServer(postgres, { stack, redis });
  const runs = { baseline: () => freshRun(server, "unprotected") };
  for (const name of fresh) runs[`fresh ${name}`] = () => freshRun(server, name);
  for (const name of replay) runs[`replay ${name}`] = await prepareReplays(server, name);
  return compare(`New keys and replays, ${stack}`, seconds, runs).finally(server.stop);
}
