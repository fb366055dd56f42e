export { buildIfMissing as setup } from "./process";
