"use client";
import { useQuery } from "@tanstack/react-query";
import { createContext, use, useEffect, useState, useSyncExternalStore, type ReactNode } from "react";
import { useSubmission, type UseSubmissionResult } from "../../idempotency/react";
import type { Product } from "../catalogue";
import { orderInput, type OrderInput } from "../input";
import type { Order } from "../orders/order";
import { FIRST_DRAFT, toDraft, toInput, type Draft } from "./draft";
import { useSession } from "./session";

/** What the catalogue, the form and the confirmation share. */
interface Checkout extends Omit<UseSubmissionResult<OrderInput, Order>, "submit"> {
  products: Product[];
  draft: Draft;
  edit: (changes: Partial<Draft>) => void;
  /** What is wrong with the draft, by field, once the shopper has tried to send it. */
  problems: Partial<Record<string, string>>;
  /** False until the page's script runs, when a click would be lost. */
  ready: boolean;
  /** A submission's input is frozen with its key, so the form cannot change until that one is settled. */
  locked: boolean;
  /** Returns the first field that stops the order, if any. */
  place: () => string | undefined;
}

const CheckoutContext = createContext<Checkout | undefined>(undefined);

export function useCheckout(): Checkout {
  const checkout = use(CheckoutContext);
  if (!checkout) throw new Error("useCheckout needs a CheckoutProvider above it.");
  return checkout;
}

export function CheckoutProvider(props: { products: Product[]; children: ReactNode }): ReactNode {
  const { client, keyed } = useSession();
  const { submit, ...submission } = useSubmission<OrderInput, Order>(
    "checkout",
    client.order.create.mutate,
    keyed,
  );
  const { state } = submission;
  const { data: products, refetch } = useQuery({
    queryKey: ["products"],
    queryFn: () => client.product.list.query(),
    initialData: props.products,
  });
  // A rejection means that the stock or a price is not what the page showed.
  useEffect(() => void (state.status === "rejected" && refetch()), [state, refetch]);

  const [draft, setDraft] = useState(FIRST_DRAFT);
  const [checked, setChecked] = useState(false);
  // After a reload, the saved submission fills the form again.
  const [shownKey, setShownKey] = useState<string>();
  if ("input" in state && state.key !== shownKey) {
    setShownKey(state.key);
    setDraft(toDraft(state.input));
  }

  const ready = useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
  const locked = !ready || (state.status !== "idle" && state.status !== "rejected");
  const { data: input, error } = orderInput.safeParse(toInput(draft, products));
  const problems = error?.issues.map(({ path, message }) => [path.join("."), message] as const) ?? [];

  const checkout: Checkout = {
    ...submission,
    products,
    draft,
    edit: (changes) => setDraft((before) => ({ ...before, ...changes })),
    problems: checked ? Object.fromEntries(problems) : {},
    ready,
    locked,
    place() {
      setChecked(!input);
      if (input) submit(input);
      return problems[0]?.[0];
    },
  };
  return <CheckoutContext value={checkout}>{props.children}</CheckoutContext>;
}

const neverChanges = (): (() => void) => () => {};
