// Teaches Swagger UI about retries: a badge for each write's class, and a key that is kept for a resend.

const badges = {
  R: { tone: "good", label: "key required", advice: "Retry with the same key." },
  O: { tone: "cool", label: "key optional", advice: "Send a key, and retry with the same one." },
  U: { tone: "cool", label: "UUID key", advice: "Send a UUID as the key, and retry with the same one." },
  M: { tone: "fault", label: "If-Match", advice: "Retry with the same If-Match, and read the resource after a 412." },
  T: { tone: "plain", label: "safe to repeat", advice: "It takes no key, and a repeat leaves the same state." },
  N: { tone: "warn", label: "runs every time", advice: "No key protects it. Check whether it worked before you send it again." },
  read: { tone: "plain", label: "only reads", advice: "It changes nothing, whatever its method." },
};

// crypto.randomUUID is missing on a plain-HTTP page that is not on loopback.
export function uuid() {
  const hex = (digits) => Array.from(crypto.getRandomValues(new Uint8Array(digits)), (byte) => (byte % 16).toString(16)).join("");
  return `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`;
}

const requestID = "repeatability-request-id";
const firstSent = "repeatability-first-sent";

// The parameters that make up a key, in any dialect, and a fresh value for each. The date comes with Execute.
const fresh = new Map([
  ["idempotency-key", uuid],
  [requestID, uuid],
  [firstSent, () => ""],
  ["clienttoken", uuid],
]);

// classes has the retry class of each operation, by its id.
export const retryPlugin = (classes) => ({ React, specSelectors }) => {
  const h = React.createElement;
  const offered = new Set();
  const stamps = new Map(); // by request id, the date that this page gave it
  const read = (path, method, ...keys) => specSelectors.specJson().getIn(["paths", path, method, ...keys]);
  const classOf = (path, method) => read(path, method, "x-idempotency", "class") ?? classes[read(path, method, "operationId")];

  const withBadge = (Path) => (props) => {
    const [path, method] = [props.operationProps.get("path"), props.operationProps.get("method")];
    const letter = classOf(path, method);
    if (!letter || (letter === "read" && method === "get")) return h(Path, props);
    const field = read(path, method, "x-idempotency", "field");
    const inBody = field && { label: `key is ${field}`, advice: `An Idempotency-Key is ignored. Retry with the same ${field} in the body.` };
    const { tone, label, advice } = { ...badges[letter], ...inBody };
    const text = letter === "read" ? label : `${letter} · ${label}`;
    return h(React.Fragment, null, h(Path, props), h("span", { className: `retry mark ${tone}`, title: advice, "data-class": letter }, text));
  };

  const withKey = (Execute) => (props) => {
    const { path, method, operation, specActions } = props;
    const takesKey = ["R", "O", "U"].includes(classOf(path, method));
    const named = read(path, method, "x-idempotency", "parameter"); // only the user's spec has it
    const makers = named ? new Map([...fresh].filter(([name]) => name === firstSent)).set(named.toLowerCase(), uuid) : fresh;
    const parts = (operation.get("parameters")?.toArray() ?? []).filter((p) => takesKey && makers.has(p.get("name")?.toLowerCase()));
    const renew = () => {
      offered.add(`${method} ${path}`);
      for (const part of parts) specActions.changeParamByIdentity([path, method], part, makers.get(part.get("name").toLowerCase())(), false);
    };
    React.useEffect(() => {
      if (parts.length > 0 && !offered.has(`${method} ${path}`)) renew();
    });
    if (parts.length === 0) return h(Execute, props);
    return h(React.Fragment, null,
      h(Execute, props),
      h("button", { type: "button", className: "btn new-key", onClick: renew }, "New key"),
      h("span", { className: "key-note faint" }, "The key stays the same, so a second Execute is a retry. Press New key for a new request."));
  };

  // An id is dated when it is first sent, and keeps that date for its retries. A date that the reader typed stays.
  const withDate = (execute, { specActions }) => (request) => {
    const at = [request.path, request.method];
    const [id, date] = [requestID, firstSent].map((name) => request.operation.get("parameters")?.find((p) => p.get("name").toLowerCase() === name));
    const valueOf = (parameter) => parameter && specSelectors.parameterWithMetaByIdentity(at, parameter).get("value");
    if (valueOf(id) && (!valueOf(date) || [...stamps.values()].includes(valueOf(date)))) {
      if (!stamps.has(valueOf(id))) stamps.set(valueOf(id), new Date().toUTCString());
      specActions.changeParamByIdentity(at, date, stamps.get(valueOf(id)), false);
    }
    return execute(request);
  };

  return {
    wrapComponents: { OperationSummaryPath: withBadge, execute: withKey },
    statePlugins: { spec: { wrapActions: { execute: withDate } } },
  };
};
