// Summaries of the scenes of Phaser, three.js and Pixi: a line for each thing, which starts with its path.

const mostNodes = 60;

/** @param {any} value */
const isLibrarys = (value) => typeof value === "object" && value !== null && keysOf(sceneRoots).some((name) => sceneRoots[name](value));

/** Returns a Phaser scene less the systems that Phaser puts in it, and anything else as it is. @param {any} value */
function ownPart(value) {
  const given = typeof value === "object" && value && ownValue(value, "sys")?.settings?.map;
  return given ? Object.fromEntries(fieldsOf(value).filter(([key]) => key !== "sys" && !Object.values(given).includes(key))) : value;
}

/** @param {any} node */
function nodeLine(node) {
  const kind = typeof node.type === "string" ? node.type : (node.renderPipeId ?? "container"); // Pixi's classes are mostly minified
  const { x, y, z } = node.isObject3D ? node.position : node;
  const place = [x, y, ...(node.isObject3D ? [z] : [])].filter(Number.isFinite).map((number) => Math.round(number * 100) / 100);
  const name = node.label || node.name;
  const look = typeof node.text === "string" ? stringify(node.text.slice(0, 40)) : (node.geometry?.type ?? node.texture?.key);
  return [kind, name !== kind && name, !/^__|^[\da-f-]{36}$/.test(look) && look, place.length > 0 && `at ${place.join(",")}`, node.visible === false && "hidden"].filter(Boolean).join(" ");
}

/**
 * @param {string} root its name
 * @param {any} object
 */
function summarise(root, object) {
  /** @type {string[]} */
  const lines = [];
  let count = 0;
  /** @type {(path: string, nodes: any[], key: string) => void} */
  const add = (path, nodes, key) =>
    nodes.forEach((node, i) => {
      if (count++ < mostNodes) lines.push(`${path}[${i}]: ${nodeLine(node)}`);
      if (isArray(node[key])) add(`${path}[${i}].${key}`, node[key], key);
    });
  if (root === "$three") add(".children", object.children, "children");
  if (root === "$pixi") add(".stage.children", object.stage.children, "children");
  for (const [i, { sys }] of root === "$phaser" ? object.scene.scenes.entries() : []) {
    lines.push(`.scene.scenes[${i}]: ${sys.settings.key}, ${sys.isActive() ? "running" : "not running"}`);
    if (sys.isVisible()) add(`.scene.scenes[${i}].children.list`, sys.displayList?.list ?? [], "list");
  }
  return count > mostNodes ? [...lines, `… ${count - mostNodes} more`] : lines;
}
