// The page's elements and data, and requests to its server.

export const $ = (id) => document.getElementById(id);
export const data = JSON.parse($("data")?.textContent ?? "{}");
export const classes = new Map(data.classes?.map((each) => [each.name, each]));

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export const button = (label, onclick, className = "") => make("button", { type: "button", className, onclick }, label);

// The page gives each address for the key 0.
export function address(name, key, query = []) {
  const path = document.querySelector(`[data-${name}]`).dataset[name].replace("/0/", `/${key}/`);
  return `${path}?${new URLSearchParams(query)}`.replace(/\?$/, "");
}

// A failure has a `status`: 0 with no answer, and 403 when the login has expired. Its message is fit to show.
export async function ask(url, { body, keepalive } = {}) {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1]; // it changes with each login
  const headers = { Accept: "application/json", "X-CSRFToken": token };
  let status = 0, text;
  try {
    const options = { body, keepalive, headers, redirect: "manual", signal: AbortSignal.timeout(30_000) };
    const response = await fetch(url, { method: body ? "POST" : "GET", ...options });
    text = await response.text();
    status = response.type === "opaqueredirect" ? 403 : response.status;
    if (response.ok) return response.headers.get("Content-Type").includes("json") ? JSON.parse(text) : text;
  } catch {
    status = 0;
  }
  const reasons = { 0: "the server cannot be reached", 400: text?.slice(0, 200), 403: "your login has expired" };
  throw Object.assign(new Error(reasons[status] ?? `the server answered ${status}`), { status });
}

export const post = (url, fields = []) => ask(url, { body: new URLSearchParams(fields) });

// Runs the last task that it was given, once none has come for a moment.
export function afterPause(milliseconds) {
  let timer;
  return (task) => {
    clearTimeout(timer);
    timer = setTimeout(task, milliseconds);
  };
}
