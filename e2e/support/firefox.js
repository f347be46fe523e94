// Stock Firefox, from the PATH or from the variable FIREFOX, driven over WebDriver BiDi.
import { spawnSync } from "node:child_process";
import { firefox } from "playwright-core";

function findFirefox() {
  const [path] = spawnSync("which", ["firefox-esr", "firefox"], { encoding: "utf8" }).stdout.split("\n");
  if (!path) throw new Error("firefox is not on the PATH; install it, or set FIREFOX to its binary");
  return path;
}

/**
 * Playwright sets each page's colour scheme with a command that Firefox ESR 153 lacks, and has no option not to.
 * @param {any} browser reached through Playwright's private fields
 */
function skipMediaEmulation(browser) {
  const session = browser._connection.toImpl(browser)._browserSession;
  const send = session.send.bind(session);
  session.send = async (/** @type {string} */ command, /** @type {object} */ parameters) =>
    command === "emulation.setMediaFeaturesOverride" ? {} : send(command, parameters);
}

export async function launchFirefox() {
  const browser = await firefox.launch({
    // Without a channel, Playwright expects its own patched build.
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? findFirefox(),
    // Firefox calls its maker's services by name, and tests call 127.0.0.1.
    firefoxUserPrefs: { "network.dns.disabled": true, "network.trr.mode": 5, "network.proxy.type": 0 },
  });
  skipMediaEmulation(browser);
  return browser;
}
