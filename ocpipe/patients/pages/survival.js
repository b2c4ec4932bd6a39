// The Kaplan-Meier estimate of time to recurrence, and its plot.
const YEAR = 365.25, TICK_MONTHS = [1, 3, 6, 12, 24, 60, 120, 240, 600], Z = 1.959964;
const PLOT = { left: 52, right: 16, top: 8, height: 168 };

// Takes [days, whether it recurred then] for each patient, and gives a step for each distinct day.
// Whoever is censored on the day of an event was at risk of it. The band is Greenwood's, on the log-log scale.
function kaplanMeier(followed) {
  const days = new Map();
  for (const [day, recurred] of followed) {
    if (!days.has(day)) days.set(day, { day, events: 0, censored: 0 });
    days.get(day)[recurred ? "events" : "censored"]++;
  }
  let left = followed.length, free = 1, variance = 0;
  return [...days.values()].sort((one, other) => one.day - other.day).map((step) => {
    const atRisk = left;
    free *= 1 - step.events / atRisk;
    variance += step.events / (atRisk * (atRisk - step.events));
    left -= step.events + step.censored;
    const spread = free > 0 && free < 1 ? Math.exp((Z * Math.sqrt(variance)) / -Math.log(free)) : 1;
    return { ...step, atRisk, free, low: free ** spread, high: free ** (1 / spread) };
  });
}

const atRiskOn = (steps, day) => steps.find((step) => step.day >= day)?.atRisk ?? 0;

// Where the curve lies at exactly one half, the median is the middle of that stretch, as in R's survfit.
function medianDay(steps) {
  const reached = steps.find((step) => step.free < 0.5 + 1e-9), passed = steps.find((step) => step.free < 0.5 - 1e-9);
  return reached && (reached.day + (passed ?? reached).day) / 2;
}

function drawn(tag, attributes, ...children) {
  return fill(having(attributes, document.createElementNS("http://www.w3.org/2000/svg", tag)), ...children);
}

// The plot is drawn in the pixels of its place, so that its labels keep their size in a narrow window.
function survivalPlot(steps, width) {
  const lastDay = Math.max(steps.at(-1).day, 31), inner = width - PLOT.left - PLOT.right, bottom = PLOT.top + PLOT.height;
  const x = (day) => Math.round(10 * (PLOT.left + (inner * day) / lastDay)) / 10, y = (share) => Math.round(10 * (bottom - PLOT.height * share)) / 10;
  const months = TICK_MONTHS.find((each) => x((each * YEAR) / 12) - PLOT.left >= 46) ?? TICK_MONTHS.at(-1);
  const ticks = Array.from({ length: Math.floor((lastDay * 12) / (months * YEAR)) + 1 }, (_, at) => at * months);
  const label = (left, top, words, classes = "") => drawn("text", { x: left, y: top, class: classes }, words);
  const drops = steps.filter((step) => step.events || step === steps.at(-1));
  const stairs = (key) => `M${x(0)} ${y(1)}${drops.map((step) => `H${x(step.day)}V${y(step[key])}`).join("")}`;
  const back = drops.map((step) => `V${y(step.low)}H${x(step.day)}`).reverse().join("");
  const censorings = new Set(steps.filter((step) => step.censored).map((step) => `M${Math.round(x(step.day))} ${Math.round(y(step.free)) - 3}v6`));
  return drawn("svg", { viewBox: `0 0 ${width} ${bottom + 60}`, role: "img", "aria-label": "Kaplan-Meier curve of time to recurrence" },
    [0, 25, 50, 75, 100].map((share) => [
      drawn("path", { class: "rule", d: `M${PLOT.left} ${y(share / 100)}h${inner}` }),
      label(PLOT.left - 8, y(share / 100) + 4, `${share}%`, "end"),
    ]),
    drawn("path", { class: "band", d: `${stairs("high")}${back}V${y(1)}Z` }),
    drawn("path", { class: "curve", d: stairs("free") }),
    drawn("path", { class: "censored", d: [...censorings].join("") }),
    ticks.map((tick) => [
      label(x((tick * YEAR) / 12), bottom + 16, months < 12 ? tick : tick / 12),
      label(x((tick * YEAR) / 12) + (tick ? 0 : 8), bottom + 54, number(atRiskOn(steps, (tick * YEAR) / 12)), "at-risk"),
    ]),
    label(PLOT.left + inner / 2, bottom + 33, `${months < 12 ? "Months" : "Years"} since diagnosis`),
    label(0, bottom + 54, "At risk", "start"));
}
