import { once } from "node:events";
import { createHTTPServer } from "@trpc/server/adapters/standalone";
import { appRouter } from "./router";
import { createContext } from "./trpc";

const server = createHTTPServer({ router: appRouter, createContext }).listen(0, "127.0.0.1");
await once(server, "listening");
const address = server.address();

export const apiUrl = `http://127.0.0.1:${typeof address === "object" && address?.port}`;
export const headers = { authorization: "first user" };
