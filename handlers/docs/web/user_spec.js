// Makes the spec of --spec fit for Swagger UI. Someone else wrote it, so it may have flaws, and it may name any URL.
import { disarm, isObject, membersOf, resolved } from "./refs.js";

export const methods = ["get", "put", "post", "delete", "patch", "head", "options"];

// A login would go to the vendor, so a scheme that has one takes a token that the reader has already.
function takeTokens(spec) {
  const schemes = resolved(spec, spec.swagger ? spec.securityDefinitions : spec.components.securitySchemes);
  const token = spec.swagger
    ? { type: "apiKey", in: "header", name: "Authorization", description: "Type `Bearer`, a space, and the token." }
    : { type: "http", scheme: "bearer" };
  for (const [name, written] of membersOf(schemes)) {
    const scheme = resolved(spec, written);
    schemes[name] = ["apikey", "http", "basic"].includes(String(scheme?.type).toLowerCase()) ? scheme : token;
  }
  if (spec.swagger) spec.securityDefinitions = schemes;
  else spec.components.securitySchemes = schemes;
}

// described returns an operation as the server understands it, which an overlay or --key may have changed.
function described(spec, item, written, { class: letter, keyIn, keyName, url }) {
  const op = resolved(spec, written);
  const listed = (owner) => Object.values(resolved(spec, owner.parameters) ?? []).map((p) => resolved(spec, p)).filter((p) => p?.name && p.in);
  const own = listed(op);
  const inherited = listed(item).filter((p) => !own.some((other) => other.name === p.name && other.in === p.in));
  op.parameters = [...inherited, ...own];
  op.servers = url && [{ url }];
  op["x-idempotency"] = { class: letter, [keyIn === "body" ? "field" : "parameter"]: keyName };
  if (keyName && keyIn !== "body" && !op.parameters.some((p) => String(p.name).toLowerCase() === keyName.toLowerCase())) {
    op.parameters.push({ name: keyName, in: keyIn, ...(spec.swagger ? { type: "string" } : { schema: { type: "string" } }) });
  }
  return op;
}

// describedPath returns a path's item, with each operation that the server knows described.
function describedPath(spec, api, path, written) {
  const item = { ...resolved(spec, written), servers: undefined };
  for (const [method, op] of membersOf(item)) {
    const known = api ? api.operations[`${method.toUpperCase()} ${path}`] : {};
    if (methods.includes(method) && isObject(op) && known) item[method] = described(spec, item, op, known);
  }
  return item;
}

// A tag's description heads its operations, so only its first paragraph stays there. The whole joins the introduction.
function shortenTags(spec) {
  spec.tags = Object.values(spec.tags ?? []).map((tag) => resolved(spec, tag)).filter(isObject);
  for (const tag of spec.tags) {
    const [first, more] = String(tag.description ?? "").trim().split(/\n\s*\n/);
    if (!more) continue;
    spec.info = { ...spec.info, description: `${spec.info?.description ?? ""}\n\n# ${tag.name}\n\n${tag.description}` };
    tag.description = first;
  }
}

// prepare changes the spec, and returns it. The api is a userAPI of user_spec.go, or null if the spec is only searched.
export function prepare(spec, api) {
  disarm(spec);
  // Swagger UI lists the operations before it follows any reference.
  for (const name of ["info", "tags", "paths", "components"]) spec[name] = resolved(spec, spec[name]);
  const paths = [...membersOf(spec.paths), ...membersOf(spec["x-ms-paths"])];
  spec.paths = Object.fromEntries(paths.map(([path, written]) => [path, describedPath(spec, api, path, written)]));
  const url = new URL(api?.url || "/", location.href);
  if (spec.swagger) {
    Object.assign(spec, { swagger: "2.0", schemes: [url.protocol.slice(0, -1)], host: url.host, basePath: url.pathname });
  } else {
    const is30 = /^3(\.0|$)/.test(spec.openapi); // a version may have been written as a number
    Object.assign(spec, { openapi: is30 ? "3.0.3" : "3.1.0", servers: [{ url: url.href.replace(/\/$/, "") }], components: spec.components ?? {} });
  }
  takeTokens(spec);
  shortenTags(spec);
  return spec;
}
