// What the console's pages do beyond HTML: stay up to date, filter as one types, copy, and answer keys.

const page = document.body.dataset;
const toggle = document.getElementById("live");

// patch makes a node like another while keeping what the reader has done to it: its focus, its selection,
// and which details are open. Children are paired by id, and else by position.
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open") continue;
    if (fresh.hasAttribute(name)) shown.setAttribute(name, fresh.getAttribute(name));
    else shown.removeAttribute(name);
  }
  const spare = new Set(shown.childNodes);
  const children = [...fresh.childNodes].map((child) => {
    const twin = [...spare].find((old) => old.nodeName === child.nodeName && old.id === child.id);
    if (!twin) return child;
    spare.delete(twin);
    patch(twin, child);
    return twin;
  });
  // An open message never changes, so it can stay when newer ones have pushed it off the page.
  for (const old of spare) if (!old.matches?.("[data-lasting][open]")) old.remove();
  const focused = document.activeElement;
  children.forEach((child, i) => child === shown.childNodes[i] || shown.insertBefore(child, shown.childNodes[i] ?? null));
  if (focused !== document.activeElement) focused.focus({ preventScroll: true }); // moving a node blurs it
}

const states = {
  live: ["● Live", "good"],
  paused: ["‖ Paused", "plain"],
  offline: ["✕ Offline", "bad"],
};
let paused = false;
let turn = 0; // only the latest refresh may draw, or go on
let timer;

function report(state) {
  const [text, tone] = states[state];
  Object.assign(toggle, { textContent: text, className: `button small ${tone}`, hidden: false });
}

const openRows = () => Array.from(document.querySelectorAll("[data-live] details[open]"), (row) => row.closest("[id]").id);

// refresh asks whether the page has changed, and draws it if so. It waits ten times as long as that took before
// asking again, so a busy server is not made busier; and a hidden or paused page does not ask. The
// server draws the kept rows even if they would leave the page.
async function refresh(kept = openRows()) {
  clearTimeout(timer);
  const mine = ++turn;
  const began = performance.now();
  const wereOpen = openRows();
  let state = "live";
  try {
    const headers = { "Onceplane-Version": page.version, "Onceplane-Open": kept.join(" ") };
    const answer = await fetch(page.source, { headers, cache: "no-store", signal: AbortSignal.timeout(30_000) });
    const html = await answer.text();
    if (mine !== turn) return;
    // Signed out, or the sandbox is gone: the page itself says which.
    if (answer.status === 401 || answer.status === 404) return location.replace(page.source);
    if (!answer.ok) state = "offline";
    // The server has not been told of a row that was opened meanwhile, so the next answer is drawn instead.
    if (answer.status === 200 && openRows().every((id) => wereOpen.includes(id))) draw(new DOMParser().parseFromString(html, "text/html"));
  } catch (failure) {
    if (!["TypeError", "TimeoutError", "AbortError"].includes(failure.name)) throw failure;
    state = "offline";
  }
  if (mine !== turn) return;
  report(paused ? "paused" : state);
  if (!paused && !document.hidden) timer = setTimeout(refresh, state === "live" ? Math.min(5000, Math.max(400, 10 * (performance.now() - began))) : 3000);
}

function draw(fresh) {
  page.version = fresh.body.dataset.version;
  const open = openRows();
  for (const region of document.querySelectorAll("[data-live]")) patch(region, fresh.getElementById(region.id) ?? region);
  // An attempt that has joined another request is a new node.
  for (const id of open) document.querySelector(`details#${CSS.escape(id)}`)?.setAttribute("open", "");
}

if (page.source) {
  report("live");
  timer = setTimeout(refresh, 400);
  document.addEventListener("visibilitychange", () => document.hidden || paused || refresh());
  toggle.addEventListener("click", () => {
    paused = !paused;
    if (!paused) return refresh();
    turn++;
    clearTimeout(timer);
    report("paused");
  });
}

for (const form of document.querySelectorAll("[data-filter]")) {
  let typing;
  const apply = () => {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
    page.source = form.getAttribute("action") + (query.size > 0 ? `?${query}` : "");
    page.version = "none";
    history.replaceState(null, "", page.source);
    refresh([]);
  };
  form.querySelector("[data-apply]").hidden = true;
  form.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(apply, 150);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    apply();
  });
}

// The fault form sends just the settings that it shows, which the style sheet picks by the chosen kind.
document.getElementById("arm")?.addEventListener("formdata", ({ target, formData }) => {
  for (const label of target.querySelectorAll("[data-setting]")) if (!label.checkVisibility()) formData.delete(label.dataset.setting);
});

// It offers only the kinds that can hit the operation, once that is one of its list.
function offerKinds(form) {
  const known = [...form.operation.list.options].find(({ value }) => value === form.operation.value.trim());
  for (const radio of form.kind) {
    const label = radio.parentElement;
    label.hidden = known ? !known.dataset.kinds.split(" ").includes(radio.value) : !label.hasAttribute("data-usual");
  }
  const offered = [...form.kind].filter((radio) => !radio.parentElement.hidden);
  if (!offered.some((radio) => radio.checked)) offered[0].checked = true;
}

const faultForm = document.getElementById("arm");
if (faultForm) {
  faultForm.operation.addEventListener("input", () => offerKinds(faultForm));
  addEventListener("pageshow", () => offerKinds(faultForm));
}

// A form acts once. A second click may come while the first is on its way, or on the page that it has led to.
let sent = false;
addEventListener("pageshow", () => (sent = false));
window.navigation?.addEventListener("navigateerror", () => (sent = false)); // the reader has stopped it
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
});
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (sent) event.preventDefault();
  sent = true;
});

// A page that answers a form becomes a plain one in the history, so that neither Back nor a reload sends the form again.
if (page.address) history.replaceState(null, "", page.address);

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const text = target.previousElementSibling;
  try {
    await navigator.clipboard.writeText(text.textContent);
    target.textContent = "Copied";
  } catch {
    // A plain-HTTP page has no clipboard unless it is on loopback.
    getSelection().selectAllChildren(text);
    target.textContent = "Selected";
  }
  setTimeout(() => (target.textContent = "Copy"), 1500);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const rows = [...document.querySelectorAll("main summary")];
  const at = rows.indexOf(document.activeElement);
  const find = document.getElementById("find");
  const next = { "/": document.querySelector('[aria-keyshortcuts="/"]') ?? find, f: find, j: rows[at + 1], k: rows[at - 1] }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
});

// A resource that the topology draws in several places lights up in all of them.
for (const type of ["pointerover", "focusin"]) {
  document.getElementById("topology")?.addEventListener(type, ({ target, currentTarget }) => {
    const id = target.closest("[data-node]")?.dataset.node;
    for (const node of currentTarget.querySelectorAll("[data-node]")) node.classList.toggle("twin", node.dataset.node === id);
  });
}
