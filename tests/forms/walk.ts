import fc from "fast-check";
import { expect } from "vitest";
import { doubleClick, FAULTS, see } from "./visit";

/** The buttons of each page, besides the layout's "Tip". */
const BUTTONS = { "top-up": ["Top up"], buy: ["Buy"], plan: ["pro", "free"], done: [] };
const MOVES = "click click click doubleClick lose lose type link link back reload pause".split(" ");

/**
 * Takes a person through random moves, and keeps a list of what they meant. They mean the last thing again when
 * they resend it after a loss, or click once more with no pause and no other move. Anything else is a new thing.
 */
export async function walk(person, { seed, steps }) {
  const { page, network } = person;
  const meant = [];
  const history = ["top-up"];
  let [isUndisturbed, lastButton] = [false, "Tip"];
  const pick = (list, number) => list[number % list.length];
  const buttons = () => [...BUTTONS[history.at(-1)], "Tip"];
  // People tend to stay with one form, and repeats are what this test is about.
  const choose = (number) =>
    number % 3 && buttons().includes(lastButton) ? lastButton : pick(buttons(), number >> 2);

  async function mean(button) {
    const amount = ["Tip", "Top up"].includes(button) && (await person.field(button).inputValue());
    const what = { Tip: `tip ${amount}`, "Top up": `top-up ${amount}`, Buy: "mug" }[button] ?? button;
    const last = meant.at(-1);
    const isRepeat = last?.isLost ? last.what === what : isUndisturbed && lastButton === button;
    if (!isRepeat) meant.push({ what });
    lastButton = button;
    // React has put the default back in the form, and such a click is not sent at all.
    return { thing: meant.at(-1), isSent: meant.at(-1).what === what };
  }

  async function submit(number, click, posts) {
    const button = choose(number);
    const { thing, isSent } = await mean(button);
    await person.sends(() => click(person.button(button)), isSent ? posts : 0);
    Object.assign(thing, { hasArrived: true, isLost: false });
    // The success on the page must be that of this thing's own row.
    await person.seesRow(meant.filter(({ hasArrived }) => hasArrived).length);
    if (["Top up", "Buy"].includes(button)) history.push("done");
    await person.isOn(history.at(-1));
    isUndisturbed = true;
  }

  const moves = {
    click: (number) => submit(number, (button) => button.click(), 1),
    doubleClick: (number) => submit(number, doubleClick, 2),
    async lose(number) {
      await moves.pause();
      const [button, fault] = [choose(number), pick(Object.keys(FAULTS), number >> 4)];
      const { thing } = await mean(button);
      network.faults.push(FAULTS[fault]);
      await person.button(button).click();
      await see(person.button("Try again")).toBeVisible();
      thing.isLost = true;
      thing.hasArrived ||= fault !== "the request is lost";
      if (fault === "the answer is cut short") {
        // A cut answer to a redirect leaves Next on an address of its own choosing, so the history starts afresh.
        history.splice(0, history.length - 1);
        await page.goto(`/${history[0]}`);
      } else await (number % 2 ? person.button("Try again").click() : page.reload());
      await person.isOn(history.at(-1));
    },
    async type(number) {
      await person.field(history.at(-1) === "top-up" ? "Top up" : "Tip").fill(pick(["10", "15"], number));
      isUndisturbed = false;
    },
    async link(number) {
      const others = ["top-up", "buy", "plan"].filter((name) => name !== history.at(-1));
      history.push(pick(others, number));
      await person.follow(history.at(-1));
      isUndisturbed = false;
    },
    async back() {
      if (history.length < 2) return;
      history.pop();
      await page.goBack();
      await person.isOn(history.at(-1));
      isUndisturbed = false;
    },
    async reload() {
      await person.reload();
      isUndisturbed = false;
    },
    async pause() {
      await person.wait(2001);
      isUndisturbed = false;
    },
  };

  const step = fc.tuple(fc.constantFrom(...MOVES), fc.nat(1023));
  const done = [];
  for (const [move, number] of fc.sample(fc.noBias(step), { seed, numRuns: steps })) {
    done.push(`${move} ${number}`);
    try {
      await moves[move](number);
      expect(await person.rows()).toEqual(
        meant.filter(({ hasArrived }) => hasArrived).map(({ what }) => what),
      );
    } catch (cause) {
      throw new Error(`Seed ${seed} failed after: ${done.join(", ")}`, { cause });
    }
  }
  expect(meant.length).toBeGreaterThan(steps / 8);
}
