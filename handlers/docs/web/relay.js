// Sends an Execute to the user's API by way of this server. relay.go says how, and why.

// entryHeader is added to each response, so that the page can find the request in the journal.
export const entryHeader = "onceplane-request-id";

// relayTo returns a fetch. It takes only the path of a URL, so no request can reach another host.
export const relayTo = (route) => async (address, { method, headers, body, signal }) => {
  const url = new URL(address, location.href);
  const content = new Response(body); // which gives a multipart body its boundary
  const sent = new URLSearchParams(Object.entries(headers));
  if (body instanceof FormData) sent.set("Content-Type", content.headers.get("Content-Type"));
  const answer = await fetch(route, {
    method: "POST",
    headers: { "Onceplane-Method": method, "Onceplane-Path": url.pathname + url.search, "Onceplane-Headers": sent },
    body: await content.arrayBuffer(),
    signal,
  });
  const status = answer.headers.get("Onceplane-Status");
  if (status === null) return new Response(answer.body, answer); // this server has refused it
  if (status === "lost") throw new TypeError("The API closed the connection.");
  const received = new Headers([[entryHeader, answer.headers.get("X-Request-Id")]]);
  for (const [name, value] of new URLSearchParams(answer.headers.get("Onceplane-Headers"))) {
    received.append(name, value.replace(/[^ -~]/gu, encodeURIComponent));
  }
  const bytes = await answer.arrayBuffer(); // it throws if the body is cut
  return new Response(bytes.byteLength > 0 ? bytes : null, { status: Number(status), headers: received });
};
