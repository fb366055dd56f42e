import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { runningApp } from "../../lab/running-app";
import { Matrix } from "../../lab/ui/matrix";

export const metadata: Metadata = { title: "Lab" };

export default async function Page(): Promise<ReactNode> {
  await connection();
  if (!runningApp().lab) notFound();
  return <Matrix />;
}
