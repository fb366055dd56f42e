export { default } from "../buy/loading";
