import { issueGuest } from "../../../server/guest";
import { jsonRoute } from "../../../server/http/json-route";

export const { GET, POST, PUT, PATCH, DELETE } = jsonRoute({
  POST: () => Response.json({ token: issueGuest().token }, { status: 201 }),
});
