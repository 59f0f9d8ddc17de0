// Shows the frames that the page carries, one at a time. film.rs packs them.

/**
 * @typedef {object} Frame
 * @property {number} turn Its turn, from 1; 0 is the start.
 * @property {string} caption
 * @property {boolean} fault Whether it shows the failure.
 * @property {number} cuts The number of pieces that its markup is cut into.
 * @property {[number, string][]} changes The pieces that differ from the frame before.
 */

/** How long a frame stays at normal speed. */
const FRAME_MS = 800;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {string} packed
 * @returns {Promise<Frame[]>}
 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(json).json();
}

const stage = element("stage", HTMLElement);
const caption = element("caption", HTMLElement);
const counter = element("counter", HTMLElement);
const list = element("turns", HTMLElement);
const scrub = element("scrub", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);
const playButton = element("play", HTMLButtonElement);
const exchanges = document.querySelectorAll(".turn");
const rows = list.querySelectorAll("button");

const frames = await unpack(element("film", HTMLScriptElement).text);
const last = frames.length - 1;
const failure = frames.findIndex((frame) => frame.fault);

/** The index of the frame on the stage. */
let shown = -1;
/** @type {string[]} Its markup. */
const cuts = [];
/** @type {number | undefined} Set while playing. */
let timer;

/** @param {number} wanted A frame's index, which may lie past either end. */
function show(wanted) {
  const index = Math.max(0, Math.min(last, wanted));
  if (index === shown) return;
  for (const frame of frames.slice(index > shown ? shown + 1 : 0, index + 1)) {
    cuts.length = frame.cuts;
    for (const [place, cut] of frame.changes) cuts[place] = cut;
  }
  const { turn, caption: words, fault } = frames[index];
  stage.classList.toggle("moving", index === shown + 1 && speed.value === "1");
  // Pictures hold no text from a bot or a case file.
  stage.innerHTML = cuts.join("");
  caption.textContent = words;
  caption.classList.toggle("fault", fault);
  // Spaces as wide as digits keep the slider's length steady while it is dragged.
  counter.textContent = `${String(index).padStart(String(last).length, "\u2007")} / ${last}`;
  scrub.valueAsNumber = index;
  showTurn(turn);
  shown = index;
}

/** @param {number} turn */
function showTurn(turn) {
  exchanges.forEach((exchange, number) => exchange.toggleAttribute("hidden", number !== turn));
  rows.forEach((row, index) => row.setAttribute("aria-current", String(index + 1 === turn)));
  // Only the list may move: scrollIntoView would take the board off a small screen.
  const row = rows[Math.max(0, turn - 1)];
  const least = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.max(least, Math.min(row.offsetTop, list.scrollTop));
}

function pause() {
  clearTimeout(timer);
  timer = undefined;
  playButton.textContent = "Play";
}

function play() {
  show(shown === last ? 0 : shown + 1);
  if (shown === last) return pause();
  playButton.textContent = "Pause";
  timer = window.setTimeout(play, FRAME_MS / Number(speed.value));
}

function playOrPause() {
  if (timer === undefined) play();
  else pause();
}

/** @param {number} index */
function go(index) {
  pause();
  show(index);
}

/** @type {{button: string, key: string, act: (stride: number) => void}[]} */
const actions = [
  { button: "first", key: "home", act: () => go(0) },
  { button: "back", key: "arrowleft", act: (stride) => go(shown - stride) },
  { button: "play", key: " ", act: playOrPause },
  { button: "next", key: "arrowright", act: (stride) => go(shown + stride) },
  { button: "last", key: "end", act: () => go(last) },
];
if (failure >= 0) actions.push({ button: "failure", key: "f", act: () => go(failure) });

/**
 * @param {HTMLButtonElement} button
 * @param {(stride: number) => void} act
 */
function onPress(button, act) {
  button.addEventListener("click", (event) => {
    // After a click with the mouse, Space should play, not press this button again.
    if (event.detail > 0) button.blur();
    act(event.shiftKey ? 10 : 1);
  });
}

for (const { button, act } of actions) onPress(element(button, HTMLButtonElement), act);
rows.forEach((row, index) => {
  onPress(row, () => {
    go(frames.findIndex((frame) => frame.turn === index + 1));
    // On a narrow screen the list is far below the board.
    if (stage.getBoundingClientRect().top < 0) caption.scrollIntoView();
  });
});
scrub.addEventListener("input", () => go(scrub.valueAsNumber));
document.addEventListener("keydown", (event) => {
  const action = actions.find(({ key }) => key === event.key.toLowerCase());
  const { target, altKey, ctrlKey, metaKey } = event;
  // Shortcuts, keys in a box of text, and Space on a control belong to the browser.
  const keepers = event.key === " " ? "pre, button, select, summary" : "pre";
  if (event.key === "Escape" && target instanceof HTMLPreElement) target.blur();
  if (!action || altKey || ctrlKey || metaKey || (target instanceof Element && target.matches(keepers))) return;
  event.preventDefault();
  action.act(event.shiftKey ? 10 : 1);
});

show(Math.max(0, failure));
document.body.classList.add("ready");
