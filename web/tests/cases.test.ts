// `cargo test` holds the native build to what the cases expect. This holds the browser's build to the native one.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browse, oddsmithReport } from "./site";
import { startWorker } from "./worker";

/** Without what may differ: the script's name, and random draws. */
function comparable(json: string): unknown {
  return JSON.parse(json, (key, value) => (key === "file" || key === "draws" ? undefined : value));
}

function casesIn(file: string): { name: string; script: string }[] {
  const [, ...cases] = readFileSync(`../tests/cases/${file}.cases`, "utf8").split(/^== /m);
  return cases.map((text) => {
    const [name = "", ...lines] = text.split("\n");
    return { name, script: lines.filter((line) => !line.startsWith("=> ")).join("\n") };
  });
}

for (const file of ["core", "programs", "libraries"]) {
  browse(`the ${file} cases give the same exact answers as on the command line`, async (page) => {
    const ask = await startWorker(page);
    const cases = casesIn(file);
    assert.ok(cases.length > 0);
    for (const { name, script } of cases) {
      await ask({ run: { script } });
      const { text } = await ask({ write: "json" });
      assert.deepEqual({ name, report: comparable(text) }, { name, report: comparable(oddsmithReport(script)) });
    }
  });
}
