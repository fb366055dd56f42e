import type { ReactNode } from "react";
import { QUOTES } from "../explain/quotes";
import { WHY } from "../explain/why";
import type { ScenarioId } from "../scenarios";
import { VARIANT_IDS } from "../variants/names";
import { ScenarioView } from "./scenario-view";
import { Source } from "./source";

/** The part of a scenario's page that only the server can make: it reads the source files. */
export function ScenarioPage({ scenario }: { scenario: ScenarioId }): ReactNode {
  const explanations = VARIANT_IDS.map((variant) => {
    const [quote, ...sentences] = WHY[variant][scenario];
    return { variant, why: sentences.join(" "), source: <Source key={variant} quote={QUOTES[quote]} /> };
  });
  return <ScenarioView scenario={scenario} explanations={explanations} />;
}
