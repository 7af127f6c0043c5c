// Starts Swagger UI on the chosen spec, and searches all of them.
import { formPlugin } from "./form.js";
import { memoryPlugin } from "./memory.js";
import { outcomePlugin, sendOnce } from "./outcome.js";
import { relayTo } from "./relay.js";
import { retryPlugin } from "./retry.js";
import { rowsPlugin } from "./rows.js";
import { authorize, signer } from "./sign.js";
import { textPlugin } from "./text.js";
import { unfoldPlugin } from "./unfold.js";
import { methods, prepare } from "./user_spec.js";

const { root, specs, shown, classes, sandbox, project, credentials, userSpecs, userAPI } = JSON.parse(document.body.dataset.settings);
const search = document.getElementById("search");
const found = document.getElementById("found");

const documents = new Map();
function load(name) {
  if (!documents.has(name)) {
    const loading = fetch(`${root}/docs/${name}.json`).then((answer) => answer.json());
    documents.set(name, userSpecs?.includes(name) ? loading.then((spec) => prepare(spec, name === shown.name ? userAPI : null)) : loading);
  }
  return documents.get(name);
}

// An operation matches if each word of the phrase is in its method, path, id or summary.
function matches(phrase, ...texts) {
  const text = texts.join(" ").toLowerCase();
  return phrase.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

function count(spec, phrase) {
  return Object.entries(spec.paths).flatMap(([path, item]) =>
    Object.entries(item).filter(([method, op]) => methods.includes(method) && op && matches(phrase, method, path, op.operationId, op.summary)),
  ).length;
}

const searchPlugin = {
  fn: {
    opsFilter: (tags, phrase) =>
      tags
        .map((tag) => tag.update("operations", (ops) => ops.filter((op) =>
          matches(phrase, op.get("method"), op.get("path"), op.getIn(["operation", "operationId"]), op.getIn(["operation", "summary"])))))
        .filter((tag) => tag.get("operations").size > 0),
  },
  components: { FilterContainer: () => null },
};

// The long introduction folds away, so that the operations are on the first screen.
const introPlugin = ({ React }) => ({
  wrapComponents: {
    InfoContainer: (Info) => (props) =>
      React.createElement("details", { className: "intro" },
        React.createElement("summary", null, userAPI ? "About this API" : `About the ${shown.title} API`),
        React.createElement(Info, props)),
  },
  components: { ServersContainer: () => null },
});

// Requests go to the address of this page, whatever --public-url says, and to the chosen sandbox.
const addressPlugin = {
  statePlugins: {
    spec: {
      wrapActions: {
        updateJsonSpec: (update) => (spec) => {
          spec.servers = [{ url: root || "/" }];
          for (const [key, parameter] of Object.entries(spec.components?.parameters ?? {})) {
            if (parameter.name === "project_id" && project) parameter.example = project;
            if (key === "SandboxId") parameter.example = sandbox;
          }
          return update(spec);
        },
      },
    },
  },
};

// Swagger UI would print an example that is an object as "OrderedMap {…}", and one that is a list as "List […]".
const schemaPlugin = ({ React }) => ({
  wrapComponents: {
    Property: (Property) => (props) =>
      React.createElement(Property, typeof props.propVal === "object" ? { ...props, propVal: JSON.stringify(props.propVal, null, 1) } : props),
  },
});

const sign = signer(shown.name, credentials);

const relay = relayTo(`${root}/docs/execute?${new URLSearchParams({ sandbox, api: shown.name })}`);

function intercept(request) {
  if (!request.loadSpec) return sign({ ...request, userFetch: userAPI ? relay : sendOnce });
  if (userAPI) throw new Error("A URL in the spec is never fetched.");
  return request;
}

const userSpec = userAPI && await load(shown.name);

const ui = SwaggerUIBundle({
  domNode: document.getElementById("spec"),
  // Our YAML has the paths in their author's order, which our JSON has lost.
  ...(userAPI ? { spec: userSpec } : { url: `${root}/docs/${shown.name}.yaml` }),
  plugins: [
    ...(userAPI ? [textPlugin, unfoldPlugin(userSpec)] : [addressPlugin]),
    rowsPlugin, searchPlugin, introPlugin, schemaPlugin, formPlugin,
    retryPlugin(userAPI ? {} : classes), memoryPlugin([sandbox, shown.name]),
    outcomePlugin({ root, sandbox, journalled: credentials !== null && shown.name !== "admin" }),
  ],
  validatorUrl: null,
  deepLinking: true,
  displayOperationId: true,
  displayRequestDuration: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  syntaxHighlight: false,
  requestInterceptor: intercept,
  onComplete() {
    authorize(ui, shown.name, credentials);
    search.value ||= new URLSearchParams(location.search).get("q") ?? "";
    if (search.value) narrow();
  },
});

const addressOf = (api, q) => `?${new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), api, q })}`;

async function narrow() {
  const phrase = search.value.trim();
  ui.layoutActions.updateFilter(phrase);
  document.body.classList.toggle("searching", phrase !== "");
  if (phrase === "") return found.replaceChildren();
  const counts = await Promise.all(specs.map(async (spec) => ({ ...spec, hits: count(await load(spec.name), phrase) })));
  if (phrase !== search.value.trim()) return;
  const elsewhere = counts.filter(({ name, hits }) => hits > 0 && name !== shown.name).map(({ name, title, hits }) =>
    Object.assign(document.createElement("a"), { href: addressOf(name, phrase), textContent: `${hits} in ${title}` }));
  found.replaceChildren(`${counts.find(({ name }) => name === shown.name).hits || "None"} in ${shown.title}`, ...elsewhere);
}

let typing;
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(narrow, 120);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  search.focus();
});
