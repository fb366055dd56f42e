import type { IncomingMessage } from "node:http";

export const userIdOf = (request: IncomingMessage) => request.headers.authorization;
