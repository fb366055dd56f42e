import type { VariantId } from "../../variants/names";
import { checkThenAct } from "./check-then-act";
import { placeholder } from "./placeholder";
import { protectedShop } from "./protected";
import type { Column } from "./shared";
import { unprotected } from "./unprotected";

export const WHY: Record<VariantId, Column> = {
  unprotected,
  "check-then-act": checkThenAct,
  placeholder,
  protected: protectedShop,
};
