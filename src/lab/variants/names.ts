export const VARIANT_IDS = ["unprotected", "check-then-act", "placeholder", "protected"] as const;

export type VariantId = (typeof VARIANT_IDS)[number];

export const VARIANT_NAMES: Record<VariantId, { title: string; summary: string; flawed: boolean }> = {
  unprotected: { title: "No key", summary: "Every request runs", flawed: true },
  "check-then-act": { title: "Check, then act", summary: "A Map in memory", flawed: true },
  placeholder: { title: "Empty row first", summary: "A placeholder in SQL", flawed: true },
  protected: { title: "Order Once", summary: "One transaction", flawed: false },
};
