import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { env } from "../../../../server/env";
import { QUOTES } from "../../../../lab/explain/quotes";
import { WHY } from "../../../../lab/explain/why";
import { SCENARIO_IDS, SCENARIOS, type ScenarioId } from "../../../../lab/scenarios";
import { ScenarioView } from "../../../../lab/ui/scenario-view";
import { Source } from "../../../../lab/ui/source";
import { VARIANT_IDS } from "../../../../lab/variants/names";

interface Props {
  params: Promise<{ scenario: string }>;
}

async function scenarioOf({ params }: Props): Promise<ScenarioId> {
  const { scenario } = await params;
  const known = SCENARIO_IDS.find((id) => id === scenario);
  return known && env.LAB ? known : notFound();
}

export async function generateMetadata(props: Props): Promise<Metadata> {
  const { title, story } = SCENARIOS[await scenarioOf(props)];
  return { title: `${title} · Lab`, description: story };
}

export default async function Page(props: Props): Promise<ReactNode> {
  const scenario = await scenarioOf(props);
  const explanations = VARIANT_IDS.map((variant) => {
    const [quote, ...sentences] = WHY[variant][scenario];
    return { variant, why: sentences.join(" "), source: <Source key={variant} quote={QUOTES[quote]} /> };
  });
  return <ScenarioView scenario={scenario} explanations={explanations} />;
}
