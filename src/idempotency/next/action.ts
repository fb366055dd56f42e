import { attempt, readKey } from "../core/attempt";
import { fingerprint, formEntries } from "../core/fingerprint";
import { asksToCancel } from "../core/key";
import { valueOf } from "../core/once";
import { withDefaults, type Options } from "../core/options";
import { readRedirect } from "../core/redirect";
import { IdempotencyError } from "../core/refusals";
import type { Store } from "../core/store";
import { CANCEL_HEADER, KEY_HEADER } from "../protocol";

type Scope = string | null | undefined;

/** Options of {@link idempotentAction}. */
export interface ActionOptions<Tx, Refused = never> extends Options<FormData> {
  store: Store<Tx>;
  /** Who is calling, as a stable id. With none, the action throws. */
  scope: () => Scope | Promise<Scope>;
  /** Tells this action from another that the same form can submit to. Default: the id that Next gives it. */
  name?: string;
  /** What to return when the key is refused or cancelled. By default the action throws the error. */
  onRefusal?: (error: IdempotencyError) => Refused;
}

/** Fits both `<form action>` and `useActionState`. */
export interface Action<Value> {
  (form: FormData): Promise<Value>;
  // Last, because that is the signature from which `useActionState` infers its types.
  (previous: unknown, form: FormData): Promise<Value>;
}

/** What is stored. Rows outlive releases: add to this, never change it. */
type Stored<Value> = { value: Value } | { redirect: string };

/**
 * Makes a server action run once for each submission of a form that holds an `<IdempotencyKeyField />`.
 * The action gets the form alone, since the previous state differs between the two halves of a double click.
 *
 * @example
 * export const book = idempotentAction({ store, scope: currentUserId }, async (db, form) => { … });
 */
export function idempotentAction<Tx, Value, Refused = never>(
  options: ActionOptions<Tx, Refused>,
  action: (db: Tx, form: FormData) => Value | PromiseLike<Value>,
): Action<Value | Refused> {
  const settings = withDefaults(options);
  const { store, onRefusal } = options;

  async function work(db: Tx, form: FormData): Promise<Stored<Value>> {
    try {
      return { value: await action(db, form) };
    } catch (error) {
      const redirect = readRedirect(error)?.digest;
      if (redirect) return { redirect };
      throw error;
    }
  }

  return async function submit(...args: unknown[]): Promise<Value | Refused> {
    // React puts this id on each function that a "use server" file exports.
    const name = options.name ?? (submit as { $$id?: string }).$$id;
    const sent = args.at(-1);
    if (!(sent instanceof FormData)) throw new Error("An idempotent action takes a form's FormData, last.");
    const field = readKey(sent.get(KEY_HEADER));
    const data = fingerprint(name ?? "", await formEntries(ownFields(sent)));
    const call = {
      source: sent,
      store,
      scope: await options.scope(),
      // The field outlives a submission, so other data makes another key.
      key:
        typeof field === "string"
          ? data
            ? `${field}:${data}`
            : { refused: "unsupported-input" as const }
          : field,
      path: options.name ?? "action()",
      // With neither, only its source tells this action from another, whose answer it must not replay.
      input: () => name ?? String(action),
      cancel: asksToCancel(sent.get(CANCEL_HEADER) as string | null),
    };
    const result = await attempt(settings, call, async (db) => ({
      ok: true,
      data: await work(db, ownFields(sent)),
    }));

    let stored: Stored<Value>;
    try {
      stored = valueOf(result) as Stored<Value>;
    } catch (thrown) {
      const { reason, cause } = thrown as IdempotencyError;
      const error = new IdempotencyError(reason, { cause, message: ADVICE[reason] });
      if (onRefusal) return onRefusal(error);
      throw error;
    }
    if ("redirect" in stored) throw Object.assign(new Error("NEXT_REDIRECT"), { digest: stored.redirect });
    return stored.value;
  };
}

const ADVICE: Partial<Record<IdempotencyError["reason"], string>> = {
  "key-missing": "This form has no key. Put an <IdempotencyKeyField /> in it.",
  "key-reused": "This form was already submitted to another action. Give each of its actions a `name`.",
};

/** The form without our two fields and React's, which differ between a click and its repeat. */
function ownFields(sent: FormData): FormData {
  const form = new FormData();
  for (const [name, value] of sent) {
    if (name !== KEY_HEADER && name !== CANCEL_HEADER && !name.startsWith("$ACTION_"))
      form.append(name, value);
  }
  return form;
}
