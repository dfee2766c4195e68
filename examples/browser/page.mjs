// Shows the worker's progress.

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const button = /** @type {HTMLButtonElement} */ (find("button"));
const progress = /** @type {HTMLProgressElement} */ (find("progress"));
const [steps, result, files] = ["ol", "#result", "#files"].map(find);

button.addEventListener("click", () => {
  [button.disabled, files.hidden, progress.value, result.textContent] = [true, true, 0, ""];
  steps.replaceChildren();
  const worker = new Worker("worker.mjs", { type: "module" });

  /** @param {string} text */
  const finish = (text) => {
    [button.disabled, result.textContent] = [false, text];
    worker.terminate();
  };
  worker.onerror = () => finish("Failed: the worker did not start.");
  /** @param {MessageEvent<import("./worker.mjs").Report>} event */
  worker.onmessage = ({ data }) => {
    if ("step" in data) {
      steps.appendChild(document.createElement("li")).textContent = `${data.step}…`;
    } else if ("ms" in data) {
      steps.lastElementChild?.append(` ${Math.round(data.ms)} ms`);
      progress.value += 1;
    } else if ("error" in data) {
      finish(`Failed: ${data.error}`);
    } else {
      files.querySelectorAll("a").forEach((link, index) => {
        link.href = URL.createObjectURL(data.files[index]);
      });
      files.hidden = false;
      finish(`Verified for the root ${data.root}`);
    }
  };
});
