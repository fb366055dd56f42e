"use client";

export default function Failed({ reset }) {
  return <button onClick={reset}>Try again</button>;
}
