// Calls the service. Whatever goes wrong becomes an error with a message for the reader.
const FROM_A_PROXY = {
  413: "This is larger than the proxy in front of the service allows",
  502: "The service is not answering behind its proxy",
  503: "The service is not answering behind its proxy",
  504: "The proxy in front of the service gave up waiting for it",
};

function refusal(message, status) {
  return Object.assign(new Error(message), { status });
}

// The answer is JSON, unless `read` says how else to take it.
async function call(path, signal, body, read = (response) => response.json()) {
  const token = $("token").value.trim();
  const headers = { "X-Awacate-Page": "1" }; // Other sites' pages cannot send it.
  // A header is bytes, so the token goes as its UTF-8.
  if (token) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
  const response = await fetch(path, { method: body === undefined ? "GET" : "POST", headers, body, signal }).catch(() => null);
  const answer = response && await (response.ok ? read(response) : response.json()).catch(() => null);
  signal?.throwIfAborted();
  if (!response) throw refusal("The service cannot be reached.");
  const { ok, status } = response;
  if (ok && answer) return answer;
  if (typeof answer?.detail !== "string") {
    const ours = response.headers.has("X-Model-Fingerprint") || status === 500;
    const problem = ours ? "The service failed to answer" : FROM_A_PROXY[status] ?? "Something other than the service answered";
    throw refusal(`${problem} (HTTP ${status}).`, status);
  }
  if (status !== 401) throw refusal(answer.detail, status);
  $("token-row").hidden = false;
  $("token").focus();
  throw refusal(token ? answer.detail : "Enter this service's access token.", status);
}
