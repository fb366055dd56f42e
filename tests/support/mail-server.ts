import { once } from "node:events";
import { callbackify } from "node:util";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

/**
 * A real SMTP server on loopback. `onRecipient` runs before a message is sent, and `onMessage` once it is kept
 * but before the sender is told so. Either may throw an error with a `responseCode`.
 */
export async function startMailServer({ onRecipient, onMessage }) {
  const messages = [];
  const server = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onRcptTo: callbackify(async ({ address }) => void (await onRecipient(address))),
    onData: callbackify(async (stream, { envelope }) => {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      messages.push({ ...(await simpleParser(stream)), recipients });
      await onMessage(recipients[0]);
    }),
  });
  // A sender that is killed resets its connection.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `smtp://127.0.0.1:${server.server.address().port}`, messages, stop: () => server.close() };
}
