// Starts a game's own viewer, and shows what was said in the turn that it is at.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const turns = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".turn"))];

/** @param {{message?: string}} error */
function fail(error) {
  element("trouble").hidden = false;
  element("cause").textContent = error.message ?? String(error);
}

try {
  const { libraries, ...game } = await (await fetch("stickler-game.json")).json();
  await import(new URL("player.js", location.href).href);
  const viewerUrl = new URL("core/Drawer.js", location.href).href;
  const options = { viewerUrl, src: "./player.html", libraries, localStorageKey: "stickler-viewer" };
  const player = Reflect.get(window, "cg-player").default(options);
  player.on("error", fail);
  player.createIframe(element("stage"));
  player.setOptions({ showConsole: false, showRankings: false, showSmallRankings: false, shareable: false, showReplayPrompt: false, asyncRendering: true });
  player.sendFrames(game);
  player.subscribe((/** @type {number} */ current) => {
    turns.forEach((turn, number) => (turn.hidden = number !== current));
    document.body.classList.add("ready");
  });
} catch (error) {
  fail(/** @type {Error} */ (error));
}
