import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { env } from "../../../../server/env";
import { findPage, type Page } from "../../../../workshop/pages";
import { Reader } from "../../../../workshop/ui/reader";

interface Props {
  params: Promise<{ path?: string[] }>;
}

async function requested({ params }: Props): Promise<Page> {
  const { path = [] } = await params;
  return (env.LAB ? findPage(path) : undefined) ?? notFound();
}

export async function generateMetadata(props: Props): Promise<Metadata> {
  return { title: (await requested(props)).title };
}

export default async function WorkshopPage(props: Props): Promise<ReactNode> {
  return <Reader page={await requested(props)} />;
}
