// Bounds what it costs to open an operation or a schema of the user's spec.
//
// Swagger UI would unfold every reference on every route to it, which never ends where most schemas lead to most
// others. It would also read the whole spec again, and copy all that has been opened before.
import { isObject, isRef, memberAt, membersOf, namesIn, resolved } from "./refs.js";

// So many references in a row are always followed, as from a response to its schema.
const sureDepth = 2;
// Further ones are followed, nearest first, until the copy has so many values.
const mostValues = 3000;

// nameOnly stands for a schema that is not unfolded.
function nameOnly(spec, reference) {
  const name = namesIn(reference.$ref).pop();
  const { type } = resolved(spec, reference);
  return { title: name, description: `See the schema \`${name}\`.`, ...(type && { type }) };
}

// unfolded returns a copy of a value that has no reference left in it.
function unfolded(spec, value) {
  const waiting = [];
  let values = 0;
  // trail is the references that led here.
  const copyInto = (owner, name, member, trail) => {
    values++;
    owner[name] = isObject(member) ? (Array.isArray(member) ? [] : Object.create(null)) : member;
    if (isRef(member)) waiting.push({ owner, name, reference: member, trail });
    else for (const [inner, part] of membersOf(member)) copyInto(owner[name], inner, part, trail);
  };
  const top = {};
  copyInto(top, "copy", value, []);
  for (const { owner, name, reference, trail } of waiting) {
    const folds = trail.includes(reference.$ref) || (trail.length >= sureDepth && values > mostValues);
    copyInto(owner, name, folds ? nameOnly(spec, reference) : resolved(spec, reference), [...trail, reference.$ref]);
    // Swagger UI names a schema by its $$ref. Among properties, it would take that for one more.
    if (isObject(owner[name]) && name !== "properties") owner[name].$$ref = reference.$ref;
  }
  return top.copy;
}

// excerpt is a spec that has only what is at the path, and what an operation inherits.
function excerpt(spec, path) {
  const { swagger, openapi, servers, security, consumes, produces } = spec;
  const whole = memberAt(spec, path);
  // An operation's request and its responses are unfolded apart, so that neither crowds out the other.
  const part = path[0] === "paths"
    ? Object.fromEntries(membersOf(whole).map(([name, member]) => [name, unfolded(spec, member)]))
    : unfolded(spec, whole);
  const inherited = unfolded(spec, { swagger, openapi, servers, security, consumes, produces });
  const placed = path.reduceRight((inner, name) => ({ [name]: inner }), part);
  return JSON.parse(JSON.stringify({ ...inherited, ...placed })); // Swagger UI takes only plain JSON
}

export const unfoldPlugin = (spec) => () => {
  const asked = new Set();
  const requestResolvedSubtree = (_, { fn, specActions }) => async (path) => {
    if (asked.has(JSON.stringify(path))) return;
    asked.add(JSON.stringify(path));
    // Swagger UI's own resolver still merges each allOf.
    const result = await fn.resolveSubtree(excerpt(spec, path), path, { baseDoc: document.baseURI });
    // With a $$ref, an operation replaces what was written, and is not merged with that again at each later opening.
    specActions.updateResolvedSubtree(path, { ...result.spec, ...(path[0] === "paths" && { $$ref: "#" }) });
  };
  return { statePlugins: { spec: { wrapActions: { requestResolvedSubtree } } } };
};
