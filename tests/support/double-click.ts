import { chromium, expect } from "@playwright/test";
import { executablePath } from "../playwright.config";

const PATIENCE = { timeout: 90_000 };

/** Does what the README tells a newcomer to. Returns how many requests the page sent, and what they left. */
export async function doubleClickAt(url) {
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    const button = (name) => page.getByRole("button", { name });
    const keys = [];
    page.on("request", (request) => keys.push(request.headers()["idempotency-key"] ?? []));
    await page.goto(url, PATIENCE);
    await expect(button("Double-click for me")).toBeEnabled(PATIENCE);
    await button("Use sample details").click();
    await button("Place order").dblclick();
    await expect(page.getByRole("status", { name: "Counts" })).toHaveText(/1 receipt/, PATIENCE);

    const { orders } = await page.evaluate(() => fetch("/api/orders").then((response) => response.json()));
    return {
      requests: keys.flat().length,
      keys: new Set(keys.flat()).size,
      orders: orders.map(({ status }) => status),
    };
  } finally {
    await browser.close();
  }
}

export const ONE_ORDER = { requests: 2, keys: 1, orders: ["paid"] };
