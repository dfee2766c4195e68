// Headless Chromium on this repository's files, for the browser's test and benchmark.

import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import sirv from "sirv";

/**
 * Opens a page of the repository, from a server that only this machine reaches.
 * @template T
 * @param {string} path
 * @param {(page: import("playwright-core").Page) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withPage(path, work) {
  const root = fileURLToPath(new URL("../..", import.meta.url));
  const server = createServer(sirv(root, { dev: true })).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    // The browser has no business with any other host.
    args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${port}/${path}`);
    return await work(page);
  } finally {
    await browser.close();
    server.close();
  }
}
