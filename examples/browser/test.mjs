// Proves on the page in headless Chromium, and has the command verify the files that the page offers.
// The one argument is the path of the `hashloom` command.

import { strict as assert } from "node:assert";
import { spawnSync } from "node:child_process";
import { withPage } from "../../benches/js/chromium.mjs";

await withPage("examples/browser/index.html", async (page) => {
  await page.getByRole("button").click();
  // The page must stay alive, and show a step that has not ended.
  await page.getByText(/^Proving…$/).waitFor({ timeout: 300_000 });
  const result = page.getByRole("status").filter({ hasText: /./ });
  const [outcome, root] = (await result.innerText({ timeout: 300_000 })).split(" for the root ");
  assert.equal(outcome, "Verified");
  assert.equal(await page.locator("progress").getAttribute("value"), "4");
  console.log(await page.getByRole("list").innerText());

  /** @param {string} name */
  const save = async (name) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText(name).click()]);
    return download.path();
  };
  const [proof, key] = [await save("Save the proof"), await save("Save the key")];
  /** @param {string} root */
  const verify = (root) => spawnSync(process.argv[2], ["verify", proof, "--key", key, "--public", `root=${root}`]);
  assert.equal(verify(root).stdout.toString(), `root=${root}\n`);
  assert.equal(verify("1").status, 1);
});
