// What the player and the page are told: the state, the loading bar, failures and the console.
//
// `bowsprite web` joins the scripts of this folder in one scope, and calls `start`. They run after
// miniquad's gl.js, whose `canvas`, `gl`, `GL`, `importObject` and `wasm_*` they share.

// Aborted when the game ends, which removes every listener.
const life = new AbortController();
// The last error of the engine's that was formatted. See `runMain`.
let suspect = "";
let panel = null;
let mayRetitle = false;
// What `main` has printed, until it opens a window.
let printed = [];

function listen(target, type, handler) {
    target.addEventListener(type, guarded(handler), { signal: life.signal, passive: false });
}

// After a trap the game's memory is in no state to be entered again.
function guarded(action) {
    return (event) => {
        try {
            if (!life.signal.aborted) action(event);
        } catch (error) {
            fail(explain(error), error);
        }
    };
}

function explain(error) {
    if (error instanceof WebAssembly.RuntimeError) {
        return `The game crashed (${error.message}). It may have run out of memory or stack.`;
    }
    return error.message ?? String(error);
}

// Returns false if a listener takes over from the default display.
function announce(state, detail = {}) {
    canvas.dataset.state = state;
    const options = { detail: { state, ...detail }, bubbles: true, cancelable: true };
    return canvas.dispatchEvent(new CustomEvent("bowsprite", options));
}

// Lays an element over the canvas, or with none takes the last away.
function cover(content = null) {
    if (content && panel?.firstChild === content) return;
    panel?.remove();
    panel = content && document.createElement("div");
    if (!panel) return;
    panel.id = "bowsprite-panel";
    panel.style.cssText = `position: absolute; display: flex; overflow: auto; box-sizing: border-box;
        padding: 24px; background: #1d2733e6; color: #e8eef4; font: 15px/1.5 monospace`;
    content.style.margin = "auto";
    panel.append(content);
    canvas.after(panel);
    placePanel();
}

function placePanel() {
    if (!panel) return;
    const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = canvas;
    for (const [side, pixels] of Object.entries({ left, top, width, height })) {
        panel.style[side] = `${pixels}px`;
    }
}

function showMessage(state, message) {
    const text = document.createElement("div");
    text.setAttribute("role", "alert");
    text.style.cssText = "white-space: pre-wrap; overflow-wrap: anywhere";
    text.textContent = message;
    cover(announce(state, { message }) ? text : null);
}

const bar = document.createElement("progress");
bar.setAttribute("aria-label", "Loading");
bar.style.width = "min(60%, 320px)";

function showProgress(received, total) {
    if (life.signal.aborted) return;
    bar.value = received / total;
    cover(announce("loading", { received, total }) ? bar : null);
}

function showGame() {
    cover();
    announce("running");
}

// The first failure is the cause: a panic, for one, goes on to trap.
function fail(message, ...details) {
    if (life.signal.aborted) return;
    life.abort();
    console.error(message, ...details);
    showMessage("failed", message);
}

// The last frame alone would look like a game that hangs. A program with no window shows its output.
function end() {
    if (life.signal.aborted) return;
    life.abort();
    showMessage("ended", printed?.join("\n") || "The game has ended. Reload the page to play again.");
}

function printLine(text) {
    console.log(text);
    printed?.push(text);
}

function openWindow(title) {
    printed = null;
    if (mayRetitle) document.title = title;
}

// In the order of `Channel` in src/browser.rs.
const say = [
    printLine,
    (text) => console.info(text),
    (text) => console.warn(text),
    (text) => fail(text),
    (text) => (suspect = text),
    openWindow,
    (text) => (keyNames = text.split(" ")),
];
