import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { env } from "../../../../server/env";
import { SCENARIO_IDS, SCENARIOS, type ScenarioId } from "../../../../lab/scenarios";
import { ScenarioPage } from "../../../../lab/ui/scenario-page";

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
  return <ScenarioPage scenario={await scenarioOf(props)} />;
}
