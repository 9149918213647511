// Draws the graph on a canvas. What one frame draws is bounded, however large the wiki is.

const MOST_LINES = 4000;
const MOST_CIRCLES = 2500;
const MOST_LABELS = 70;
const MOST_LABEL_TRIES = 150;
const LONGEST_LABEL = 32;
const MARGIN = 50;
const SIDE_WIDTH = 280;

export class Picture {
  pages = []; // The most linked first.
  #links = [];
  #labels = []; // Where each was last drawn.
  #centre = null;
  #pointedAt = null;
  #view = { x: 0, y: 0, scale: 1 };
  #isSteered = false;
  #frame = 0;
  #canvas;

  constructor(canvas) {
    this.#canvas = canvas;
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  show(pages, links, centre) {
    for (const page of pages) page.x = page.y = NaN;
    [this.pages, this.#links, this.#centre, this.#isSteered] = [pages, links, centre, false];
  }

  place(places) {
    this.pages.forEach((page, n) => ([page.x, page.y] = [places[2 * n], places[2 * n + 1]]));
    this.draw();
  }

  move(dx, dy) {
    this.#view.x += dx;
    this.#view.y += dy;
    this.#isSteered = true;
    this.draw();
  }

  zoom(factor, x = this.#canvas.clientWidth / 2, y = this.#canvas.clientHeight / 2) {
    const view = this.#view;
    const change = Math.min(Math.max(view.scale * factor, 0.01), 12) / view.scale;
    view.scale *= change;
    this.move((view.x - x) * (change - 1), (view.y - y) * (change - 1));
  }

  // The page whose dot or label is at a place of the canvas, if any. It is then shown with its neighbours.
  pointAt(x, y) {
    let [nearest, least] = [null, 6];
    for (const page of this.pages) {
      const gap = Math.hypot(page.left - x, page.top - y) - this.#radius(page);
      if (gap < least) [nearest, least] = [page, gap];
    }
    const isUnder = (label) => Math.abs(label.x - x) < label.half - 4 && Math.abs(label.y - 4 - y) < 10;
    if (least > 0) nearest = this.#labels.find(isUnder)?.page ?? nearest;
    if (nearest !== this.#pointedAt) this.draw();
    return (this.#pointedAt = nearest);
  }

  // A colour of the style sheet, as it is in the current theme.
  themeColour(name) {
    this.#canvas.style.color = `var(--${name})`;
    return getComputedStyle(this.#canvas).color;
  }

  draw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#paint();
    });
  }

  #fit(width, height) {
    const side = width > 3 * SIDE_WIDTH ? SIDE_WIDTH : 0;
    const extent = (axis) => {
      const values = Float32Array.from(this.pages, (page) => page[axis]).sort();
      return [(values[0] + values.at(-1)) / 2, values.at(-1) - values[0] + 1];
    };
    const [[x, wide], [y, high]] = [extent("x"), extent("y")];
    const scale = Math.min((width - side - 2 * MARGIN) / wide, (height - 2 * MARGIN) / high, 3);
    this.#view = { x: (width + side) / 2 - x * scale, y: height / 2 - y * scale, scale };
  }

  #radius(page) {
    const size = 3 + Math.min(Math.sqrt(page.neighbours.size), 12) * 0.75;
    return size * Math.min(Math.max(this.#view.scale ** 0.7, 0.28), 1.3);
  }

  #paint() {
    const canvas = this.#canvas;
    const { clientWidth: width, clientHeight: height } = canvas;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    if (!this.#isSteered) this.#fit(width, height);
    const { x, y, scale } = this.#view;
    for (const page of this.pages) {
      [page.left, page.top] = [x + page.x * scale, y + page.y * scale];
      page.isInSight = page.left > 0 && page.left < width && page.top > 0 && page.top < height;
    }
    const focus = this.#pointedAt;
    const inSight = this.pages.filter((page) => page.isInSight);
    const isLit = (page) => !focus || page === focus || focus.neighbours.has(page);
    this.#paintLinks(pen, focus);
    for (const page of inSight) {
      pen.globalAlpha = isLit(page) ? 1 : 0.2;
      pen.fillStyle = page.colour;
      const radius = this.#radius(page);
      if (inSight.length > MOST_CIRCLES) {
        // At this size a square looks the same, and is much quicker to draw.
        const side = Math.round(1.6 * radius);
        pen.fillRect(Math.round(page.left - side / 2), Math.round(page.top - side / 2), side, side);
      } else {
        pen.beginPath();
        pen.arc(page.left, page.top, radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
    pen.globalAlpha = 1;
    const first = focus ?? this.#centre;
    this.#paintLabels(pen, first ? [first, ...inSight.filter(isLit)] : inSight);
  }

  #paintLinks(pen, focus) {
    const lines = [];
    for (let n = 0; n < this.#links.length; n += 2) {
      const [a, b] = [this.pages[this.#links[n]], this.pages[this.#links[n + 1]]];
      if (focus ? a === focus || b === focus : a.isInSight || b.isInSight) lines.push([a, b]);
    }
    pen.strokeStyle = this.themeColour(focus ? "accent" : "quiet");
    pen.globalAlpha = lines.length > 400 ? 0.16 : 0.4;
    pen.lineWidth = 1 / devicePixelRatio; // Hairlines are many times quicker to draw.
    for (let n = 0; n < lines.length; n += Math.ceil(lines.length / MOST_LINES)) {
      pen.beginPath();
      pen.moveTo(lines[n][0].left, lines[n][0].top);
      pen.lineTo(lines[n][1].left, lines[n][1].top);
      pen.stroke();
    }
  }

  // The first pages get a label, so long as it covers none that is there already.
  #paintLabels(pen, pages) {
    Object.assign(pen, { textAlign: "center", lineWidth: 3, lineJoin: "round" });
    pen.font = `500 12px ${getComputedStyle(document.body).fontFamily}`;
    pen.fillStyle = this.themeColour("ink");
    pen.strokeStyle = this.themeColour("paper");
    const taken = (this.#labels = []);
    for (const page of pages.slice(0, MOST_LABEL_TRIES)) {
      const { title } = page;
      const text = title.length > LONGEST_LABEL ? `${title.slice(0, LONGEST_LABEL - 1)}…` : title;
      const half = pen.measureText(text).width / 2 + 8;
      const x = Math.min(Math.max(page.left, half), this.#canvas.clientWidth - half);
      const y = page.top + this.#radius(page) + 13;
      const covers = (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 26;
      if (taken.length < MOST_LABELS && !taken.some(covers)) {
        taken.push({ x, y, half, page });
        pen.strokeText(text, x, y);
        pen.fillText(text, x, y);
      }
    }
  }
}
