// The rules of the scenes and their texture, mirroring `common/src/scene.rs` and `art.rs`.

export const WIDTH = 1280;
export const HEIGHT = 720;
export const CELL = 8;
export const STEP = 1 / 60;
export const CLIP_FRAMES = 4;
export const CLIP_FPS = 8;
export const SHEETS = { swarm: 1, horde: 4 };

const MAX_SPEED = 120;
const COLORS = ["rgb(240 80 80)", "rgb(80 220 100)", "rgb(90 130 250)", "rgb(240 210 70)"];

/** The sprites as they start, the same in every run. */
export function* spawn(count) {
  let state = 0x9e3779b9;
  const random = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 8) / 2 ** 24;
  };
  const speed = () => (random() * 2 - 1) * MAX_SPEED;
  for (let index = 0; index < count; index++) {
    const [x, y] = [random() * WIDTH, random() * HEIGHT];
    yield { index, x, y, vx: speed(), vy: speed(), phase: random() * CLIP_FRAMES };
  }
}

/** A canvas with every sheet merged into it, a sheet to a row of cells. */
export function paintAtlas(sheets) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [CLIP_FRAMES * CELL, sheets * CELL];
  const pen = canvas.getContext("2d");
  const fill = (fillStyle, globalAlpha, ...rect) =>
    Object.assign(pen, { fillStyle, globalAlpha }).fillRect(...rect);
  for (let sheet = 0; sheet < sheets; sheet++) {
    for (let frame = 0; frame < CLIP_FRAMES; frame++) {
      const [x, y] = [frame * CELL, sheet * CELL];
      fill(COLORS[sheet], 128 / 255, x, y, CELL, CELL);
      fill(COLORS[sheet], 1, x + 1, y + 1, CELL - 2, CELL - 2);
      fill("rgb(40 40 40)", 1, x + 2 + frame, y + 1, 1, CELL - 2);
    }
  }
  return canvas;
}
