// Gives "Try it out" the chosen sandbox's credentials. Swagger UI can send a bearer token by itself; the
// requests of Azure and ROS are signed here, as their SDKs would sign them.
import { uuid } from "./retry.js";

const tokens = { cloud: "Token", grem: "GREMKey" };

export function authorize(ui, api, credentials) {
  const token = credentials?.[tokens[api]];
  if (!token) return;
  for (const scheme of ui.specSelectors.securityDefinitions().keySeq()) ui.preauthorizeApiKey(scheme, token);
}

const bytes = (text) => new TextEncoder().encode(text);
const hex = (buffer) => Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");
const base64 = (buffer) => btoa(String.fromCharCode(...new Uint8Array(buffer)));
const sha256 = (text) => crypto.subtle.digest("SHA-256", bytes(text));

async function hmac(key, text) {
  return crypto.subtle.sign("HMAC", await crypto.subtle.importKey("raw", key, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]), bytes(text));
}

async function signAzure(request, url, { AzureAccessKey }) {
  const date = new Date().toUTCString();
  const digest = base64(await sha256(request.body ?? ""));
  const key = Uint8Array.from(atob(AzureAccessKey), (char) => char.charCodeAt(0));
  const signature = base64(await hmac(key, `${request.method}\n${url.pathname}${url.search}\n${date};${url.host};${digest}`));
  Object.assign(request.headers, {
    "x-ms-date": date,
    "x-ms-content-sha256": digest,
    Authorization: `HMAC-SHA256 SignedHeaders=x-ms-date;host;x-ms-content-sha256&Signature=${signature}`,
  });
}

// RFC 3986 reserves five characters that encodeURIComponent leaves alone.
const encode = (text) => encodeURIComponent(text).replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);

async function signROS(request, url, { ROSAccessKeyID, ROSAccessKeySecret }) {
  const signed = {
    "x-acs-action": url.searchParams.get("Action"),
    "x-acs-content-sha256": hex(await sha256(request.body ?? "")),
    "x-acs-date": new Date().toISOString().replace(/\.\d+/, ""),
    "x-acs-signature-nonce": uuid(),
    "x-acs-version": "2019-09-10",
  };
  const headers = Object.entries({ host: url.host, ...signed });
  const names = headers.map(([name]) => name).join(";");
  url.searchParams.sort();
  const canonical = [
    request.method,
    "/",
    Array.from(url.searchParams, ([name, value]) => `${encode(name)}=${encode(value)}`).join("&"),
    headers.map(([name, value]) => `${name}:${value}\n`).join(""),
    names,
    signed["x-acs-content-sha256"],
  ].join("\n");
  const signature = hex(await hmac(bytes(ROSAccessKeySecret), `ACS3-HMAC-SHA256\n${hex(await sha256(canonical))}`));
  Object.assign(request.headers, signed, {
    Authorization: `ACS3-HMAC-SHA256 Credential=${ROSAccessKeyID},SignedHeaders=${names},Signature=${signature}`,
  });
}

const signers = { azure: signAzure, ros: signROS };

// signer returns the last step of a request on its way out.
export const signer = (api, credentials) => async (request) => {
  // ROS has one path, so its spec tells operations apart by a fragment, and Swagger UI puts the query after that.
  const url = new URL(request.url.replace(/#[^?]*/, ""), location.href);
  request.url = url.href;
  // Only a page on HTTPS or on loopback has crypto.subtle.
  if (credentials && crypto.subtle && !request.headers.Authorization) await signers[api]?.(request, url, credentials);
  return request;
};
