// Starts Swagger UI on the chosen spec, and searches all of them.
import { retryPlugin } from "./retry.js";
import { authorize, signer } from "./sign.js";

const { root, specs, shown, classes, credentials } = JSON.parse(document.body.dataset.settings);
const search = document.getElementById("search");
const found = document.getElementById("found");

const documents = new Map();
function load(name) {
  if (!documents.has(name)) documents.set(name, fetch(`${root}/docs/${name}.json`).then((answer) => answer.json()));
  return documents.get(name);
}

// An operation matches if each word of the phrase is in its method, path, id or summary.
function matches(phrase, ...texts) {
  const text = texts.join(" ").toLowerCase();
  return phrase.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

function count(spec, phrase) {
  return Object.entries(spec.paths).flatMap(([path, item]) =>
    Object.entries(item).filter(([method, op]) => op.operationId && matches(phrase, method, path, op.operationId, op.summary)),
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
        React.createElement("summary", null, `About the ${shown.title} API`),
        React.createElement(Info, props)),
  },
  components: { ServersContainer: () => null },
});

// Swagger UI would fill each field of a form with "string" or 0, and send them all. Here only examples are
// filled in, and an empty field is sent only if the reader asks.
const formPlugin = ({ React }) => ({
  wrapComponents: {
    RequestBody: (Body) => (props) => {
      const getSampleSchema = (schema, ...rest) => (schema.has("example") ? props.fn.getSampleSchema(schema, ...rest) : "");
      const isForm = props.isExecute && props.requestBody.hasIn(["content", "application/x-www-form-urlencoded"]);
      const requestBodyInclusionSetting = { get: (field) => props.requestBodyInclusionSetting.get(field, false) };
      return React.createElement(Body, isForm ? { ...props, requestBodyInclusionSetting, fn: { ...props.fn, getSampleSchema } } : props);
    },
  },
});

const ui = SwaggerUIBundle({
  domNode: document.getElementById("spec"),
  // The YAML has the paths in their author's order, which the JSON has lost.
  url: `${root}/docs/${shown.name}.yaml`,
  plugins: [searchPlugin, introPlugin, formPlugin, retryPlugin(classes)],
  validatorUrl: null,
  deepLinking: true,
  displayOperationId: true,
  displayRequestDuration: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  syntaxHighlight: false,
  requestInterceptor: (request) => (request.loadSpec ? request : signer(shown.name, credentials, root)(request)),
  onComplete() {
    authorize(ui, shown.name, credentials);
    search.value ||= new URLSearchParams(location.search).get("q") ?? "";
    if (search.value) narrow();
  },
});

async function narrow() {
  const phrase = search.value.trim();
  ui.layoutActions.updateFilter(phrase);
  document.body.classList.toggle("searching", phrase !== "");
  if (phrase === "") return found.replaceChildren();
  const counts = await Promise.all(specs.map(async (spec) => ({ ...spec, hits: count(await load(spec.name), phrase) })));
  if (phrase !== search.value.trim()) return;
  const elsewhere = counts.filter(({ name, hits }) => hits > 0 && name !== shown.name).map(({ name, title, hits }) =>
    Object.assign(document.createElement("a"), { href: `?${new URLSearchParams({ api: name, q: phrase })}`, textContent: `${hits} in ${title}` }));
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
