import type { ApiResponse } from "./catalog.js";

/** A response as the text of a tool message. Use it for the real API too, so that a model sees what it was trained on. */
export function formatToolResult({ status, body }: ApiResponse): string {
  if (status >= 400) return JSON.stringify({ error: { status, body } });
  return JSON.stringify(body === undefined ? { status } : body);
}
