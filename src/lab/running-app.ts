import type { App } from "./lab";

// The command line starts the database and the workers, and Next's bundles each load their own copy of
// this module. `globalThis` is the one place where they all meet, and so share one pool.
const meetingPoint = globalThis as { orderOnceApp?: App };

export function setRunningApp(app: App): void {
  meetingPoint.orderOnceApp = app;
}

export function runningApp(): App {
  if (meetingPoint.orderOnceApp) return meetingPoint.orderOnceApp;
  throw new Error("Start the app with `npm run dev` or `npm start`, which also start its database.");
}
