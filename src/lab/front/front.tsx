"use client";
import { useState, useSyncExternalStore, type ReactNode } from "react";
import { Shop, type ShopProps } from "../../shop/ui/shop";
import { DoubleClick } from "./double-click";
import { Panel } from "./panel";
import { createWiretap, type Tapped } from "./wiretap";

/** The shop with the lab's panel beside it. `newest` is the number of the guest's last order so far. */
export function Front({ newest, ...shop }: ShopProps & { newest: number }): ReactNode {
  const [first] = useState<Tapped>({ protection: true, attempts: [], after: newest });
  const [wiretap] = useState(() => createWiretap(shop.guestId, first));
  const tapped = useSyncExternalStore(wiretap.subscribe, wiretap.getState, () => first);
  const panel = <Panel {...tapped} startOver={wiretap.startOver} />;
  return <Shop {...shop} send={wiretap.send} action={<DoubleClick />} aside={panel} />;
}
