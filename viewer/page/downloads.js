/** @import {Act} from "./actions.js" */
import { bytesOf } from "./actions.js";
import { make } from "./dom.js";
import { showFailure, showNotice } from "./shell.js";

/** How long a browser is given to start on a download. */
const keptMillis = 60_000;

/**
 * Has each button download the kind of file that is its value.
 * @param {HTMLElement} root
 * @param {Act} act
 */
export function offerDownloads(root, act) {
  for (const button of root.querySelectorAll("button")) {
    button.onclick = async () => {
      // A button that is disabled would lose the focus.
      if (button.ariaBusy) return;
      button.ariaBusy = "true";
      await act("export", { kind: button.value }).then(download).catch(showFailure);
      button.ariaBusy = null;
    };
  }
}

/** @param {{name: string, incomplete?: boolean, files: string[]}} exported */
function download({ name, incomplete, files: [file] }) {
  const href = URL.createObjectURL(new Blob([bytesOf(file)], { type: "application/octet-stream" }));
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), keptMillis);
  if (incomplete) showNotice(`Time ran out, so the pictures in ${name} stop early.`);
}
