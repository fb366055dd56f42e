import { hostname, networkInterfaces } from "node:os";

process.env.NEXT_TELEMETRY_DISABLED = "1";

const ownAddresses = Object.values(networkInterfaces()).flatMap(
  (list) => list?.map(({ address }) => address) ?? [],
);

/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  devIndicators: false,
  // The app logs each keyed attempt itself, and a line for every poll would bury those.
  logging: { incomingRequests: { ignore: [/^\/api\//] } },
  // So that a room can open the presenter's `npm run dev` over the LAN.
  allowedDevOrigins: [...ownAddresses, hostname(), `${hostname()}.local`],
  // `npm run check` runs tsc.
  typescript: { ignoreBuildErrors: true },
};
