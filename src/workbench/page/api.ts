/** The server's refusal, or with no status, its silence. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

type Query = Record<string, string | number | boolean | undefined>;

export function address(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return `${path}?${new URLSearchParams(given)}`;
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`/api/${path}`, init).catch(() => {
    throw new Refusal("The workbench's server does not answer. Start spanlearn label again.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(error, response.status);
}

export async function get<Reply>(path: string, query: Query = {}, signal?: AbortSignal): Promise<Reply> {
  return (await request(address(path, query), { signal })).json();
}

export async function send<Reply>(method: "POST" | "PUT" | "DELETE", path: string, body: object = {}): Promise<Reply> {
  const json = { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  return (await request(path, { method, ...(body instanceof FormData ? { body } : json) })).json();
}
