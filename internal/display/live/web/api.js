// Requests to the run. The server's doc.go lists them.
const token = new URLSearchParams(location.search).get("token");

let connected = true;
let report = () => {};

// onProblem sets what is told of a request that has failed. lost is true if the run can no longer be reached.
export function onProblem(handle) {
  report = handle;
}

// disconnect makes all later requests return null without being sent.
export function disconnect() {
  connected = false;
}

export const isConnected = () => connected;

// ask returns the answer to a request, or null if the run has ended, or the request was aborted or has failed.
export async function ask(name, parameters = {}, { method = "GET", signal, as = "json" } = {}) {
  if (!connected) return null;
  try {
    const response = await fetch(`api/${name}?${new URLSearchParams({ ...parameters, token })}`, { method, signal });
    if (response.status === 204) return null;
    if (response.ok) return await response[as]();
    // A wrong token means that another run has taken the port.
    report({ message: await response.text(), lost: response.status === 403 });
  } catch (error) {
    if (connected && error.name !== "AbortError") report({ message: error.message, lost: true });
  }
  return null;
}

// poll calls refresh again and again while the page is visible, and after each call has ended waits for as many
// milliseconds as interval returns. It returns a function that cuts the wait short.
export function poll(refresh, interval) {
  let wake = () => {}, hurried = false;
  (async () => {
    while (connected) {
      hurried = false;
      if (!document.hidden) await refresh();
      if (hurried) continue;
      await new Promise(resolve => {
        wake = resolve;
        setTimeout(resolve, interval());
      });
    }
  })();
  return () => {
    hurried = true;
    wake();
  };
}
