"use client";

export default function Failed({ reset }) {
  return (
    <html lang="en">
      <body>
        <button onClick={reset}>Try again</button>
      </body>
    </html>
  );
}
