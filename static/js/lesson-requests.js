// Asking the lessons' API, and making the few elements that its answers go into.

/** A POST if there is a body. Throws an Error whose message a student can read. */
export async function request(path, body) {
  const posting = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/lessons/${path}`, body && posting).catch(() => {
    throw new Error("The connection is lost. Try again.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail?.replace(/^value: /, "") ?? "The server could not do that. Try again.");
}

export const ask = async (path, body) => (await request(path, body)).json();

export const element = (tag, textContent, more = {}) => Object.assign(document.createElement(tag), { textContent, ...more });
