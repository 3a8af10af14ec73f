// Values as JSON. Nothing here calls a getter or a method of the game's.

const mostItems = 200;
const mostValues = 20000;
/** @typedef {{left: number, path: any[], items: number}} Walk the values that may yet be shown, the objects that are open, and the most items of a list */

const tagOf = Object.prototype.toString;

/** @type {(object: any, key: PropertyKey) => any} */
const ownValue = (object, key) => getOwnPropertyDescriptor(object, key)?.value;

/** @param {any} object */
function classOf(object) {
  for (let link = getPrototypeOf(object); link; link = getPrototypeOf(link)) {
    const maker = ownValue(link, "constructor");
    if (typeof maker === "function") return String(ownValue(maker, "name"));
  }
  return "Object";
}

/** @param {any} element */
function elementName({ localName, id, classList }) {
  return `<${localName}${id ? "#" + id : ""}${[...classList].map((name) => "." + name).join("")}>`;
}

/** @param {any} value */
const isElement = (value) => /^\[object (HTML|SVG)\w*Element]$/.test(apply(tagOf, value, []));

/** The browser's objects whose values are behind getters of its own. */
const recordLike = /^(DOM(Rect|Point|Matrix)|CanvasRenderingContext2D$)/;

/**
 * Returns a value as JSON, with some levels of what it contains. What is left out is named in brackets.
 * @param {any} value
 * @param {number} depth
 * @param {Walk} [walk]
 * @returns {string}
 */
function describe(value, depth, walk = { left: mostValues, path: [], items: mostItems }) {
  walk.left--;
  switch (typeof value) {
    case "undefined":
      return "null";
    case "number":
      return Number.isFinite(value) ? String(value) : `"${value}"`;
    case "string":
      return stringify((value.length > 4000 ? value.slice(0, 4000) + "…" : value).toWellFormed());
    case "boolean":
      return String(value);
    case "function":
      return stringify(`[function ${ownValue(value, "name") || ""}]`.replace(" ]", "]"));
    case "object":
      return value === null ? "null" : describeObject(value, depth, walk);
    default:
      return stringify(String(value));
  }
}

/**
 * @param {any} object
 * @param {number} depth
 * @param {Walk} walk
 * @returns {string}
 */
function describeObject(object, depth, walk) {
  if (object === realm || object === realm.document) return object === realm ? '"[window]"' : '"[document]"';
  if (isElement(object)) return describe(elementName(object) + object.textContent.replace(/\s+/g, " ").trim().slice(0, 60), 0);
  if (object instanceof Date || object instanceof RegExp) return stringify(object instanceof Date ? object.toJSON() : String(object));
  const name = classOf(object);
  const isList = isArray(object) || (ArrayBuffer.isView(object) && name !== "DataView") || /^(NodeList|HTMLCollection|DOMTokenList)$/.test(name);
  const size = isList ? /** @type {any} */ (object).length : object instanceof Set || object instanceof Map ? object.size : undefined;
  if (size === 0 && isList) return "[]";
  if (depth <= 0 || walk.left <= 0 || walk.path.includes(object)) return stringify(size === undefined ? `[${name}]` : `[${name}(${size})]`);

  walk.path.push(object);
  const inner = (/** @type {any} */ value) => describe(value, depth - 1, walk);
  let text;
  if (isList && depth === 1 && size > 8 && walk.items < mostItems && typeof object[0] === "object") {
    text = stringify(`[${name}(${size})]`);
  } else if (isList || object instanceof Set) {
    const items = (isList ? apply(Array.prototype.slice, object, [0, walk.items]) : [...object].slice(0, walk.items)).map(inner);
    text = `[${[...items, ...(size > walk.items ? [`"… ${size - walk.items} more"`] : [])].map((item) => item ?? "null")}]`;
  } else {
    const entries = object instanceof Map ? [...object].map(([key, value], i) => [Object(key) === key ? `#${i}` : String(key), value]) : fieldsOf(object, name);
    const members = entries.slice(0, mostItems).map(([key, value]) => `${describe(key, 0)}:${inner(value)}`);
    if (entries.length > mostItems) members.push(`"…":"${entries.length - mostItems} more"`);
    text = `{${members}}`;
  }
  walk.path.pop();
  return text;
}

/** Returns a variable of a paused function: in depth if it is small, and by name alone if it is a canvas's context. @param {any} value */
function describeBriefly(value) {
  const room = 240;
  if (Object(value) === value && classOf(value) === "CanvasRenderingContext2D") return describe(value, 0);
  const deep = describe(value, 2, { left: room, path: [], items: mostItems });
  return deep.length <= room ? deep : describe(value, 1);
}

/**
 * Returns an object's data, less its methods.
 * @param {any} object
 * @returns {[string, any][]}
 */
function fieldsOf(object, name = "") {
  /** @type {[string, any][]} */
  const fields = [];
  if (recordLike.test(name)) {
    for (const key in object) fields.push([key, object[key]]);
  } else {
    for (const key of keysOf(object)) {
      const property = getOwnPropertyDescriptor(object, key);
      if (property && "value" in property) fields.push([key, property.value]);
      else if (traps.get(object)?.has(key)) fields.push([key, object[key]]);
    }
  }
  return fields.filter(([, value]) => typeof value !== "function");
}
