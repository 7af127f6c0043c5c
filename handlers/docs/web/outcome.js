// Says what became of an Execute, since a replay looks just like the first answer.
import { entryHeader } from "./relay.js";

const meanings = {
  executed: { tone: "good", label: "● executed", text: "The server did the work." },
  replayed: { tone: "cool", label: "↻ replayed", text: "This is the first attempt's response, and nothing new was done." },
  in_flight: { tone: "warn", label: "◐ in flight", text: "An earlier attempt with this key is still running." },
  mismatch: { tone: "bad", label: "≠ mismatched", text: "The key belongs to a different request. Press New key." },
  expired: { tone: "warn", label: "⊘ expired", text: "The key is too old. Press New key." },
  lost: { tone: "bad", label: "✕ lost", text: "No complete response arrived, so the work may or may not have been done. The browser has not sent it again." },
};

// sendOnce is fetch on a connection that no other request has used. When a used one closes with no answer, a
// browser silently sends the request again. It keeps requests without cookies on connections of their own, and
// the header has the server close each of those.
export const sendOnce = (url, request) =>
  fetch(url, { ...request, credentials: "omit", headers: { ...request.headers, "Onceplane-Connection": "close" } });

// journalled says whether the page may ask the sandbox's journal about its requests.
export const outcomePlugin = ({ root, sandbox, journalled }) => ({ React }) => {
  const h = React.createElement;
  const timeline = `${root}/console/${encodeURIComponent(sandbox)}/timeline`;
  const note = ({ tone, label, text }, href) =>
    h("p", { className: "outcome row", role: "status" },
      h("span", { className: `mark ${tone}` }, label), text, h("a", { href }, "See it on the timeline"));

  const withOutcome = (Response) => (props) => {
    const id = props.response.getIn(["headers", entryHeader]) ?? props.response.getIn(["headers", "x-request-id"]);
    const [entry, setEntry] = React.useState({});
    React.useEffect(() => {
      if (!journalled || !id) return;
      fetch(`${root}/docs/outcome?${new URLSearchParams({ sandbox, request_id: id })}`)
        .then((answer) => answer.json())
        .then((found) => setEntry({ ...found, id }));
    }, [id]);
    if (!props.response.get("status")) return note(meanings.lost, timeline);
    const meaning = entry.id === id && meanings[entry.outcome];
    const response = props.response.deleteIn(["headers", entryHeader]);
    return h(React.Fragment, null, meaning && note(meaning, `${timeline}?request=${entry.seq}`), h(Response, { ...props, response }));
  };

  return { wrapComponents: { liveResponse: withOutcome } };
};
