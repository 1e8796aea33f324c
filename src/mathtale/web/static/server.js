// Requests to mathtale, and what the browser remembers between visits.
import { say } from "./words.js";

export async function post(route, body) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: typeof body === "string" ? body : JSON.stringify(body) };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Error(say("offline"));
  });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
  return route === "export" ? response.blob() : response.json();
}

// Storage may be full or turned off, and the page works without it.
export function remember(key, value) {
  try {
    localStorage.setItem(`mathtale ${key}`, JSON.stringify(value));
  } catch {}
}

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`mathtale ${key}`));
  } catch {
    return null;
  }
}
