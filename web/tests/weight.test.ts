import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

const MAX_GZIPPED_BYTES = 600_000;

test("the whole site is under 600 KB gzipped", (context) => {
  const sizes = readdirSync("dist").map((name) => ({ name, bytes: gzipSync(readFileSync(`dist/${name}`)).length }));
  const total = sizes.reduce((sum, { bytes }) => sum + bytes, 0);
  context.diagnostic(`${total} bytes: ${sizes.map(({ name, bytes }) => `${name} ${bytes}`).join(", ")}`);
  assert.ok(total < MAX_GZIPPED_BYTES, `${total} bytes`);
});
