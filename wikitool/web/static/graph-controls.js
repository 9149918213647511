// Moves and zooms the graph by pointer, fingers and keys, and opens the page that is clicked.

import { pageAddress, urlOf } from "./site.js";

const KEY_STEP = 60;
const LONGEST_CLICK = 5;

export function steer(canvas, picture) {
  const held = new Map(); // Where each pressed pointer was last.
  let travelled = 0;

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, [event.offsetX, event.offsetY]);
    travelled = 0;
  });
  canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!held.has(pointerId)) {
      canvas.style.cursor = picture.pointAt(x, y) ? "pointer" : "";
      return;
    }
    const [lastX, lastY] = held.get(pointerId);
    const other = [...held].find(([id]) => id !== pointerId)?.[1];
    const apart = (a, b) => Math.hypot(a - other[0], b - other[1]) || 1;
    if (other) picture.zoom(apart(x, y) / apart(lastX, lastY), ...other);
    else picture.move(x - lastX, y - lastY);
    travelled += Math.hypot(x - lastX, y - lastY);
    held.set(pointerId, [x, y]);
  });
  for (const name of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(name, (event) => held.delete(event.pointerId));
  }
  canvas.addEventListener("pointerleave", () => picture.pointAt(NaN, NaN));
  canvas.addEventListener("click", (event) => {
    const page = travelled < LONGEST_CLICK && picture.pointAt(event.offsetX, event.offsetY);
    if (page) location.href = urlOf(pageAddress(page.path));
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    picture.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
  });

  const keys = {
    ArrowLeft: () => picture.move(KEY_STEP, 0),
    ArrowRight: () => picture.move(-KEY_STEP, 0),
    ArrowUp: () => picture.move(0, KEY_STEP),
    ArrowDown: () => picture.move(0, -KEY_STEP),
    "+": () => picture.zoom(1.3),
    "=": () => picture.zoom(1.3),
    "-": () => picture.zoom(1 / 1.3),
  };
  canvas.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
}
