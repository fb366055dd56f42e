/** The fields that nodemailer adds to an error. */
export interface SmtpError {
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

/** Enhanced status codes (RFC 3463): no such mailbox or domain, a malformed or unusable address, a closed mailbox. */
const ABOUT_THE_RECIPIENT = ["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1", "5.6.7"];
/** Enhanced status codes that name no cause. */
const VAGUE = ["5.0.0", "5.1.0", "5.5.0"];
/** The basic codes with which a server refuses a mailbox (RFC 5321). Some also use them to refuse the sender. */
const MAILBOX_CODES = [501, 550, 551, 553];
/** Words that blame our relay, login, sender or connection, or a rule that may pass. */
const ABOUT_US =
  /relay|rcpthosts|auth|log ?in|sender|client|helo|ehlo|\bip\b|tls|denied|prohibit|banned|blocked|listed|reputation|spam|policy|quota|limit/i;

/**
 * Whether the mail server refused the address itself, which no retry can change. Servers also answer `RCPT TO`
 * with a 5xx when they do not accept our relay, login or sender, and those can be put right.
 * The enhanced status code decides. Without one, the reply's words do.
 */
export function refusesRecipient({ command, responseCode = 0, response = "" }: SmtpError): boolean {
  if (command !== "RCPT TO" || responseCode < 500) return false;
  const enhanced = /^\d{3}[ -](5\.\d+\.\d+)/.exec(response)?.[1];
  if (enhanced && !VAGUE.includes(enhanced)) return ABOUT_THE_RECIPIENT.includes(enhanced);
  // The reply may quote the address, which could be relay@example.com.
  const words = response.split(/\s+/).filter((word) => !word.includes("@"));
  return MAILBOX_CODES.includes(responseCode) && !ABOUT_US.test(words.join(" "));
}
