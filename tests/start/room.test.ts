// A presenter's laptop and a visitor's, as two network namespaces with a cable between them.
import { expect, test } from "vitest";
import { ONE_ORDER } from "../support/double-click";
import { launch, START, startProcess } from "../support/process";
import { dataFolder } from "./data-folder";
import { newNamespace } from "./namespace";

async function connectLaptops() {
  const presenter = await newNamespace("net");
  const visitor = await newNamespace("net", { beside: presenter });
  presenter.run(`ip link add cable type veth peer name cable netns ${visitor.pid}`);
  for (const [index, laptop] of [presenter, visitor].entries()) {
    laptop.run(`ip address add 10.0.0.${index + 1}/24 dev cable; ip link set cable up; ip link set lo up`);
  }
  return {
    serve: (...flags) =>
      startProcess({ DATA_DIR: dataFolder() }, { command: presenter.enter([...START, ...flags]) }),
    visit(script) {
      const command = [process.execPath, "--import", "tsx", "--input-type", "module", "--eval", script];
      return launch({}, { command: visitor.enter(command) }).ended;
    },
  };
}

// Plain HTTP to another machine is no secure context, so the page has no `crypto.randomUUID` there.
test("at the address that --host 0.0.0.0 prints, a double click from another machine leaves one order", async () => {
  const { serve, visit } = await connectLaptops();
  const { port, printed } = await serve("--host", "0.0.0.0");
  const url = `http://10.0.0.1:${port}`;
  expect(printed.stdout).toContain(`ready at http://localhost:${port} and ${url}\n`);

  const { stdout, stderr } = await visit(`
    import { doubleClickAt } from "./tests/support/double-click";
    console.log(JSON.stringify(await doubleClickAt("${url}")));`);

  expect(stdout.trim(), stderr).toBe(JSON.stringify(ONE_ORDER));
});

test("without --host, another machine is refused", async () => {
  const { serve, visit } = await connectLaptops();
  const { port } = await serve();

  expect((await visit(`await fetch("http://10.0.0.1:${port}")`)).stderr).toContain("ECONNREFUSED");
});
