import { testUpgradeFrom } from "./upgrade";

await testUpgradeFrom("0.1.0");
