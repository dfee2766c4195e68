// Runs the JavaScript clients of other systems on fixed inputs, and writes their answers to vectors/data.

import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { CompactTypeField, CompactTypeVector, transientHash } from "@midnight-ntwrk/compact-runtime";
import { poseidonHash as zkLoginHash } from "@mysten/sui/zklogin";
import * as starknet from "@scure/starknet";
import { buildPoseidonReference } from "circomlibjs";
import { Field, MerkleTree, Poseidon } from "o1js";
import * as bls from "poseidon-bls12381";

/** @typedef {{ input: string[], output: string[] }} Case */

/**
 * Words of 248 bits that look random, and so fit every field here.
 * @param {number} count
 * @returns {bigint[]}
 */
function words(count) {
  const digest = (/** @type {number} */ index) => createHash("sha256").update(`${count} ${index}`).digest("hex");
  return Array.from({ length: count }, (_, index) => BigInt(`0x${digest(index).slice(2)}`));
}

/**
 * A case for a message of each length.
 * @param {number[]} lengths
 * @param {(input: bigint[]) => bigint | bigint[]} run
 * @returns {Case[]}
 */
function cases(lengths, run) {
  const hex = (/** @type {bigint} */ word) => `0x${word.toString(16)}`;
  return lengths.map(words).map((input) => ({ input: input.map(hex), output: [run(input)].flat().map(hex) }));
}

/**
 * @param {string} name
 * @param {string} source
 * @param {Record<string, string | unknown[]>} fields
 * @returns {void}
 */
function write(name, source, fields) {
  const lines = Object.entries({ checked_against: source, ...fields }).map(([key, value]) => {
    const items = Array.isArray(value) && value.map((item) => `  ${JSON.stringify(item)}`).join(",\n");
    return ` "${key}": ${items ? `[\n${items}\n ]` : JSON.stringify(value)}`;
  });
  writeFileSync(new URL(`../../data/${name}.json`, import.meta.url), `{\n${lines.join(",\n")}\n}\n`);
}

const provenance = "deployment";

/** @returns {void} */
function recordStarknet() {
  const source = "@scure/starknet 2.4.0";
  write("poseidon-stark252-t3", source, {
    provenance,
    permute: cases([3], (state) => starknet.poseidonSmall(state)),
    compress: cases([2], ([left, right]) => starknet.poseidonHash(left, right)),
    hash: cases([0, 1, 2, 3, 4, 7], (message) => starknet.poseidonHashMany(message)),
  });
  write("hashes/starknet-fixed", source, {
    function: "poseidonHash and poseidonHashSingle",
    cases: cases([2, 1], ([x, y]) => (y === undefined ? starknet.poseidonHashSingle(x) : starknet.poseidonHash(x, y))),
  });
}

/** @returns {void} */
function recordStellar() {
  const source = "poseidon-bls12381 1.0.2";
  const hashes = [bls.poseidon1, bls.poseidon2, bls.poseidon3, bls.poseidon4, bls.poseidon5];
  const hash = (/** @type {bigint[]} */ message) => hashes[message.length - 1](message);
  write("hashes/stellar-odd", source, { function: "poseidon1, 3 and 5", cases: cases([1, 3, 5], hash) });

  // The package keeps each width's constants to itself, but hands them to this function.
  const inner = createRequire(import.meta.url)("poseidon-bls12381/lib/poseidon");
  const { poseidonPermutation } = inner;
  /** @type {bigint[]} */
  let state = [];
  inner.poseidonPermutation = (/** @type {unknown[]} */ ...all) => {
    state = poseidonPermutation(...all);
    return state;
  };
  for (const width of [3, 5]) {
    const answers = cases([width - 1], hash);
    const [{ input, output }] = cases([width - 1], () => state);
    write(`poseidon-stellar-bls12-381-t${width}`, source, {
      provenance,
      permute: [{ input: ["0x0", ...input], output }],
      ...(width === 3 ? { compress: answers } : {}),
      hash: answers,
    });
  }
}

/** @returns {void} */
function recordMina() {
  const hash = (/** @type {bigint[]} */ message) => Poseidon.hash(message.map(Field)).toBigInt();
  const permute = (/** @type {bigint[]} */ [x, y, z]) => Poseidon.update([Field(x), Field(y), Field(z)], []);
  write("poseidon-mina-pallas-t3", "o1js 2.15.0", {
    provenance,
    permute: cases([3], (state) => permute(state).map((word) => word.toBigInt())),
    compress: cases([2], hash),
    hash: cases([0, 1, 2, 3, 6], hash),
  });
  const roots = (/** @type {number} */ height) =>
    cases([1, 2, 5], (leaves) => {
      const tree = new MerkleTree(height);
      tree.fill(leaves.map(Field));
      return tree.getRoot().toBigInt();
    }).map((answer) => ({ height, ...answer }));
  write("hashes/mina-tree", "o1js 2.15.0", { function: "The root of a MerkleTree", cases: [4, 21].flatMap(roots) });
}

/** @returns {Promise<void>} */
async function recordRawOutput() {
  const bytes = Buffer.from((await buildPoseidonReference())([5, 8]));
  const [hex, reversed] = [bytes, Buffer.from(bytes).reverse()].map((it) => it.toString("hex"));
  const numbers = [hex, reversed].map((digits) => `${BigInt(`0x${digits}`)}`);
  write("hashes/circomlibjs-raw", "circomlibjs 0.1.7", {
    function: "Poseidon's result without F.toObject, in the ways that people print it",
    input: "5,8",
    printed: [`0x${hex}`, hex, ...numbers, bytes.join(), `Uint8Array(32) [ ${bytes.join(", ")} ]`],
  });
}

recordStarknet();
recordStellar();
recordMina();
await recordRawOutput();
write("hashes/sui-zklogin", "@mysten/sui 1.45.2", {
  function: "poseidonHash of zklogin",
  cases: cases([1, 2, 16, 17, 18, 32], zkLoginHash),
});
write("hashes/midnight-transient", "@midnight-ntwrk/compact-runtime 0.16.0", {
  function: "transientHash of a vector of fields",
  cases: cases([0, 1, 2, 3, 8], (it) => transientHash(new CompactTypeVector(it.length, CompactTypeField), it)),
});
