import { jsonRoute } from "../../../server/http/json-route";

/** Any other path under /api is a 404 in JSON, where Next would send its HTML page. */
export const { GET, POST, PUT, PATCH, DELETE } = jsonRoute({});
