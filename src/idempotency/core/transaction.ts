import { setImmediate } from "node:timers/promises";
import { enclosing, runIn } from "./context";
import { withinLimit } from "./deadline";
import { blameDatabase, isAborted, isConflict, unseenFailure } from "./errors";
import type { Claim } from "./store";

export type Row = Record<string, unknown>;

/** What a store supplies for its database client. `Native` is that client's handle on an open transaction. */
export interface Driver<Native = unknown> {
  /** The client or the pool. Keyed work that is nested on the same one shares a transaction. */
  database: object;
  /** The size of its pool, if known. */
  connections?: number;
  /** Commits if `body` returns, and rolls back if it throws. */
  begin<T>(claim: Claim, body: (native: Native) => Promise<T>): Promise<T>;
  /** Sends SQL with no checks. A store that a user wrote has no way to, and so has no savepoints. */
  send?(native: Native, sql: string, values?: unknown[]): Promise<Row[]>;
}

const COMMENT_OR_QUOTED = /--.*|\/\*[^]*?\*\/|'[^']*'|"[^"]*"|(\$(?:[a-z_]\w*)?\$)[^]*?\1/gi;
const BEGINS_OR_ENDS = /(^|;)\s*(BEGIN|START\s+TRANSACTION|COMMIT|END|ABORT|ROLLBACK(?![^;]*\sTO\s))\b/i;

const ignore = (): void => {};
const refuse = (why: string): Promise<never> => Promise.reject(new Error(why));
const ROLLED_BACK = "This query came after its keyed work had been rolled back, so it was not sent.";
const COMMITTED =
  "This query came after its transaction had committed. Await it in the work, or use the client that you import.";

/**
 * The transaction of keyed work, or a savepoint in it. Every statement of the work passes through here,
 * so that none is under way when it ends, none is sent afterwards, and none fails unnoticed.
 */
export class Transaction<Native = unknown> {
  readonly root: Transaction<Native>;
  readonly callbacks: (() => unknown)[] = [];
  /** Resolves once it is known whether the writes were kept. */
  readonly ended: Promise<void>;
  /** Called with the text of each raw statement, before that is sent. */
  beforeSql?: (sql: string) => Promise<void>;

  private state: "open" | "ending" | "kept" | "undone" = "open";
  private markEnded = ignore;
  private returned = false;
  /** All that the work has started and not finished. */
  private readonly pending = new Set<Promise<unknown>>();
  private queue: Promise<unknown> = Promise.resolve();
  /** What is at the database now. Only the root's is used. */
  private inFlight: Promise<unknown> = Promise.resolve();
  /** The last error of a statement. It may have been harmless. */
  private failure?: unknown;
  /** An error that rules out a commit. */
  private fatal?: unknown;
  /** A serialization failure or a deadlock, after which the attempt starts again. */
  private conflict?: unknown;

  constructor(
    readonly driver: Driver<Native>,
    readonly native: Native,
    readonly claim: Claim,
    readonly parent?: Transaction<Native>,
  ) {
    this.root = parent?.root ?? this;
    this.ended = new Promise((resolve) => (this.markEnded = resolve));
  }

  get undone(): boolean {
    return this.state === "undone" || (this.parent?.undone ?? false);
  }

  get committed(): boolean {
    return this.state === "kept" && (this.parent?.committed ?? true);
  }

  /** Runs `body`, and returns or throws only when it is safe to send the commit or the rollback. */
  async run<T>(body: (transaction: this) => Promise<T>): Promise<T> {
    try {
      const result = await runIn(this, () => body(this));
      // Checked again after each wait, so that nothing can start between the last check and the end.
      while (this.pending.size > 0 || (this.failure ?? this.fatal ?? this.root.conflict)) {
        await withinLimit(this.claim.transactionMs, this.drain());
      }
      this.state = "ending";
      return result;
    } catch (error) {
      // Read before the wait: a statement that fails during it is not why the work failed.
      const cause = isAborted(error) && this.failure ? unseenFailure(this.failure) : error;
      this.end("undone");
      // The rest of a nested write would run after the rollback, and commit by itself (prisma#29762).
      await this.root.inFlight;
      throw this.root.conflict ?? cause;
    }
  }

  end(state: "kept" | "undone"): void {
    this.state = state;
    this.markEnded();
  }

  /** Waits for what the work started and did not await. Throws if the transaction can no longer commit whole. */
  async drain(): Promise<void> {
    this.returned = true;
    while (this.pending.size > 0) {
      await Promise.allSettled(this.pending);
      // Lets a helper that nobody awaited send its next statement.
      await setImmediate();
    }
    const { failure, fatal = this.root.conflict } = this;
    if (fatal) throw unseenFailure(fatal);
    if (!failure) return;
    // "No such row" leaves a transaction usable, and a unique violation does not. Only the database knows,
    // and it would turn the COMMIT into a ROLLBACK without an error.
    await this.send("SELECT 1").catch(() => Promise.reject(unseenFailure(failure)));
    if (this.failure === failure) this.failure = undefined;
  }

  /** Rules out a commit, even if the work catches `error`. */
  forbidCommit(error: unknown): void {
    this.fatal ??= error;
  }

  /** Calls `inside` with the open transaction that a query belongs in, or `afterwards` if all has committed. */
  enter<T>(
    inside: (open: Transaction<Native>) => Promise<T>,
    afterwards: () => Promise<T> = () => refuse(COMMITTED),
  ): Promise<T> {
    if (this.undone) return refuse(ROLLED_BACK);
    if (this.state === "open") return inside(this);
    if (this.state === "ending") return this.ended.then(() => this.enter(inside, afterwards));
    return this.parent ? this.parent.enter(inside, afterwards) : afterwards();
  }

  /** As `enter`, for a query on this transaction's own client. That may be in use inside one of its savepoints. */
  enterByClient<T>(inside: (open: Transaction<Native>) => Promise<T>): Promise<T> {
    const found = enclosing<Transaction<Native>>(({ root }) => root === this.root);
    if (found?.viaOutside)
      return refuse("Inside `outside`, use the client that you import, not the transaction.");
    return (found?.transaction.isWithin(this) ? found.transaction : this).enter(inside);
  }

  /** Keeps the transaction open until `operation` ends. If it fails after the work has returned, nobody saw. */
  track<T>(operation: Promise<T>): Promise<T> {
    operation.catch((error: unknown) => this.returned && this.forbidCommit(error));
    return this.hold(operation);
  }

  /** One query of the work. */
  statement<T>(query: () => Promise<T>, sql = ""): Promise<T> {
    if (BEGINS_OR_ENDS.test(sql.replace(COMMENT_OR_QUOTED, " "))) {
      return refuse(
        "Keyed work is in a transaction already, and must not begin or end one. Use a savepoint.",
      );
    }
    const send = (): Promise<T> => this.dispatch(query);
    return this.track(this.enqueue(() => this.beforeSql?.(sql).then(send) ?? send()));
  }

  /** Statements and savepoints run one at a time, or a savepoint's rollback would undo a parallel branch too. */
  private enqueue<T>(step: () => Promise<T>): Promise<T> {
    const done = this.queue.then(step);
    this.queue = done.catch(ignore);
    return this.hold(done);
  }

  /**
   * Runs a savepoint once the queries that were started before it have come to an end.
   * It may await one of them, which could not run while it is open.
   */
  async enqueueLast<T>(savepoint: () => Promise<T>): Promise<T> {
    for (let last; last !== this.queue; await setImmediate()) await (last = this.queue);
    return this.enqueue(savepoint);
  }

  /** The library's own SQL, sent at once. */
  send(sql: string, values?: unknown[]): Promise<Row[]> {
    return this.dispatch(async () => (await this.driver.send?.(this.native, sql, values)) ?? []);
  }

  private dispatch<T>(query: () => Promise<T>): Promise<T> {
    if (this.undone) return refuse(ROLLED_BACK);
    const answered = query().catch((error: unknown) => {
      if (isConflict(error)) this.root.conflict ??= error;
      if (!isAborted(error)) this.failure = error;
      return blameDatabase(error);
    });
    this.root.inFlight = answered.catch(ignore);
    return answered;
  }

  private hold<T>(promise: Promise<T>): Promise<T> {
    const release = (): boolean => this.pending.delete(promise);
    this.pending.add(promise);
    promise.then(release, release);
    return promise;
  }

  private isWithin(other: Transaction<Native>): boolean {
    return this === other || (this.parent?.isWithin(other) ?? false);
  }
}
