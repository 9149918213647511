// A worker that lays pages out: links pull, and pages push each other away.
//
// Far pages push as one lump (Barnes and Hut's method), so a step costs n log n and not n².

const STEPS = 220;
const LINK_LENGTH = 36;
const PUSH = 220;
const GRAVITY = 0.06;
const FRICTION = 0.6;
const FAR_ENOUGH = 1.1;
const DEEPEST = 24;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

// A square's pages as one lump at their middle, with the lumps of its quarters.
function lumpOf(pages, left, top, size, depth) {
  const lump = { x: 0, y: 0, mass: pages.length, size, parts: [] };
  for (const page of pages) {
    lump.x += page.x / pages.length;
    lump.y += page.y / pages.length;
  }
  if (pages.length > 1 && depth < DEEPEST) {
    const half = size / 2;
    const quarters = [[], [], [], []];
    for (const page of pages) quarters[(page.x > left + half) + 2 * (page.y > top + half)].push(page);
    quarters.forEach((inside, n) => {
      if (inside.length) lump.parts.push(lumpOf(inside, left + (n % 2) * half, top + (n >> 1) * half, half, depth + 1));
    });
  }
  return lump;
}

function push(page, lump, heat) {
  const dx = page.x - lump.x;
  const dy = page.y - lump.y;
  const squared = dx * dx + dy * dy;
  if (lump.parts.length && lump.size * lump.size > FAR_ENOUGH * squared) {
    for (const part of lump.parts) push(page, part, heat);
    return;
  }
  const force = (PUSH * heat * lump.mass) / Math.max(squared, 25);
  page.vx += dx * force;
  page.vy += dy * force;
}

// Of the two ends, the one with fewer links moves more, so that a hub stays put.
function pull(a, b, heat) {
  const dx = b.x + b.vx - a.x - a.vx;
  const dy = b.y + b.vy - a.y - a.vy;
  const distance = Math.hypot(dx, dy) || 1;
  const force = ((distance - LINK_LENGTH) / distance) * (heat / Math.min(a.degree, b.degree));
  const share = b.degree / (a.degree + b.degree);
  a.vx += dx * force * share;
  a.vy += dy * force * share;
  b.vx -= dx * force * (1 - share);
  b.vy -= dy * force * (1 - share);
}

function step(pages, links, heat, aspect) {
  const reach = pages.reduce((most, page) => Math.max(most, Math.abs(page.x), Math.abs(page.y)), 1);
  const whole = lumpOf(pages, -reach, -reach, 2 * reach, 0);
  for (const page of pages) push(page, whole, heat);
  for (let n = 0; n < links.length; n += 2) pull(pages[links[n]], pages[links[n + 1]], heat);
  for (const page of pages) {
    // Nothing else holds a page without links, which would drift far out and shrink the picture.
    const gravity = GRAVITY * heat * (page.degree ? 1 : 2);
    page.x += page.vx = (page.vx - (page.x * gravity) / aspect) * FRICTION;
    page.y += page.vy = (page.vy - page.y * gravity * aspect) * FRICTION;
  }
}

onmessage = ({ data: { count, links, isCalm, aspect } }) => {
  // A sunflower's pattern, so that the same wiki always gives the same picture.
  const pages = Array.from({ length: count }, (_, n) => {
    const [radius, angle] = [12 * Math.sqrt(n + 0.5), n * GOLDEN_ANGLE];
    return { x: radius * Math.cos(angle), y: radius * Math.sin(angle), vx: 0, vy: 0, degree: 0 };
  });
  for (const end of links) pages[end].degree++;
  const report = (isSettled) => {
    postMessage({ places: Float32Array.from(pages.flatMap(({ x, y }) => [x, y])), isSettled });
  };
  const pause = 30 + count / 15; // A larger picture takes longer to draw.
  let reported = -Infinity;
  for (let number = 0; number < STEPS; number++) {
    step(pages, links, 0.005 ** (number / STEPS), aspect);
    if (!isCalm && performance.now() - reported > pause) {
      report(false);
      reported = performance.now();
    }
  }
  report(true);
};
