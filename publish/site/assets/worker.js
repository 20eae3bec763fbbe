/**
 * @file The module worker that grades submissions with pyodide_grader.py, on Pyodide. It is not bundled.
 *
 * It receives {name, record, code}, and replies to python_client.js with these messages:
 *
 *     {loaded, total}  The download's progress in bytes, during the first check.
 *     {loadFailed}     Python did not start.
 *     {checking}       Grading has begun.
 *     {result}         The feedback.
 *     {fatalError}     The interpreter failed, for example on exit() or for lack of memory.
 */

/* global SIZES -- The build prepends it: the size in bytes of each file to download, by name. */

const GZIP_SUFFIX = ".packed";

const totalBytes = Object.values(SIZES).reduce((sum, size) => sum + size);
let loadedBytes = 0;
let checkerPromise;

function reportProgress() {
  postMessage({ loaded: loadedBytes, total: totalBytes });
}

function createProgressStream() {
  return new TransformStream({
    transform(chunk, controller) {
      loadedBytes += chunk.length;
      reportProgress();
      controller.enqueue(chunk);
    },
  });
}

/** Resolve to the file's name and its bytes, both as they were before compression. */
async function downloadFile(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The request for ${url} returned status ${response.status}.`);
  let stream = response.body.pipeThrough(createProgressStream());
  let fileName = url;
  if (url.endsWith(GZIP_SUFFIX)) {
    stream = stream.pipeThrough(new DecompressionStream("gzip"));
    fileName = url.slice(0, -GZIP_SUFFIX.length);
  }
  const bytes = await new Response(stream).arrayBuffer();
  return [fileName, bytes];
}

/** Replace the global `fetch` with one that answers from `bytesByName`. */
function serveFromMemory(bytesByName) {
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => {
    const fileName = String(url).split("/").at(-1);
    return new Response(bytesByName[fileName], { headers });
  };
}

/** Start Python, and resolve to its function that grades a submission. */
async function loadChecker() {
  reportProgress();
  // Pyodide reports no progress, and hangs if a request fails. So download its files first.
  const downloads = await Promise.all(Object.keys(SIZES).map(downloadFile));
  const bytesByName = Object.fromEntries(downloads);
  serveFromMemory(bytesByName);

  const [loaderModule, wasmModule] = await Promise.all([
    import("./pyodide.js"),
    import("./pyodide.asm.js"),
  ]);
  const indexURL = new URL(".", location).href;
  const pyodide = await loaderModule.loadPyodide({
    indexURL,
    createPyodideModule: wasmModule.default,
  });
  pyodide.setStdin({ error: true });
  const numpyWheelName = Object.keys(bytesByName).find((name) => name.endsWith(".whl"));
  await pyodide.loadPackage(indexURL + numpyWheelName);
  pyodide.unpackArchive(bytesByName["checker.zip"], "zip");
  return pyodide.pyimport("pyodide_grader").check;
}

async function handleSubmission({ name, record, code }) {
  checkerPromise ??= loadChecker();
  let checkSubmission;
  try {
    checkSubmission = await checkerPromise;
  } catch {
    postMessage({ loadFailed: true });
    return;
  }

  postMessage({ checking: true });
  try {
    const resultJson = checkSubmission(name, record, code);
    postMessage({ result: JSON.parse(resultJson) });
  } catch (error) {
    const traceback = String(error.message ?? error).trim();
    postMessage({ fatalError: traceback.split("\n").at(-1) });
  }
}

self.onmessage = (event) => handleSubmission(event.data);
