import { expect, test } from "vitest";
import { quotes } from "./verify";

const SOURCE = "claim();\r\n  work();\r\n\r\n  save();\r\ncommit();\r\n";

test.each([
  ["whole lines at another indent", "work();\nsave();", true],
  ["a marked gap", "claim();\n// …\ncommit();", true],
  ["an unmarked gap", "claim();\ncommit();", false],
  ["passages out of order", "save();\n// …\nclaim();", false],
  ["one line twice", "work();\n// …\nwork();", false],
  ["part of a line", "work(", false],
])("an excerpt with %s: %j is %s", (_, excerpt, holds) => {
  expect(quotes(excerpt, SOURCE)).toBe(holds);
});
