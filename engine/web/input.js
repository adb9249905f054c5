// Passes the player's keys, mouse and touches to src/platform/web/mod.rs.

// The variants of the engine's `Key`.
let keyNames = [];

// From a `KeyboardEvent.code`, which is a place on the keyboard whatever the layout.
function keyNumber(code = "") {
    const name = code
        .replace(/^(Key|Arrow|Context)/, "")
        .replace(/^Quote$/, "Apostrophe")
        .replace(/^(Meta|OS)/, "Super")
        .replace(/^(.+)(Left|Right)$/, "$2$1");
    return name ? keyNames.indexOf(name) : -1;
}

// The browser keeps its shortcuts, and Shift+Tab is the keyboard's way out of the canvas.
function isForBrowser({ code, ctrlKey, metaKey, altKey, shiftKey }) {
    return ctrlKey || metaKey || altKey || /^F(5|11|12)$/.test(code) || (code === "Tab" && shiftKey);
}

// In points from the top left of the picture, whatever border or scale the page gives the canvas.
function pointOf({ clientX, clientY }) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const along = (offset, shown, outer, border, inner, content) => {
        // `outer` and `inner` are rounded, which is not to be taken for a scale or a padding.
        const exact = Math.abs(outer - shown) < 1 ? shown : outer;
        return (offset * exact) / (shown || 1) - border - (inner + exact - outer - content) / 2;
    };
    return [
        along(clientX - left, width, canvas.offsetWidth, canvas.clientLeft, canvas.clientWidth, box.inlineSize),
        along(clientY - top, height, canvas.offsetHeight, canvas.clientTop, canvas.clientHeight, box.blockSize),
    ];
}

const tellFocus = () => wasm_exports.bowsprite_focus(!document.hidden && hasKeys());

// On the canvas, and on the field of text.js.
function listenToKeys(game, target) {
    listen(target, "keydown", (event) => {
        // The input method has taken it.
        if (event.isComposing || event.keyCode === 229) return;
        if (wantsText) resetText();
        const key = keyNumber(event.code || event.key);
        if (key < 0) return;
        if (!knowsLayout && !event.shiftKey && !event.getModifierState("AltGraph") && !isForBrowser(event)) label(event.key, event.code);
        // The browser has to act on a key for the field to get its text. The game does the editing.
        const types = wantsText && !/^(Tab|Enter|F\d|Arrow|Page|Home|End)/.test(event.key);
        if ((wantsText && event.key === "Backspace") || !(types || isForBrowser(event))) event.preventDefault();
        game.bowsprite_key(key, true, event.repeat);
    });
    listen(target, "keyup", (event) => {
        game.bowsprite_key(keyNumber(event.code || event.key), false, false);
        // macOS says nothing of the keys that came up while Command was down.
        if (event.key === "Meta") keyNames.forEach((_, key) => game.bowsprite_key(key, false, false));
    });
    listen(target, "blur", ({ relatedTarget }) => [canvas, field].includes(relatedTarget) || game.bowsprite_focus(false));
    listen(target, "focus", tellFocus);
}

function listenToMouse(game) {
    let isDragging = false;
    const move = (event) => game.bowsprite_mouse(...pointOf(event));
    listen(canvas, "mousedown", (event) => {
        // No selecting of the page's text, and no scrolling by the middle button.
        if (event.button < 3) event.preventDefault();
        isDragging = true;
        move(event);
        game.bowsprite_button(event.button, true);
    });
    // On the window, so that a drag can leave the canvas.
    listen(window, "mousemove", (event) => (isDragging || event.target === canvas) && move(event));
    listen(window, "mouseup", (event) => {
        if (isDragging) move(event);
        isDragging &&= event.buttons !== 0;
        game.bowsprite_button(event.button, false);
    });
    listen(canvas, "contextmenu", (event) => event.preventDefault());
    listen(canvas, "wheel", (event) => {
        event.preventDefault();
        // In pixels, lines or pages.
        const notch = [100, 3, 1][event.deltaMode];
        move(event);
        game.bowsprite_wheel(-event.deltaX / notch, -event.deltaY / notch);
    });
}

function listenToTouches(game) {
    canvas.style.touchAction = "none";
    for (const [type, phase] of Object.entries({ touchstart: 0, touchmove: 1, touchend: 2, touchcancel: 3 })) {
        listen(canvas, type, (event) => {
            // Or the browser would add clicks of its own making.
            if (event.cancelable) event.preventDefault();
            for (const touch of event.changedTouches) {
                game.bowsprite_touch(touch.identifier, phase, ...pointOf(touch));
            }
        });
    }
}

function listenToPlayer() {
    const game = wasm_exports;
    listenToKeys(game, canvas);
    listenToMouse(game);
    listenToTouches(game);
    if (!canvas.hasAttribute("tabindex")) canvas.tabIndex = 0;
    listen(canvas, "pointerdown", () => hasKeys() || canvas.focus({ preventScroll: true }));
    listen(window, "blur", () => game.bowsprite_focus(false));
    listen(window, "focus", tellFocus);
    listen(document, "visibilitychange", () => (game.bowsprite_focus(false), tellFocus()));
    tellFocus();
}
