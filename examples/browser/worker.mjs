// Proves off the page's thread, which a proof would otherwise freeze.

/**
 * @typedef {{step: string} | {ms: number} | {error: string} | {root: string, files: Blob[]}} Report
 * @typedef {Uint8Array<ArrayBuffer>} Bytes
 * @typedef {object} Module What wasm-bindgen makes of src/lib.rs.
 * @property {() => Promise<unknown>} default
 * @property {new () => {root(): string, prove(): Bytes, key(): Bytes}} Member
 * @property {(key: Bytes, root: string, proof: Bytes) => void} verify
 */

/** @param {Report} report */
const send = (report) => postMessage(report);

/**
 * @template T
 * @param {string} name
 * @param {() => T | Promise<T>} work
 * @returns {Promise<T>}
 */
async function step(name, work) {
  send({ step: name });
  const start = performance.now();
  const value = await work();
  send({ ms: performance.now() - start });
  return value;
}

try {
  const hashloom = await step("Loading the prover", async () => {
    /** @type {Module} */
    const module = await import(new URL("pkg/hashloom_browser.js", import.meta.url).href);
    await module.default();
    return module;
  });
  const member = await step("Making the keys", () => new hashloom.Member());
  const proof = await step("Proving", () => member.prove());
  const [key, root] = [member.key(), member.root()];
  await step("Verifying", () => hashloom.verify(key, root, proof));
  send({ root, files: [new Blob([proof]), new Blob([key])] });
} catch (error) {
  send({ error: String(error) });
}

export {};
