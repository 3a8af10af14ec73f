/** @import {Frame, Send, Sound, Update} from "./protocol.js" */

const retryMillis = 700;

/**
 * Keeps a socket to the server open, for good.
 * @param {string} token
 * @param {(news: Update | Frame | Sound) => void} receive
 * @param {(why: "offline" | "refused") => void} lose
 * @returns {Send}
 */
export function connect(token, receive, lose) {
  const query = token ? `?${new URLSearchParams({ token })}` : "";
  /** @type {WebSocket} */
  let socket;

  function open() {
    socket = new WebSocket(new URL(`socket${query}`, location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") JSON.parse(data).forEach(receive);
      else receive(parseBinary(new Uint8Array(data)));
    };
    socket.onclose = () => {
      lose("offline");
      setTimeout(retry, retryMillis);
    };
  }

  // A browser hides why a socket failed, and delays each attempt longer than the last. It does neither to a fetch.
  async function retry() {
    const answer = await fetch(`./${query}`, { method: "HEAD" }).catch(() => null);
    if (answer?.ok) return open();
    lose(answer ? "refused" : "offline");
    setTimeout(retry, retryMillis);
  }

  open();
  return (command) => {
    const isOpen = socket.readyState === WebSocket.OPEN;
    if (isOpen) socket.send(JSON.stringify(command));
    return isOpen;
  };
}

/**
 * @param {Uint8Array<ArrayBuffer>} message
 * @returns {Frame | Sound}
 */
function parseBinary(message) {
  const end = message.indexOf("\n".charCodeAt(0));
  const head = JSON.parse(new TextDecoder().decode(message.subarray(0, end)));
  if (head.type === "sound") return { ...head, samples: new Int16Array(message.slice(end + 1).buffer) };
  return { ...head, png: new Blob([message.subarray(end + 1)], { type: "image/png" }) };
}
