import { Suspense } from "react";
import { passGate, scope } from "../db";
import { Ready } from "../forms";

/** A part that the test can hold back, so that the answer is on the screen while its body is still streaming. */
async function Late() {
  await passGate(await scope());
  return null;
}

export default async function Page({ searchParams }) {
  return (
    <>
      <Ready page="done" />
      <output>{(await searchParams).text}</output>
      <Suspense>
        <Late />
      </Suspense>
    </>
  );
}
