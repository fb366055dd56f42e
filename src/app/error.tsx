"use client";
import type { ReactNode } from "react";

export default function Unavailable(): ReactNode {
  return (
    <div className="apology">
      <h1>We cannot show this page just now</h1>
      <p className="muted">If you were placing an order, this tab picks it up when the page is back.</p>
      <button type="button" className="button" onClick={() => location.reload()}>
        Try again
      </button>
    </div>
  );
}
