// The course of an arrow between two boxes.

const BOWS = [0, -70, 70, -140, 140, -220, 220, -320, 320];
const SAMPLES = Array.from({ length: 19 }, (_, at) => (at + 1) / 20);
const CLEARANCE = 8;

const bezier = ([a, b, c, d], t) =>
  (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t ** 2 * c + t ** 3 * d;
const centre = (rect) => rect.left + rect.width / 2;
const covers = (rect, x, y) =>
  x > rect.left - CLEARANCE && x < rect.right + CLEARANCE && y > rect.top && y < rect.bottom;

// An arrow leaves a box on the side that is nearer to its goal, so that arrows fan out. Of a few
// curves it takes the straightest that passes behind the fewest obstacles.
export function course(from, to, obstacles, frame) {
  const isUpward = to.top < from.top;
  const [y1, y2] = isUpward ? [from.top, to.bottom + 2] : [from.bottom, to.top - 2];
  const between = obstacles.filter(
    (rect) =>
      rect !== from && rect !== to && rect.bottom > Math.min(y1, y2) && rect.top < Math.max(y1, y2),
  );
  const curves = BOWS.map((given) => {
    const bow = isUpward ? -given : given;
    const port = (own, other) =>
      centre(own) +
      own.width *
        (0.36 * Math.tanh((centre(other) - centre(own) + 2 * bow) / 300) + (isUpward ? 0.1 : 0));
    const [x1, x2] = [port(from, to), port(to, from)];
    const pull = (y2 - y1) / (bow ? 5 : 2);
    const xs = [x1, x1 + bow, x2 + bow, x2];
    const ys = [y1, y1 + pull, y2 - pull, y2];
    const hidden = SAMPLES.filter((t) => {
      const [x, y] = [bezier(xs, t), bezier(ys, t)];
      return x < frame.left || x > frame.right || between.some((rect) => covers(rect, x, y));
    });
    return { xs, ys, cost: hidden.length + Math.abs(bow) / 200 };
  });
  const { xs, ys } = curves.reduce((best, each) => (each.cost < best.cost ? each : best));
  const [start, ...rest] = xs.map((x, at) => `${x - frame.left} ${ys[at] - frame.top}`);
  return `M${start}C${rest.join(" ")}`;
}
