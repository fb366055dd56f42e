import { queue } from "../server/jobs";

export const queues = { charge: queue("charge"), receipt: queue("receipt") };
