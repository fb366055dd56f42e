import { testUpgradeFrom } from "./upgrade";

await testUpgradeFrom("0.2.0");
