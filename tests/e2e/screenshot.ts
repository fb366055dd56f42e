// `npm run screenshot` redraws the README's picture from a real double click on the production build.
import { chromium } from "@playwright/test";
import config from "../playwright.config";
import { startServer } from "./server";

const server = await startServer();
const browser = await chromium.launch(config.use.launchOptions);
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 750 }, deviceScaleFactor: 1.5 });
  await page.goto(server.url);
  await page.getByRole("button", { name: "Use sample details" }).click();
  await page.getByRole("button", { name: "Place order" }).dblclick();
  await page.getByText("1 receipt").waitFor();
  await page.getByText("Your receipt is in your inbox").waitFor();
  await page.screenshot({ path: "docs/images/checkout.png" });
} finally {
  await browser.close();
  await server.stop();
}
