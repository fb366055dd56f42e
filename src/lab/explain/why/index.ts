import type { VariantId } from "../../variants/names";
import { checkThenAct } from "./check-then-act";
import { lease } from "./lease";
import { placeholder } from "./placeholder";
import { orderOnce } from "./protected";
import type { Column } from "./shared";
import { unprotected } from "./unprotected";

export const WHY: Record<VariantId, Column> = {
  unprotected,
  "check-then-act": checkThenAct,
  placeholder,
  lease,
  protected: orderOnce,
};
