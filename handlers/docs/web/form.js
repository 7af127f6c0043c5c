// Makes Swagger UI's forms, which ROS and some users' APIs take, send what the reader has typed and nothing else.

const formType = "application/x-www-form-urlencoded";

// Swagger UI parses each field of a form as JSON if it can, so 1.10 would go out as 1.1. Quoted, it stays text.
function quoted(request) {
  if (request.requestContentType !== formType) return request;
  const typeOf = (name) => request.operation?.getIn(["requestBody", "content", formType, "schema", "properties", name, "type"]);
  const fields = Object.entries(request.requestBody ?? {}).map(([name, value]) =>
    [name, ["array", "object"].includes(typeOf(name)) ? value : JSON.stringify(String(value))]);
  return { ...request, requestBody: Object.fromEntries(fields) };
}

// Swagger UI would fill each field with "string" or 0, at first and after Reset. Here only examples are filled in.
function exampleOf(schema) {
  const example = schema?.get?.("example") ?? "";
  return typeof example === "object" ? JSON.stringify(example) : String(example);
}

// Swagger UI parses the text that it gets for a list.
const sampleWith = ({ getSchemaObjectType }) => (schema) => {
  const example = exampleOf(schema);
  return getSchemaObjectType(schema) === "array" && !schema.get("example")?.push ? "[]" : example;
};

const isForm = ({ contentType, requestBody }) => (contentType || requestBody.get("content")?.keySeq().first()) === formType;

export const formPlugin = ({ React, fn: { buildRequest, execute } }) => ({
  fn: {
    buildRequest: (request) => buildRequest(quoted(request)),
    execute: (request) => execute(quoted(request)),
  },
  statePlugins: {
    oas3: {
      wrapSelectors: {
        selectDefaultRequestBodyValue: (original, { specSelectors, oas3Selectors }) => (state, path, method) => {
          if (oas3Selectors.requestContentType(path, method) !== formType) return original(path, method);
          const fields = specSelectors.specResolvedSubtree(["paths", path, method, "requestBody", "content", formType, "schema", "properties"]);
          return fields ? JSON.stringify(fields.map(exampleOf)) : original(path, method);
        },
      },
    },
  },
  wrapComponents: {
    RequestBody: (Body) => (props) => {
      const hasFields = props.requestBody.getIn(["content", formType, "schema", "properties"])?.size > 0;
      if (!props.isExecute || !isForm(props) || !hasFields) return React.createElement(Body, props);
      // An empty field is sent only if the reader asks.
      const requestBodyInclusionSetting = { get: (field) => props.requestBodyInclusionSetting.get(field, false) };
      return React.createElement(Body, { ...props, requestBodyInclusionSetting, fn: { ...props.fn, getSampleSchema: sampleWith(props.fn) } });
    },
    // A field such as TemplateBody holds a whole document. Swagger UI passes a field's name as its description.
    JsonSchema_string: (Line) => (props) =>
      /Body$/.test(props.description)
        ? React.createElement("textarea", {
          value: props.value ?? "", "aria-label": props.description, spellCheck: false, className: props.errors?.size ? "invalid" : "",
          onChange: ({ target }) => props.onChange(target.value),
        })
        : React.createElement(Line, props),
  },
});
