import { expect, test } from "vitest";
import { freePort } from "../support/postgres";
import { launch } from "../support/process";
import { expectOrdersOnce } from "./checkout";
import { dataFolder } from "./data-folder";

function launchNext(words, port, env) {
  const command = [process.execPath, "node_modules/next/dist/bin/next", words, "-H", "127.0.0.1", "-p", port];
  const NODE_ENV = words === "dev" ? "development" : "production";
  return launch({ DATA_DIR: dataFolder(), NODE_ENV, ...env }, { command, group: true });
}

async function startNext(words, env) {
  const port = await freePort();
  const [next, url] = [launchNext(words, port, env), `http://127.0.0.1:${port}`];
  await expect.poll(async () => (await fetch(`${url}/api/health`)).status).toBe(200);
  return { ...next, url };
}

test("`next dev` serves the checkout, with its workers", async () => {
  await expectOrdersOnce((await startNext("dev")).url);
});

test("`next start` serves it too, answers wrong paths and methods in JSON, explains refusals and can stop cleanly", async () => {
  const { url, stop } = await startNext("start", { NEXT_MANUAL_SIG_HANDLE: "true", LAB: "off" });
  await expectOrdersOnce(url);

  const ask = async (method, path) => {
    const { status, headers } = await fetch(url + path, { method });
    return [status, headers.get("Content-Type"), headers.get("Allow")];
  };
  const problem = "application/problem+json";
  expect(await ask("HEAD", "/api/products")).toEqual([200, "application/json", null]);
  expect(await ask("DELETE", "/api/orders")).toEqual([405, problem, "POST, GET"]);
  expect(await ask("GET", "/api/guests")).toEqual([405, problem, "POST"]);
  for (const path of ["/api/nowhere", "/api/orders/a/b", "/api/lab/runs", "/api/lab/trpc/order.create"]) {
    expect(await ask("POST", path), path).toEqual([404, problem, null]);
  }

  expect(await (await fetch(`${url}/refusals`)).text()).toContain('id="key-reused"');

  expect(await stop()).toMatchObject({ code: 0, stderr: "" });
});

test("`next start` reports a bad setting in one line", async () => {
  const { ended } = launchNext("start", await freePort(), { LAB: "maybe" });

  expect(await ended).toMatchObject({ code: 1, stderr: "LAB must be on or off.\n" });
});
