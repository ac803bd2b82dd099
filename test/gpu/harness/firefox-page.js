// Runs bundled suites in Firefox, and posts what happens to firefox.js, which serves this file.
const { suites, pattern, sharedDataUrl } = JSON.parse(new URLSearchParams(location.search).get('job'));
const post = (message) => fetch('/results', { method: 'POST', body: JSON.stringify(message) });
const print = (line) => post({ line });

const uncaught = [];
addEventListener('error', ({ message }) => uncaught.push(message));
addEventListener('unhandledrejection', ({ reason }) => uncaught.push(reason));

try {
  Object.assign(globalThis, { sharedDataUrl });
  const { Host, reportSuites } = await import('/runner.js');
  await print(navigator.userAgent);
  const urlOf = (suite) => `/${suite}.suite.js`;
  const status = await reportSuites(new Host('firefox', navigator.gpu), { suites, pattern, urlOf, print });
  for (const error of uncaught) await print(`FAIL uncaught in the page: ${error}\n${error?.stack ?? ''}`);
  await post({ status: uncaught.length ? 1 : status });
} catch (error) {
  await post({ line: `${error}\n${error.stack}`, status: 1 });
}
