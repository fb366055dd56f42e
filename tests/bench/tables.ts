/** Each result under its name: a table where it has rows, and a line where it has none. */
export function printResults(results) {
  for (const [name, result] of Object.entries(results)) {
    if (name === "machine")
      console.log(
        Object.entries(result)
          .map((pair) => pair.join(" "))
          .join(", "),
      );
    else if (name === "browser") console.log(`\nbrowser: ${result} bytes, minified and gzipped`);
    else {
      console.log(`\n${name}${result.rounds ? `: medians of ${result.rounds} rounds` : ""}`);
      console.table(result.runs ?? result);
    }
  }
}
