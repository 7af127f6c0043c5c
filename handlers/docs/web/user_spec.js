// Makes the spec of --spec fit for Swagger UI. Someone else wrote it, so it may have flaws, and it may name any URL.

export const methods = ["get", "put", "post", "delete", "patch", "head", "options"];

const isObject = (value) => typeof value === "object" && value !== null;
const isRef = (value) => typeof value?.$ref === "string";
const membersOf = (value) => Object.entries(isObject(value) ? value : {});

// target is what a reference within the spec points at, or undefined.
function target(spec, ref, depth = 0) {
  if (!ref.startsWith("#/") || depth > 64) return undefined;
  const names = ref.slice(2).split("/").map((name) => name.replace(/(%[\da-f]{2})+/gi, decode).replaceAll("~1", "/").replaceAll("~0", "~"));
  const found = names.reduce((value, name) => (isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined), spec);
  return isRef(found) && target(spec, found.$ref, depth + 1) === undefined ? undefined : found;
}

const decode = (escaped) => new URLSearchParams(`text=${escaped}`).get("text"); // unlike decodeURIComponent, it never throws

// resolved is a copy of the value's top level, with its $ref followed.
function resolved(spec, value) {
  if (!isRef(value)) return Array.isArray(value) ? [...value] : isObject(value) ? { ...value } : value;
  const { $ref, ...own } = value;
  const inherited = resolved(spec, target(spec, $ref));
  return isObject(inherited) && !Array.isArray(inherited) ? { ...inherited, ...own } : inherited ?? own;
}

// Swagger UI fetches what these name, or resolves references against it.
const addresses = ["$id", "$schema", "$dynamicRef", "$recursiveRef", "externalValue", "operationRef", "jsonSchemaDialect"];

// disarm leaves only the references that lead somewhere within the spec. Any other stands for any value, as in the mock.
function disarm(spec, value) {
  if (!isObject(value)) return;
  if (isRef(value) && target(spec, value.$ref) === undefined) delete value.$ref;
  for (const name of addresses) if (typeof value[name] === "string") delete value[name];
  if (typeof value.discriminator?.propertyName === "string") delete value.discriminator.mapping;
  if (isRef(value.description) && typeof resolved(spec, value.description) === "string") value.description = resolved(spec, value.description);
  for (const member of Object.values(value)) disarm(spec, member);
}

// refsIn returns the objects with a $ref that are within a value.
const refsIn = (value) => (isRef(value) ? [value] : membersOf(value).flatMap(([, member]) => refsIn(member)));

// Swagger UI unfolds every reference of an operation that it opens, which never ends where most schemas lead to most
// others. So a property whose schema leads to more than so many only names that schema.
const mostUnfolded = 150;

function foldLargeSchemas(spec) {
  const schemas = membersOf(spec.swagger ? spec.definitions : spec.components?.schemas).map(([, schema]) => schema);
  const leadsTo = new Map();
  const isLarge = (ref) => {
    const reached = new Set([ref]);
    for (const one of reached) {
      if (!leadsTo.has(one)) leadsTo.set(one, refsIn(target(spec, one)).map(({ $ref }) => $ref));
      for (const next of leadsTo.get(one)) reached.add(next);
      if (reached.size > mostUnfolded) return true;
    }
    return false;
  };
  for (const folded of schemas.flatMap((schema) => refsIn(schema?.properties)).filter(({ $ref }) => isLarge($ref))) {
    const name = folded.$ref.split("/").pop();
    const type = target(spec, folded.$ref)?.type;
    delete folded.$ref;
    Object.assign(folded, { title: name, description: `See the schema \`${name}\`.` }, type === "object" && { type });
  }
}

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
  disarm(spec, spec);
  if (api) foldLargeSchemas(spec);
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

// Swagger UI would render the HTML in a description, and load its images. So what starts either is put out of the
// way of its Markdown, and back in the text that comes out.
const standIns = [[/</g, "\uE000", "<"], [/!(?=\[)/g, "\uE001", "!"]];

export const textPlugin = ({ React }) => ({
  wrapComponents: {
    Markdown: (Markdown) => (props) => {
      const box = React.useRef();
      React.useLayoutEffect(() => {
        for (const texts = document.createTreeWalker(box.current, NodeFilter.SHOW_TEXT); texts.nextNode();) {
          texts.currentNode.data = standIns.reduce((text, [, standIn, real]) => text.replaceAll(standIn, real), texts.currentNode.data);
        }
      });
      const source = standIns.reduce((text, [start, standIn]) => text.replace(start, standIn), typeof props.source === "string" ? props.source : "");
      return React.createElement("div", { ref: box }, React.createElement(Markdown, { ...props, source }));
    },
  },
});
