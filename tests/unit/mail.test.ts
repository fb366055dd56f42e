import { once } from "node:events";
import { SMTPServer } from "smtp-server";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { senderOf, smtpMailer } from "../../src/shop/receipts/mailer";
import { refusesRecipient } from "../../src/shop/receipts/refusal";
import { startMailServer } from "../support/mail-server";

test.each([
  ["550 5.1.1 <zoe@example.com>: Recipient address rejected: User unknown in relay recipient table", true],
  ["550-5.1.1 The account does not exist", true],
  ["556 5.1.10 Domain does not accept mail", true],
  ["553 5.1.3 Bad address syntax", true],
  ["550 No such user <relay@example.com>", true],
  ["554 5.7.1 <zoe@example.com>: Relay access denied", false],
  ["554 Transaction failed", false],
  ["550 relay not permitted", false],
  ["553 sorry, that domain isn't in my list of allowed rcpthosts (#5.7.1)", false],
  ["550 sorry, no mailbox here by that name (#5.1.1)", true],
  ["550 Access denied - Invalid HELO name", false],
  ["550 Administrative prohibition", false],
  ["550 Your IP 5.1.1.7 has a poor reputation", false],
  ["550 TLS is required", false],
  ["550 5.7.54 Unable to deliver", false],
  ["530 5.7.0 Authentication required", false],
  ["553 5.1.8 Domain not found", false],
  ["550 5.1.0 <shop@example.com>: Sender address rejected", false],
  ["552 5.2.2 Mailbox full", false],
  ["450 4.1.1 Try later", false],
])("the reply %j to RCPT TO is final: %s", (response, final) => {
  const error = { response, responseCode: parseInt(response) };

  expect(refusesRecipient({ ...error, command: "RCPT TO" })).toBe(final);
  expect(refusesRecipient({ ...error, command: "MAIL FROM" })).toBe(false);
});

test.each([
  ["?from=a+b+c@example.com", "a+b+c@example.com"],
  ["?from=a%2Bb%40example.com", "a+b@example.com"],
  ["?from=Our Shop <a+b@example.com>&name=x", "Our Shop <a+b@example.com>"],
  [`?${new URLSearchParams({ from: "Our C++ Shop <a+b@example.com>" })}`, "Our C++ Shop <a+b@example.com>"],
  ["", null],
])("SMTP_URL with %j sends from %s", (query, from) => {
  expect(senderOf(`smtp://me+you:secret@127.0.0.1:25${query}`)).toBe(from);
});

const MESSAGE = { messageId: "<1@example.com>", to: { name: "", address: "zoe@example.com" }, text: "Hello" };
afterEach(() => vi.useRealTimers());

/** Sends to a real server that stalls at one step, while the mailer's clock runs on by `ms`. */
async function sendStalled(step, ms, tries) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  const stall = () => vi.advanceTimersByTimeAsync(ms);
  const mail = await startMailServer({ onRecipient() {}, onMessage() {}, [step]: stall });
  onTestFinished(() => void mail.stop());
  const error = await smtpMailer(mail.url)(MESSAGE, tries).catch((error) => error);
  return { code: error?.code, copies: mail.messages.length };
}

test.each([
  ["onMessage", 540, 1, { copies: 1 }],
  ["onRecipient", 11, 1, { copies: 0, code: "ETIMEDOUT" }],
  ["onRecipient", 11, 2, { copies: 1 }],
])("a server that stalls in %s for %i s, at try %i: %j", async (step, seconds, tries, result) => {
  expect(await sendStalled(step, seconds * 1000, tries)).toEqual(result);
});

test("an empty ?from= counts as unset", async () => {
  const mail = await startMailServer({ onRecipient() {}, onMessage() {} });
  onTestFinished(() => void mail.stop());

  await smtpMailer(`${mail.url}?from=`)(MESSAGE, 1);

  expect(mail.messages[0].from?.value).toMatchObject([{ address: "receipts@order-once.invalid" }]);
});

test("with ?pool=true in SMTP_URL, a receipt leaves no connection open", async () => {
  const smtp = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
  });
  await once(smtp.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void smtp.close());

  await smtpMailer(`smtp://127.0.0.1:${smtp.server.address().port}?pool=true`)(MESSAGE, 1);

  await expect.poll(() => smtp.connections.size, { timeout: 5000 }).toBe(0);
});
