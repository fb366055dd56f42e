import { expect, onTestFinished, test } from "vitest";
import { query, startPostgres } from "../support/postgres";
import { startProcess } from "../support/process";

test("while the server has no connection to give, the front page is a 503 that says when to come back", async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const sql = (text) => query(postgres.url, text);
  await sql("CREATE ROLE shop LOGIN; ALTER DATABASE postgres OWNER TO shop");
  const app = await startProcess({ DATABASE_URL: postgres.url.replace("postgres@", "shop@") });
  onTestFinished(() => app.stop());

  await sql("ALTER ROLE shop CONNECTION LIMIT 0");
  await sql("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'shop'");
  const page = await fetch(app.url);
  expect([page.status, page.headers.get("Retry-After")]).toEqual([503, "2"]);
  expect(await page.text()).toContain("We cannot show this page just now");

  await sql("ALTER ROLE shop CONNECTION LIMIT -1");
  expect((await fetch(app.url)).status).toBe(200);
});
