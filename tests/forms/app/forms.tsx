"use client";
import { useActionState, useEffect, useState } from "react";

/** A form that shows what its action returned. */
export function StateForm({ action, label, children }) {
  const [message, dispatch, pending] = useActionState(action, "");
  return (
    <form action={dispatch} aria-label={label} aria-busy={pending}>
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

/** Tells the test that the scripts of the page around it have started. */
export function Ready({ page }) {
  const [isReady, setReady] = useState(false);
  useEffect(() => setReady(true), []);
  return <h1 data-ready={isReady}>{page}</h1>;
}
