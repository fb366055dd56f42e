"use client";
import { useActionState, useEffect, useState } from "react";

/** A form that shows what its action returned. */
export function StateForm({ action, label, children }) {
  const [message, dispatch, pending] = useActionState(action, "");
  return (
    <form action={dispatch} aria-label={label} aria-busy={pending} data-ready={useIsReady()}>
      {children}
      <output>{message}</output>
    </form>
  );
}

/** A form that stays on the page when its answer is lost. */
export function CatchingForm({ action, children }) {
  const [message, setMessage] = useState("");
  const send = (form) => action(form).then(setMessage, () => setMessage("No answer"));
  return (
    <form action={send} aria-label="Catching">
      {children}
      <output>{message}</output>
    </form>
  );
}

/** Tells the test that the scripts of this part of the page have started. */
function useIsReady() {
  const [isReady, setReady] = useState(false);
  useEffect(() => setReady(true), []);
  return isReady;
}

export function Ready({ page }) {
  return <h1 data-ready={useIsReady()}>{page}</h1>;
}
