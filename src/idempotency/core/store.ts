export type Row = Record<string, unknown>;

export type IsolationLevel = "ReadCommitted" | "RepeatableRead" | "Serializable";

/** The key that an attempt asks for, and its limits. */
export interface Claim {
  /** Whose key it is. */
  scope: string;
  key: string;
  /** What was asked for: see fingerprint.ts. */
  fingerprint: string;
  /** How long to wait for another attempt that holds the key. */
  waitMs: number;
  /** How long this attempt may hold it. */
  transactionMs: number;
  /** How long its answer is kept. */
  retentionMs: number;
  /** Unset means the database's default. */
  isolationLevel?: IsolationLevel;
  /** The caller's own client, such as `ctx.db`, which the work's replaces. The store keeps what it adds, or throws. */
  client?: unknown;
  /** Whether the app chose the store for this call, and so may mean another database than that of `client`. */
  storeIsChosen?: boolean;
}

/** The committed row of a key. */
export interface Finished {
  fingerprint: string;
  answer: string;
}

export type ClaimResult =
  /** The key is ours until the transaction ends. */
  | { kind: "claimed" }
  /** Another attempt still held it after `waitMs`. */
  | { kind: "held" }
  /** Another attempt has finished with it. */
  | ({ kind: "finished" } & Finished);

/** Where keys are kept: the database that the resolver writes to. `Tx` is its transaction client. */
export interface Store<Tx> {
  /** Commits if `work` returns, and rolls back if it throws. */
  transaction<T>(claim: Claim, work: (tx: Tx) => Promise<T>): Promise<T>;
  /** Inserts the key row, or takes over an expired one. */
  claim(tx: Tx, claim: Claim): Promise<ClaimResult>;
  /** Puts the answer on the row that `claim` inserted. */
  save(tx: Tx, claim: Claim, answer: string): Promise<void>;
  /** Reads the key's row, unless it has expired, with no transaction and no wait for a holder. */
  find(claim: Claim): Promise<Finished | undefined>;
  /** Whether an error, or its cause, means that the database is down or has no free connection. */
  isUnavailable(error: unknown): boolean;
  /** Deletes expired keys, a batch at a time, and returns how many. Safe to run in every process at once. */
  purge(): Promise<number>;
  /** Makes the client's own Decimal, so that one in an answer is replayed as a Decimal. */
  toDecimal?: (text: string) => unknown;
}
