// Teaches Swagger UI about retries: a badge for each write's class, and a key that is kept for a resend.

const badges = {
  R: { tone: "good", label: "key required", advice: "Retry with the same key." },
  O: { tone: "cool", label: "key optional", advice: "Send a key, and retry with the same one." },
  U: { tone: "cool", label: "UUID key", advice: "Send a UUID as the key, and retry with the same one." },
  M: { tone: "fault", label: "If-Match", advice: "Retry with the same If-Match, and read after a 412." },
  T: { tone: "plain", label: "safe to repeat", advice: "It takes no key, and a repeat leaves the same state." },
  N: { tone: "warn", label: "runs every time", advice: "No key protects it. Read before you send it again." },
  read: { tone: "plain", label: "only reads", advice: "It changes nothing, whatever its method." },
};

// crypto.randomUUID is missing on a plain-HTTP page that is not on loopback.
export function uuid() {
  const hex = (digits) => Array.from(crypto.getRandomValues(new Uint8Array(digits)), (byte) => (byte % 16).toString(16)).join("");
  return `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`;
}

// The parameters that make up a key, in any dialect, and a fresh value for each.
const fresh = new Map([
  ["idempotency-key", uuid],
  ["repeatability-request-id", uuid],
  ["repeatability-first-sent", () => new Date().toUTCString()],
  ["clienttoken", uuid],
]);

// classes has the retry class of each operation, by its id.
export const retryPlugin = (classes) => ({ React, specSelectors }) => {
  const h = React.createElement;
  const offered = new Set();
  const classOf = (path, method) => {
    const operation = specSelectors.specJson().getIn(["paths", path, method]);
    return operation.getIn(["x-idempotency", "class"]) ?? classes[operation.get("operationId")];
  };

  const withBadge = (Path) => (props) => {
    const method = props.operationProps.get("method");
    const letter = classOf(props.operationProps.get("path"), method);
    if (!letter || (letter === "read" && method === "get")) return h(Path, props);
    const { tone, label, advice } = badges[letter];
    const text = letter === "read" ? label : `${letter} · ${label}`;
    return h(React.Fragment, null, h(Path, props), h("span", { className: `retry mark ${tone}`, title: advice, "data-class": letter }, text));
  };

  const withKey = (Execute) => (props) => {
    const { path, method, operation, specActions } = props;
    const takesKey = ["R", "O", "U"].includes(classOf(path, method));
    const parts = (operation.get("parameters")?.toArray() ?? []).filter((p) => takesKey && fresh.has(p.get("name")?.toLowerCase()));
    const renew = () => {
      offered.add(`${method} ${path}`);
      for (const part of parts) specActions.changeParamByIdentity([path, method], part, fresh.get(part.get("name").toLowerCase())(), false);
    };
    React.useEffect(() => {
      if (parts.length > 0 && !offered.has(`${method} ${path}`)) renew();
    });
    if (parts.length === 0) return h(Execute, props);
    return h(React.Fragment, null,
      h(Execute, props),
      h("button", { type: "button", className: "btn new-key", onClick: renew }, "New key"),
      h("span", { className: "key-note faint" }, "The key is kept, so Execute again is a retry. Take a new key for a new request."));
  };

  return { wrapComponents: { OperationSummaryPath: withBadge, execute: withKey } };
};
