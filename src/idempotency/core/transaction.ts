import { setImmediate } from "node:timers/promises";
import { enclosing, runIn } from "./context";
import { markAsDatabaseError, isAborted, isConflict, unseenFailure } from "./errors";
import { withoutRedirect } from "./redirect";
import type { Claim, Row } from "./store";
import { Turns } from "./turns";

/** The one seam between the core and a database client. `Native` is that client's handle on a transaction. */
export interface Driver<Native = unknown> {
  /** The client or the pool. Keyed work that is nested on the same one shares a transaction. */
  database: object;
  /** The node-postgres pool underneath, if there is one. */
  pool?: object;
  /** The size of the pool, if known. */
  connections?: number;
  /** The quoted name of the key table. */
  table?: string;
  /** Sends SQL with no checks, in a transaction or else on the pool. A store that a user wrote has no way to. */
  send?(native: Native | undefined, sql: string, values?: unknown[]): Promise<Row[]>;
}

export const ignore = (): void => {};
const refuse = (why: string): Promise<never> => Promise.reject(new Error(why));
const ROLLED_BACK = "This query came after its keyed work had been rolled back, so it was not sent.";
const COMMITTED =
  "This query came after its transaction had committed. Await it in the work, or use the client that you import.";

/**
 * The transaction of keyed work, or a savepoint in it. Every statement of the work passes through here,
 * so that none is under way when the transaction ends, none is sent afterwards, and none fails unnoticed.
 */
export class Transaction<Native = unknown> {
  readonly root: Transaction<Native>;
  readonly turns = new Turns();
  /** What `afterCommit` was given, and in which savepoint. A transaction and its savepoints share one list. */
  readonly callbacks: { transaction: Transaction<Native>; run: () => Promise<void> }[];
  /** The savepoints that the work has made in SQL, each with the number of callbacks before it. Kept on the root. */
  readonly sqlSavepoints: { name: string; callbacks: number }[] = [];
  /** In a savepoint, the value that each local setting had before the savepoint changed it. */
  readonly settingsBefore = new Map<string, unknown>();
  /** The savepoint that has the connection now. */
  child?: Transaction<Native>;
  outsideCalls = 0;
  /** How many queries and savepoints the work has started in all. */
  startedCount = 0;
  /** Whether the work has returned. A query that fails after that has no caller left to notice. */
  returned = false;
  /** Whether the work has taken a lock that a rollback does not release. Kept on the root. */
  tookSessionLock = false;
  /** Called by `drain`, so that a borrowed transaction which the work left open can give up. */
  onReturn?: () => void;

  private state: "open" | "ending" | "kept" | "undone" = "open";
  private readonly endListeners: (() => void)[] = [];
  private reject: (error: unknown) => void = ignore;
  private timer?: ReturnType<typeof setTimeout>;
  /** How many queries and savepoints the work has started and not finished. The commit waits for them. */
  private unfinished = 0;
  private onFinished = ignore;
  /** The last statement that went to the database, kept on the root. A rollback waits for it. */
  private inFlight: Promise<unknown> = Promise.resolve();
  /** The last error of a statement. PostgreSQL may or may not have aborted the transaction over it. */
  private lastError?: unknown;
  /** An error that rules out a commit, though the database would allow one. */
  private commitBlocker?: unknown;

  constructor(
    readonly driver: Driver<Native>,
    readonly native: Native,
    public claim: Claim,
    readonly parent?: Transaction<Native>,
  ) {
    this.root = parent?.root ?? this;
    this.callbacks = parent?.callbacks ?? [];
  }

  get undone(): boolean {
    return this.state === "undone" || (this.parent?.undone ?? false);
  }

  get committed(): boolean {
    return this.state === "kept" && (this.parent?.committed ?? true);
  }

  /** Runs `body`, and returns or throws only when it is safe to send the commit or the rollback. */
  run<T>(body: (transaction: this) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.reject = reject;
      void runIn(this, async () => {
        try {
          const result = await body(this);
          this.returned = true;
          // Checked again after each wait, so that nothing can start between the last check and the end.
          while (this.needsDrain) await this.drain();
          this.state = "ending";
          resolve(result);
        } catch (error) {
          this.abort(
            isAborted(error) && this.lastError ? unseenFailure(this.lastError) : withoutRedirect(error),
          );
        }
      });
    });
  }

  /** Makes `run` throw without waiting for the work, which cannot catch that. Its later queries are refused. */
  abort(error: unknown): void {
    if (this.state !== "open") return;
    this.end("undone");
    this.child?.abort(error);
    // Sent any sooner, the rollback could cut a nested write in two, and the rest would commit (prisma#29762).
    void this.root.inFlight.then(() => this.reject(error));
  }

  /** Aborts the transaction if it is still open after `ms`. `option` is the name of that limit. */
  limitTo(ms: number, option: string): void {
    const expire = (): void =>
      this.abort(new Error(`The work ran past ${option} (${ms} ms).${this.timeoutHint()}`));
    clearTimeout(this.timer);
    if (this.state === "open") this.timer = setTimeout(expire, ms);
  }

  end(state: "kept" | "undone"): void {
    if (this.state !== "undone") this.state = state;
    clearTimeout(this.timer);
    for (const listener of this.endListeners.splice(0)) listener();
  }

  onEnd(listener: () => void): void {
    if (this.state === "kept" || this.state === "undone") listener();
    else this.endListeners.push(listener);
  }

  get needsDrain(): boolean {
    return this.unfinished > 0 || Boolean(this.lastError ?? this.commitBlocker) || this.undone;
  }

  /** Resolves when no statement has been at the database for a turn of the event loop, though a savepoint may be open. */
  async quiet(): Promise<void> {
    for (let last; last !== this.root.inFlight; await setImmediate()) await (last = this.root.inFlight);
  }

  /** Waits for what the work started and did not await. Throws if the transaction can no longer commit whole. */
  async drain(): Promise<void> {
    this.onReturn?.();
    await this.idle();
    const { lastError, commitBlocker } = this;
    if (this.undone) throw new Error(ROLLED_BACK);
    if (commitBlocker) throw unseenFailure(commitBlocker);
    if (!lastError) return;
    // "No such row" leaves a transaction usable, and a unique violation does not. Only the database knows which
    // happened, and it would turn the COMMIT into a ROLLBACK without an error.
    await this.statement(() => this.send("SELECT 1")).catch(() => Promise.reject(unseenFailure(lastError)));
    if (this.lastError === lastError) this.lastError = undefined;
  }

  /** Resolves when the work has no query or savepoint under way. */
  async idle(): Promise<void> {
    while (this.unfinished > 0) {
      const earlier = this.onFinished;
      await new Promise<void>((resolve) => (this.onFinished = () => (earlier(), resolve())));
      // Lets a helper that nobody awaited send its next statement.
      await setImmediate();
    }
  }

  /** Rules out a commit, even if the work catches `error`. */
  forbidCommit(error: unknown): void {
    this.commitBlocker ??= error;
  }

  /** Calls `inside` with the open transaction that a query belongs in, or `afterwards` if all has committed. */
  enter<T>(
    inside: (open: Transaction<Native>) => Promise<T>,
    afterwards: () => Promise<T> = () => refuse(COMMITTED),
  ): Promise<T> {
    if (this.undone) return refuse(ROLLED_BACK);
    if (this.state === "open") return inside(this);
    if (this.state === "kept") return this.parent ? this.parent.enter(inside, afterwards) : afterwards();
    return new Promise<void>((resolve) => this.onEnd(resolve)).then(() => this.enter(inside, afterwards));
  }

  /** As `enter`, for a query on this transaction's own client, which the work may use inside a savepoint too. */
  enterByClient<T>(inside: (open: Transaction<Native>) => Promise<T>): Promise<T> {
    const found = enclosing<Transaction<Native>>(({ root }) => root === this.root);
    if (found?.viaOutside)
      return refuse("Inside `outside`, use the client that you import, not the transaction.");
    return (found?.transaction.isWithin(this) ? found.transaction : this).enter(inside);
  }

  /** Keeps the transaction open until `operation` ends, and then calls `afterwards`. */
  track<T>(operation: Promise<T>, afterwards = ignore): Promise<T> {
    const finish = (): void => {
      afterwards();
      if (--this.unfinished === 0) this.onFinished();
    };
    this.startedCount++;
    this.unfinished++;
    operation.then(finish, (error: unknown) => {
      if (this.returned) this.forbidCommit(error);
      finish();
    });
    return operation;
  }

  /** Sends one query of the work, in its turn. A query that `batches` may share a turn with others that do. */
  statement<T>(query: () => Promise<T>, batches = false): Promise<T> {
    const send = (): Promise<T> => this.dispatch(query);
    return this.track(this.turns.forStatement(batches)?.then(send) ?? send(), () => this.turns.end());
  }

  /** Sends the library's own SQL, in a turn that the caller has already. */
  send(sql: string, values?: unknown[]): Promise<Row[]> {
    return this.dispatch(async () => (await this.driver.send?.(this.native, sql, values)) ?? []);
  }

  private dispatch<T>(query: () => Promise<T>): Promise<T> {
    if (this.undone) return refuse(ROLLED_BACK);
    const answered = query();
    this.root.inFlight = answered.then(ignore, (error: unknown) => {
      markAsDatabaseError(error);
      // After a serialization failure or a deadlock the attempt starts again, whatever the work makes of the error.
      if (isConflict(error)) this.root.abort(error);
      if (!isAborted(error)) this.lastError = error;
    });
    return answered;
  }

  private isWithin(other: Transaction<Native>): boolean {
    return this === other || (this.parent?.isWithin(other) ?? false);
  }

  /** Names the two waits that a work cannot see for itself, for the error of a time limit. */
  private timeoutHint(): string {
    if (this.outsideCalls > 0)
      return " It was waiting in `outside`, which needs a second connection: the pool may have none free.";
    if (!this.child || this.unfinished < 2) return this.child?.timeoutHint() ?? "";
    return " A query was waiting for a nested transaction to end. Inside one, use that transaction's own client.";
  }
}
