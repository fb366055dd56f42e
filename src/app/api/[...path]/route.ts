import { serveApi } from "../../../lab/routes";
import { runningApp } from "../../../lab/running-app";

const serve = (request: Request): Promise<Response> => serveApi(runningApp(), request);

export { serve as DELETE, serve as GET, serve as PATCH, serve as POST, serve as PUT };
