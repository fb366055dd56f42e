import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { networkInterfaces } from "node:os";
import type { Env } from "../server/env";
import { StartError } from "../server/start-error";

/** Binds the port, and returns the addresses at which a browser finds it. */
export async function listen(server: Server, { PORT, HOST }: Env): Promise<{ port: number; urls: string[] }> {
  try {
    await once(server.listen(PORT, HOST), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE")
      throw new StartError(`Port ${PORT} is in use. Stop what is using it, or set PORT.`);
    throw new StartError(`Cannot listen on ${HOST}, port ${PORT} (${code}). Check HOST and PORT.`);
  }
  const { port } = server.address() as AddressInfo;
  return { port, urls: hostNames(HOST).map((name) => `http://${name}:${port}`) };
}

function hostNames(host: string): string[] {
  if (host === "127.0.0.1") return ["localhost"];
  if (host !== "0.0.0.0" && host !== "::") return [host.includes(":") ? `[${host}]` : host];
  const onLan = Object.values(networkInterfaces())
    .flatMap((list) => list ?? [])
    .filter(({ family, internal }) => family === "IPv4" && !internal);
  return ["localhost", ...onLan.map(({ address }) => address)];
}
