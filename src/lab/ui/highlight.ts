import hljs from "highlight.js/lib/core";
import diff from "highlight.js/lib/languages/diff";
import json from "highlight.js/lib/languages/json";
import plaintext from "highlight.js/lib/languages/plaintext";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";

for (const [name, grammar] of Object.entries({ diff, json, plaintext, sql, typescript })) {
  hljs.registerLanguage(name, grammar);
}

/** Escaped HTML for the inside of a `<code>`, coloured by highlight.css. Other languages stay plain. */
export function highlight(code: string, language: string): string {
  return hljs.highlight(code, { language: hljs.getLanguage(language) ? language : "plaintext" }).value;
}
