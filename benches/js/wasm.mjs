// Times hashloom's WebAssembly beside poseidon-lite. docs/internals/performance.md says how to run it.
// Each argument is a build of benches/src/bin/wasm.rs, and gets a column.

import { strict as assert } from "node:assert";
import { readFile } from "node:fs/promises";
import { poseidon2 } from "poseidon-lite";

/** @typedef {(calls: number) => bigint} Chain */

const TURNS = 200;
const CALLS = 8;

/** @type {Chain} */
function poseidonLite(calls) {
  let node = 0n;
  for (let call = 0; call < calls; call++) node = poseidon2([node, 1n]);
  return BigInt.asIntN(64, node);
}

/**
 * @param {string} path
 * @returns {Promise<Map<string, Chain>>}
 */
async function chainsOf(path) {
  const { instance } = await WebAssembly.instantiate(await readFile(path));
  const functions = Object.entries(instance.exports).filter(([, it]) => typeof it === "function");
  return new Map(functions.map(([name, it]) => [name, /** @type {Chain} */ (it)]));
}

/**
 * The least nanoseconds for a call of each chain. They take turns, so that other load is shared.
 * @param {Chain[]} chains
 * @returns {number[]}
 */
function race(chains) {
  const least = chains.map(() => Infinity);
  for (let turn = 0; turn < TURNS; turn++) {
    chains.forEach((chain, index) => {
      const start = process.hrtime.bigint();
      chain(CALLS);
      least[index] = Math.min(least[index], Number(process.hrtime.bigint() - start) / CALLS);
    });
  }
  return least.map(Math.round);
}

const builds = await Promise.all(process.argv.slice(2).map(chainsOf));
assert(builds.length > 0, "give the path of wasm.wasm");
for (const name of builds[0].keys()) {
  const chains = builds.flatMap((build) => build.get(name) ?? []);
  const hasPeer = name === "poseidon_bn254_t3";
  if (hasPeer) chains.push(poseidonLite);
  for (const chain of chains) assert.equal(chain(CALLS), chains[0](CALLS), `${name} differs`);
  // Node optimises only what has run for a while.
  for (const chain of chains) chain(2000);
  const note = hasPeer ? "ns, the last being poseidon-lite" : "ns";
  console.log(name.replaceAll("_", "-").padEnd(26), race(chains).join("\t"), note);
}
