// A sandbox for each test of node:test. Copy this file, and start `onceplane serve` before the tests.
const server = process.env.ONCEPLANE_URL ?? "http://127.0.0.1:8470";

async function admin(method, path, body) {
  const response = await fetch(`${server}/_onceplane/sandboxes${path}`, {
    method,
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${process.env.ONCEPLANE_ADMIN_TOKEN}` },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${method} ${response.url}: ${await response.text()}`);
  return response.status === 204 ? undefined : response.json();
}

// newSandbox makes a sandbox that is deleted when the test ends. With { from: NAME } it is a copy of that one.
export async function newSandbox(t, settings = {}) {
  const { id, env } = await admin("POST", "", { operation_delay_ms: 0, ...settings });
  t.after(() => admin("DELETE", `/${id}`));
  return {
    env,
    arm: (fault) => admin("POST", `/${id}/faults`, fault),
    verdict: () => admin("GET", `/${id}/verdict`),
    contract: () => admin("GET", `/${id}/contract`),
  };
}
