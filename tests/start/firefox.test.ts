// Playwright needs its own build of Firefox, so this speaks WebDriver BiDi to the system's.
import { on, once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { launch, startProcess } from "../support/process";
import { dataFolder, emptyFolder } from "./data-folder";

/** Returns a function that sends one command, and resolves with its result. */
async function startFirefox() {
  const profile = emptyFolder();
  // With no names to resolve, it calls no service of its own.
  writeFileSync(join(profile, "user.js"), 'user_pref("network.dns.disabled", true);');
  const program = process.env.FIREFOX ?? "firefox-esr";
  const command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"];
  const { printed } = launch({ HOME: profile }, { command, group: true });
  await expect.poll(() => printed.stderr).toMatch(/ws:\S+\n/);

  const socket = new WebSocket(`${/ws:\S+/.exec(printed.stderr)[0]}/session`);
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  const messages = on(socket, "message");
  return async (method, params) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const { result, error, message } = JSON.parse((await messages.next()).value[0]);
    if (error) throw new Error(message);
    return result;
  };
}

async function visit(url) {
  const send = await startFirefox();
  await send("session.new", { capabilities: {} });
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.setViewport", { context, viewport: { width: 1360, height: 1000 } });
  await send("browsingContext.navigate", { context, url, wait: "complete" });

  const evaluate = async (expression) =>
    (await send("script.evaluate", { expression, target: { context }, awaitPromise: true })).result;
  const button = (name) =>
    evaluate(
      `[...document.querySelectorAll("button:enabled")].find((each) => each.innerText.includes("${name}"))`,
    );
  async function click(name, times = 1) {
    const origin = { type: "element", element: { sharedId: (await button(name)).sharedId } };
    const presses = Array(times).fill([
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    ]);
    const actions = [{ type: "pointerMove", x: 0, y: 0, origin }, ...presses.flat()];
    await send("input.performActions", { context, actions: [{ type: "pointer", id: "mouse", actions }] });
  }
  return { button, click, read: async (expression) => (await evaluate(expression)).value };
}

test("a double click in Firefox leaves one order", async () => {
  const { url } = await startProcess({ DATA_DIR: dataFolder() });
  const { button, click, read } = await visit(url);
  // That button is disabled until the page's scripts have run.
  await expect.poll(() => button("Double-click for me")).toMatchObject({ type: "node" });

  await click("Use sample details");
  await click("Place order", 2);

  await expect
    .poll(() => read(`document.querySelector("[aria-label=Counts]").textContent`))
    .toMatch(/2 attempts.*1 order.*1 charge.*1 receipt/);
  const { orders } = JSON.parse(await read(`fetch("/api/orders").then((response) => response.text())`));
  expect(orders).toMatchObject([{ status: "paid" }]);
});
