// The chosen patients at a glance: their totals, their tumours by site and stage, and their time to recurrence.
const MOST_BARS = 8;

function tally(rows, name) {
  const { codes, values } = columns.get(name), counts = new Map();
  for (const row of rows) counts.set(codes[row], (counts.get(codes[row]) ?? 0) + 1);
  return [...counts].map(([code, count]) => [values[code], count]);
}

// A click on a bar filters by it. What is not stated comes last, and rare values share a bar.
function bars(name, counts, choose) {
  const stated = counts.filter(([value]) => value), rare = stated.length > MOST_BARS ? stated.splice(MOST_BARS - 1) : [];
  const shown = [
    ...stated.map(([value, count]) => [capital(value), count, [name, "is", value]]),
    ...(rare.length ? [[`${rare.length} others`, rare.reduce((sum, [, count]) => sum + count, 0)]] : []),
    ...counts.filter(([value]) => !value).map(([, count]) => ["Not stated", count, [name, "is empty"]]),
  ];
  const most = Math.max(...shown.map(([, count]) => count));
  return shown.map(([label, count, filter]) => {
    const bar = make(filter?.[2] ? "i" : "i.rest"), parts = [make("span", label), make("span", bar), make("b", number(count))];
    bar.style.width = `${(100 * count) / most}%`;
    if (filter) return button("count-bar", () => choose(filter), parts);
    return having({ title: rare.map(([value, each]) => `${value}: ${number(each)}`).join("\n") }, make("div.count-bar", parts));
  });
}

function drawCounts(patients, choose) {
  const firstRows = patients.map(([row]) => row), tumours = patients.flat().filter((row) => cell("tumor", row));
  const withFlag = (name) => tally(firstRows, name).find(([value]) => value === "1")?.[1] ?? 0;
  const totals = [
    [patients.length, "Patients"], [tumours.length, "Tumours"], [withFlag("recurrence"), "With a recurrence"],
    [withFlag("distant_metastasis"), "With distant metastasis"], [withFlag("death"), "Died"],
  ];
  fill(byId("totals"), totals.map(([count, label]) => make("div", make("b", number(count)), make("span", label))));
  fill(byId("by-site"), bars("site", tally(tumours, "site").sort((one, other) => other[1] - one[1] || IN_ORDER(one[0], other[0])), choose));
  fill(byId("by-stage"), bars("stage_group", tally(tumours, "stage_group").sort((one, other) => IN_ORDER(one[0], other[0])), choose));
}

function drawSurvival(patients) {
  const rows = patients.map(([row]) => row), followed = rows.filter((row) => !cell("left_out_of_curve", row));
  const steps = kaplanMeier(followed.map((row) => [Number(cell("days_followed", row)), cell("recurrence", row) === "1"]));
  const events = steps.reduce((sum, step) => sum + step.events, 0), median = medianDay(steps);
  const leftOut = tally(rows, "left_out_of_curve").filter(([reason]) => reason).sort((one, other) => other[1] - one[1]);
  const outcome = `${counted(followed.length, "patient")}, ${counted(events, "recurrence")}; median ${median === undefined ? "not reached" : `${(median / YEAR).toFixed(1)} years`}.`;
  fill(byId("curve"), steps.length ? survivalPlot(steps, byId("curve").clientWidth) : make("p.muted", "None of these patients can be followed."));
  fill(byId("curve-note"),
    steps.length > 0 && [make("b", outcome), " Kaplan-Meier, with its 95% band; ticks are patients censored at their last note or death. "],
    leftOut.length > 0 && `Left out: ${leftOut.map(([reason, count]) => `${reason} (${number(count)})`).join(", ")}.`);
}
