// Times a Groth16 proof of a Merkle path with hashloom and with snarkjs, on one .zkey, natively and in
// Chromium. docs/internals/performance.md says how to run it.
// The arguments are a prepared .ptau, the build of benches/src/bin/groth16.rs, and the folder in this
// repository to which wasm-bindgen has written that program.

import { strict as assert } from "node:assert";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { groth16, zKey } from "snarkjs";
import { withPage } from "./chromium.mjs";

/** @typedef {{load?: number, prove: number, proof: import("snarkjs").Groth16Proof}} Run */

const TURNS = 9;
const [ptau, program, folder] = process.argv.slice(2);
const [r1cs, wtns, first, zkey] = ["r1cs", "wtns", "0.zkey", "zkey"].map((it) => `${folder}/path.${it}`);

execFileSync(program, [r1cs, wtns]);
await zKey.newZKey(r1cs, ptau, first);
await zKey.contribute(first, zkey, "benchmark", randomUUID());
const [key, files] = [await zKey.exportVerificationKey(zkey), [zkey, wtns].map((it) => readFileSync(it))];
const { publicSignals } = await groth16.prove(files[0], files[1]);

/** @param {number[]} times */
const median = (times) => Math.round(times.sort((a, b) => a - b)[times.length >> 1]);

await withPage("examples/browser/index.html", async (page) => {
  await page.addScriptTag({ url: "/node_modules/snarkjs/build/snarkjs.min.js" });
  const browser = await page.evaluateHandle(
    async (paths) => {
      const [module, ...files] = paths.map((path) => `/${path}`);
      const hashloom = await import(module);
      await hashloom.default();
      const [zkey, wtns] = await Promise.all(files.map(async (it) => (await fetch(it)).bytes()));
      return { hashloom, zkey, wtns, snarkjs: Reflect.get(globalThis, "snarkjs") };
    },
    [`${folder}/groth16.js`, zkey, wtns],
  );

  /** @type {Record<string, () => Promise<Run>>} */
  const provers = {
    hashloom: async () => JSON.parse(execFileSync(program, [zkey], { encoding: "utf8" })),
    "snarkjs in Node": async () => {
      const [start, { proof }] = [performance.now(), await groth16.prove(files[0], files[1])];
      return { prove: performance.now() - start, proof };
    },
    "hashloom in Chromium": () => browser.evaluate((it) => JSON.parse(it.hashloom.prove(it.zkey))),
    "snarkjs in Chromium": () =>
      browser.evaluate(async ({ snarkjs, zkey, wtns }) => {
        const [start, { proof }] = [performance.now(), await snarkjs.groth16.prove(zkey, wtns)];
        return { prove: performance.now() - start, proof };
      }),
  };

  // They take turns, so that other load is shared.
  const runs = Object.keys(provers).map(() => /** @type {Run[]} */ ([]));
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [index, prove] of Object.values(provers).entries()) runs[index].push(await prove());
  }
  for (const [index, name] of Object.keys(provers).entries()) {
    for (const { proof } of runs[index]) assert(await groth16.verify(key, publicSignals, proof), name);
    const load = median(runs[index].map((run) => run.load ?? 0));
    const prove = median(runs[index].map((run) => run.prove));
    console.log(`${name.padEnd(22)} ${prove} ms${load ? `, after ${load} ms to load and check the keys` : ""}`);
  }
});
// snarkjs leaves its threads running.
process.exit(0);
