// The host passes arguments on as the client sent them, so the plugin checks them.

/**
 * @typedef {{ type: "integer", default: number, minimum: number, maximum: number } | { type: "string" }} Property
 * @typedef {Record<string, Property>} Properties
 */

/**
 * Returns the arguments, with their defaults, or throws the refusal.
 * @param {string} tool
 * @param {Properties} properties
 * @param {string} text
 * @returns {Record<string, any>}
 */
export function parseArguments(tool, properties, text) {
  const given = JSON.parse(text || "{}") ?? {};
  if (typeof given !== "object" || Array.isArray(given)) throw new Error("bad arguments: they must be a JSON object");
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(properties, name));
  if (unknown !== undefined) {
    throw new Error(`life_${tool}: no such argument: ${unknown.slice(0, 40)}. It takes: ${Object.keys(properties).join(", ")}`);
  }
  return Object.fromEntries(Object.entries(properties).map(([name, property]) => [name, parseValue(name, property, given[name])]));
}

/**
 * @param {string} name
 * @param {Property} property
 * @param {unknown} value
 */
function parseValue(name, property, value) {
  /** @param {string} wanted */
  const refusal = (wanted) => new Error(`bad arguments: ${name} must be ${wanted}, not ${JSON.stringify(value).slice(0, 40)}`);
  if (property.type === "string") {
    if (typeof (value ?? "") !== "string") throw refusal("a string");
    return value;
  }
  // Some clients send every number as a string.
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : (value ?? property.default);
  if (typeof number !== "number" || !Number.isInteger(number) || number < property.minimum || number > property.maximum) {
    throw refusal(`an integer from ${property.minimum} to ${property.maximum}`);
  }
  return number;
}
