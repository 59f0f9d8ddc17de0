// Has `stickler` write pages in a folder of their own, and opens them in headless Chromium.
// STICKLER and CHROMIUM name the programs if they are not target/debug/stickler and on PATH.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const program = process.env.STICKLER ?? fileURLToPath(new URL("../../target/debug/stickler", import.meta.url));
const folders = (process.env.PATH ?? "").split(path.delimiter);
const executablePath = process.env.CHROMIUM ?? folders.map((dir) => path.join(dir, "chromium")).find(fs.existsSync);
assert(executablePath, "chromium is not on PATH; install it, or name it in CHROMIUM");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stickler pages "));
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/** Limits that no sound bot reaches, however busy the machine is. */
export const PATIENT = ["--first-turn-ms", "120000", "--turn-ms", "120000"];

/**
 * @param {number} status The exit status that it must end with.
 * @param {string[]} words
 */
export function stickler(status, ...words) {
  const run = spawnSync(path.resolve(program), words, { cwd: folder, encoding: "utf8" });
  assert.equal(run.status, status, run.error?.message ?? run.stdout + run.stderr);
}

/**
 * @param {string} name
 * @param {string} text
 */
export function write(name, text) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), text);
}

let matches = 0;

/**
 * Judges a bot that prints `replies` and `stderr`, or the built-in one, and writes the page.
 * @param {{game: string, start: string, replies?: string[], stderr?: string, name?: string, argument?: string}} match
 * @returns {string} The page's file name.
 */
export function pageOf({ game, start, replies, stderr = "", name = "case", argument = "" }) {
  const id = `match-${++matches}`;
  write(`${name}.txt`, start);
  write(`${id}.out`, replies?.map((reply) => `${reply}\n`).join("") ?? "");
  write(`${id}.err`, stderr);
  write(`${id}.sh`, `cat ${id}.err >&2; cat ${id}.out`);
  const bot = replies ? ["--bot", `sh ${id}.sh '${argument}'`] : [];
  stickler(replies ? 1 : 0, "judge", game, `./${name}.txt`, ...bot, ...PATIENT, "--replays", id, "--all-replays");
  const [replay] = fs.readdirSync(path.join(folder, id));
  stickler(0, "view", path.join(id, replay), "-o", `${id}.html`);
  return `${id}.html`;
}

/**
 * Runs `check` on the page, and fails on any console message, dialog or request for more than a file.
 * @param {string} file
 * @param {(page: Page) => Promise<void>} check
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit(file, check, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  /** @type {string[]} */
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
  try {
    await page.goto(pathToFileURL(path.join(folder, file)).href);
    if (options.javaScriptEnabled !== false && (await page.locator("#film").count())) await ready(page);
    await check(page);
  } finally {
    await page.close();
    assert.deepEqual(trouble, []);
  }
}

/**
 * Runs `check` on what `view --open` serves for the first replay in a folder.
 * @param {string} replays
 * @param {(page: Page) => Promise<void>} check
 */
export async function watch(replays, check) {
  const [replay] = fs.readdirSync(path.join(folder, replays)).sort();
  const words = ["view", path.join(replays, replay), "--open"];
  const server = spawn(path.resolve(program), words, { cwd: folder, env: { ...process.env, BROWSER: "true" } });
  const page = await browser.newPage();
  try {
    const [address] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    await page.goto(String(address).trim());
    await check(page);
  } finally {
    await page.close();
    server.kill();
  }
}

/**
 * Waits for a replay's script to have started.
 * @param {Page} page
 */
export async function ready(page) {
  await page.waitForSelector("body.ready");
}
