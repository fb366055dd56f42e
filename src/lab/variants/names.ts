export const VARIANT_IDS = ["unprotected", "check-then-act", "placeholder", "lease", "protected"] as const;

export type VariantId = (typeof VARIANT_IDS)[number];

const FLAWED = "Flawed on purpose";

export const VARIANT_NAMES: Record<VariantId, { label: string; title: string; summary: string }> = {
  unprotected: { label: FLAWED, title: "No key", summary: "Every request runs" },
  "check-then-act": { label: FLAWED, title: "Check, then act", summary: "A Map in memory" },
  placeholder: { label: FLAWED, title: "Empty row first", summary: "A placeholder in SQL" },
  lease: { label: "Good libraries", title: "Lease", summary: "Lock, work, record" },
  protected: { label: "This shop", title: "Order Once", summary: "One transaction" },
};

/** Whether it has the shop's page, which saves its key, and the shop's database client, which joins a transaction. */
export const hasShopParts = (variant: VariantId): boolean => variant === "lease" || variant === "protected";
