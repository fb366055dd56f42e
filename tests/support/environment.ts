// Runs before each test file, and so before `env` and the pool are made from these variables.
import { UNSET } from "./settings";

// The address only tells the pool that it is for a server. `startTestApp` gives it a database of its own.
Object.assign(process.env, UNSET, { DATABASE_URL: process.env.TEST_DATABASE_URL ?? "" });
