export { RunsProvider as default } from "../../../lab/ui/runs";
