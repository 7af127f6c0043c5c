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
  Object.assign(spec.swagger ? spec : spec.components, { [spec.swagger ? "securityDefinitions" : "securitySchemes"]: schemes });
}

// described returns an operation as the server understands it, which an overlay or --key may have changed.
function described(spec, item, written, { class: letter, keyIn, keyName, url }) {
  const op = resolved(spec, written);
  const listed = (owner) => Object.values(resolved(spec, owner.parameters) ?? []).map((p) => resolved(spec, p)).filter((p) => p?.name && p.in);
  const [own, shared] = [listed(op), listed(item)];
  op.parameters = [...shared.filter((p) => !own.some(({ name, in: place }) => name === p.name && place === p.in)), ...own];
  op.servers = url && [{ url }];
  op["x-idempotency"] = { class: letter, [keyIn === "body" ? "field" : "parameter"]: keyName };
  if (keyName && keyIn !== "body" && !op.parameters.some((p) => String(p.name).toLowerCase() === keyName.toLowerCase())) {
    op.parameters.push({ name: keyName, in: keyIn, ...(spec.swagger ? { type: "string" } : { schema: { type: "string" } }) });
  }
  return op;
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
  spec.paths = Object.fromEntries([...membersOf(spec.paths), ...membersOf(spec["x-ms-paths"])].map(([path, written]) => {
    const item = resolved(spec, written) ?? {};
    const known = (method) => (api ? api.operations[`${method.toUpperCase()} ${path}`] : {});
    const operations = membersOf(item).filter(([method, op]) => methods.includes(method) && isObject(op) && known(method));
    return [path, { ...item, servers: undefined, ...Object.fromEntries(operations.map(([method, op]) => [method, described(spec, item, op, known(method))])) }];
  }));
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
