// Keeps what each operation last sent, for as long as the tab lives. So a reader who leaves the page and comes back
// finds the same key and the same body, and Execute is still a retry.

// place names the sandbox and the API. The plugin must come after the one that fills in a new key.
export const memoryPlugin = (place) => ({ React, Im, getSystem }) => {
  const slotOf = (path, method) => JSON.stringify([place, path, method]);
  const parametersOf = (operation) => operation.get("parameters")?.toArray() ?? [];
  const nameOf = (parameter) => `${parameter.get("in")} ${parameter.get("name")}`;
  const withoutFiles = (_, value) => (value instanceof File ? undefined : value);

  const remember = (execute) => (request) => {
    const running = execute(request); // first, since it may date the key
    const { specSelectors, oas3Selectors } = getSystem();
    const at = [request.path, request.method];
    const valueOf = (parameter) => specSelectors.parameterWithMetaByIdentity(at, parameter).get("value");
    const body = oas3Selectors.requestBodyValue(...at);
    const sent = {
      parameters: Object.fromEntries(parametersOf(request.operation).map((p) => [nameOf(p), valueOf(p)])),
      contentType: oas3Selectors.requestContentType(...at),
      body: Im.Map.isMap(body) ? body.map((field) => field?.get?.("value")) : body,
    };
    try {
      sessionStorage.setItem(slotOf(...at), JSON.stringify(sent, withoutFiles));
    } catch {
      // The browser has no room for it, or stores nothing.
    }
    return running;
  };

  function recall(path, method, operation) {
    const sent = JSON.parse(sessionStorage.getItem(slotOf(path, method)));
    if (!sent) return;
    const { specActions, oas3Actions } = getSystem();
    const pathMethod = [path, method];
    for (const parameter of parametersOf(operation)) {
      specActions.changeParamByIdentity(pathMethod, parameter, Im.fromJS(sent.parameters[nameOf(parameter)]), false);
    }
    if (sent.contentType) oas3Actions.setRequestContentType({ value: sent.contentType, pathMethod });
    if (!sent.body) return;
    oas3Actions.setRetainRequestBodyValueFlag({ value: true, pathMethod });
    oas3Actions.setRequestBodyValue({ value: Im.fromJS(sent.body), pathMethod });
  }

  const recalled = new Set();
  const withRecall = (Execute) => (props) => {
    const { path, method, operation, specSelectors } = props;
    React.useEffect(() => {
      const isResolved = specSelectors.specResolvedSubtree(["paths", path, method]) && operation.has("responses");
      if (!isResolved || recalled.has(slotOf(path, method))) return;
      recalled.add(slotOf(path, method));
      recall(path, method, operation);
    });
    return React.createElement(Execute, props);
  };

  return {
    wrapComponents: { execute: withRecall },
    statePlugins: { spec: { wrapActions: { execute: remember } } },
  };
};
