const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

export const formatCents = (cents: number): string => dollars.format(cents / 100);

export const totalCents = (items: { priceCents: number; quantity: number }[]): number =>
  items.reduce((sum, { priceCents, quantity }) => sum + priceCents * quantity, 0);
