/** Puts the page in Suspense, so that with cacheComponents its form streams into a static shell. */
export default function Loading() {
  return <p>Loading</p>;
}
