// Follows the references of the user's spec. None may lead out of it.

export const isObject = (value) => typeof value === "object" && value !== null;
export const isRef = (value) => typeof value?.$ref === "string";
export const membersOf = (value) => Object.entries(isObject(value) ? value : {});

// memberAt is what a list of names leads to, or undefined.
export const memberAt = (root, names) =>
  names.reduce((value, name) => (isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined), root);

// Unlike decodeURIComponent, decode never throws.
const decode = (escaped) => new URLSearchParams(`text=${escaped}`).get("text");

// namesIn splits a reference that starts with "#/".
export const namesIn = (ref) =>
  ref.slice(2).split("/").map((name) => name.replace(/(%[\da-f]{2})+/gi, decode).replaceAll("~1", "/").replaceAll("~0", "~"));

// target is what a reference within the spec points at, or undefined.
function target(spec, ref, depth = 0) {
  if (!ref.startsWith("#/") || depth > 64) return undefined;
  const found = memberAt(spec, namesIn(ref));
  return isRef(found) && target(spec, found.$ref, depth + 1) === undefined ? undefined : found;
}

// resolved is a copy of the value's top level, with its $ref followed.
export function resolved(spec, value) {
  if (Array.isArray(value)) return [...value];
  if (!isRef(value)) return isObject(value) ? { ...value } : value;
  const { $ref, ...own } = value;
  const inherited = resolved(spec, target(spec, $ref));
  return isObject(inherited) && !Array.isArray(inherited) ? { ...inherited, ...own } : inherited ?? own;
}

// Swagger UI fetches what these name, or resolves references against it.
const addresses = ["$id", "$schema", "$dynamicRef", "$recursiveRef", "externalValue", "operationRef", "jsonSchemaDialect"];

// disarm leaves only the references that lead somewhere within the spec. Any other stands for any value, as in the mock.
export function disarm(spec, value = spec) {
  if (isRef(value) && target(spec, value.$ref) === undefined) delete value.$ref;
  for (const name of addresses) if (typeof value[name] === "string") delete value[name];
  if (typeof value.discriminator?.propertyName === "string") delete value.discriminator.mapping;
  const description = isRef(value.description) && resolved(spec, value.description);
  if (typeof description === "string") value.description = description;
  for (const member of Object.values(value).filter(isObject)) disarm(spec, member);
}
