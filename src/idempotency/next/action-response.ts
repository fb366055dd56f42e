/** Reads from the response to a server action whether the person has learnt the outcome. */
import { outcomeShown } from "./clicks";

const isRedirect = ({ headers }: Response): boolean => headers.has("X-Action-Redirect");
const isReactPayload = ({ headers }: Response): boolean =>
  !!headers.get("Content-Type")?.includes("x-component");

/** A gateway's page is no result, and neither is a thrown error, which may have come after the commit. */
export const isRedirectOrReturnValue = (response: Response): boolean =>
  response.status < 400 && (isRedirect(response) || isReactPayload(response));

/** Resolves when the answer is all here, or Next has acted on its beginning. Rejects if it breaks off first. */
export async function answerReceived(response: Response): Promise<unknown> {
  // Next follows a redirect to another site without reading the body, and this page may be gone before the body ends.
  if (!isReactPayload(response)) return;
  const signs = [response.clone().arrayBuffer(), outcomeShown()];
  return Promise.race(isRedirect(response) ? [...signs, leavingForAnotherPage()] : signs);
}

/** The part of the Navigation API's event that we read. TypeScript 5 has no types for it. */
type NavigateEvent = Event & { navigationType: string; destination: { sameDocument: boolean } };

/** After a deploy, or into another root layout, Next follows a redirect by loading a whole page. */
function leavingForAnotherPage(): Promise<void> {
  const { navigation } = window as { navigation?: EventTarget };
  return new Promise((resolve) => {
    const onNavigate = (event: Event): void => {
      const { navigationType, destination } = event as NavigateEvent;
      if (!destination.sameDocument && navigationType !== "reload") resolve();
    };
    navigation?.addEventListener("navigate", onNavigate, { once: true });
  });
}
