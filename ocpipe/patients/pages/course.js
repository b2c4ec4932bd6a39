// A patient's course: on a time axis, with therapies as bars and events as marks, and as a list.
// A date is [ISO text, whether it is only a bound].
const LANES = {
  Disease: ["diagnosis", "recurrence", "metastasis", "progression", "death"],
  Procedures: ["surgery", "radiation", "ablation", "transplant"],
  Drugs: ["drug"],
  Response: ["response", "stable", "disease_free"],
};
const END_REASONS = {
  progression: "ended for progression", toxicity: "ended for toxicity", molecular: "ended for a molecular result",
  completed: "completed", other: "ended for another reason",
};
const ROW_HEIGHT = 24, MARK_WIDTH = 20, LABEL_GAP = 10, LONGEST_LABEL = 380, PAPER_WIDTH = 640;
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600];

const dated = (when) => (when ? `${when[1] ? "by " : ""}${when[0]}` : "undated");
const dayOf = ([date]) => daysOf(date).reduce((first, last) => (first + last) / 2);

function entryTitle({ type, detail }) {
  if (type === "drug") return detail?.replaceAll("; ", " + ") ?? "drugs, not named";
  if (LANES.Procedures.includes(type)) return capital(detail ?? type);
  if (type === "diagnosis") return capital(detail || type);
  return capital([detail, type.replace("_", "-")].filter(Boolean).join(" ").replace(/^stable$/, "stable disease"));
}

function therapyLine({ line, regimen, end, end_reason }, title) {
  const ending = [END_REASONS[end_reason] ?? (end ? "ended" : "no end stated"), end && dated(end)].filter(Boolean).join(" ");
  return [`Course ${line}`, regimen !== title && regimen, ending].filter(Boolean).join(" · ");
}

function entrySubject(entry) {
  const { when, quotes, conflicts, therapy, tumour } = entry, title = entryTitle(entry);
  return {
    title: `${title}, ${dated(when)}`,
    remarks: [
      therapy && therapyLine(therapy, title),
      entry.source && `${capital(entry.source)}.`,
      patient.tumours.length > 1 && tumour && `Of tumour ${tumour}.`,
      when?.[1] && "No note gives the date. It happened no later than this.",
    ].filter(Boolean),
    groups: [
      ["", distinct([...entry.date_quotes, ...quotes])],
      ["Its end", distinct(therapy?.end_quotes ?? [])],
      ...conflicts.map((other) => [`Also dated ${other.value}`, other.quotes]),
    ],
  };
}

function courseList() {
  return patient.timeline.map((entry, at) => {
    const subject = entrySubject(entry), title = entryTitle(entry);
    const doubt = entry.conflicts.length > 0 && make("span.pill.doubt", `also dated ${entry.conflicts.map((other) => other.value).join(", ")}`);
    const said = [make("i.mark"), make("b", title), entry.therapy && make("small", therapyLine(entry.therapy, title)), doubt,
      entry.source && make("span.pill.applied", entry.source)];
    return make(`div.line.is-${entry.type}`, chooser(`event=${at + 1}`, "", subject, make("span.label", dated(entry.when)), make("span.value", said)), printedEvidence(subject));
  });
}

// A course without a stated end fades out where the next begins, or else at the last that is known of the patient.
function barEnd(entry, lastDay) {
  const start = dayOf(entry.when);
  if (entry.therapy.end) return Math.max(dayOf(entry.therapy.end), start);
  const next = patient.timeline.find((other) => (other.therapy || other.type === "death") && other.when && dayOf(other.when) > start);
  return next ? dayOf(next.when) : lastDay;
}

function axisTicks(first, last, width) {
  const step = MONTH_STEPS.find((months) => (months * 30.4 * width) / (last - first) >= (months < 12 ? 96 : 44)) ?? MONTH_STEPS.at(-1);
  const ticks = [], start = new Date(first * 864e5);
  for (let month = Math.ceil((start.getUTCFullYear() * 12 + start.getUTCMonth()) / step) * step; ; month += step) {
    const date = new Date(Date.UTC(Math.floor(month / 12), month % 12));
    if (date / 864e5 > last) return ticks;
    if (date / 864e5 >= first) ticks.push([date / 864e5, date.toISOString().slice(0, step < 12 ? 7 : 4)]);
  }
}

// Gives each item the first row in which it touches no other, and returns the number of rows.
function stack(items) {
  const rows = [];
  for (const item of items) {
    const free = rows.findIndex((others) => others.every(({ left, right }) => item.right <= left || right <= item.left));
    item.row = free < 0 ? rows.push([]) - 1 : free;
    rows[item.row].push(item);
  }
  return rows.length;
}

class CourseChart {
  constructor(element) {
    this.element = element;
    this.entries = patient.timeline.filter((entry) => entry.when);
    const dates = [...this.entries.flatMap((entry) => [entry.when, entry.therapy?.end]), ...notes.map((note) => note.date && [note.date])];
    const days = dates.filter(Boolean).map(dayOf);
    this.lastDay = Math.max(...days);
    const margin = Math.max((this.lastDay - Math.min(...days)) * 0.03, 20);
    [this.first, this.last] = [Math.min(...days) - margin, this.lastDay + margin];
    this.ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `600 12.5px ${getComputedStyle(element).fontFamily}` });
  }

  draw() {
    const axis = make("div.track");
    fill(this.element, make("div.lane.axis", make("span"), axis));
    this.width = axis.clientWidth;
    this.ticks = axisTicks(this.first, this.last, this.width);
    fill(axis, this.ticks.map(([day, label]) => this.at(this.x(day), make("span.tick", label))));
    const lanes = Object.entries(LANES).map(([name, types]) => this.eventLane(name, this.entries.filter((entry) => types.includes(entry.type))));
    this.element.prepend(...lanes.filter(Boolean), this.noteLane());
  }

  x(day) {
    return ((day - this.first) / (this.last - this.first)) * this.width;
  }

  // Places are shares of the width, so that they hold on paper too.
  at(x, element, side = "left") {
    element.style[side] = `${(100 * (side === "left" ? x : this.width - x)) / this.width}%`;
    return element;
  }

  lane(name, height, ...children) {
    const track = make("div.track", this.ticks.map(([day]) => this.at(this.x(day), make("i.grid"))), children);
    track.style.height = `${height}px`;
    return make("div.lane", make("span", name), track);
  }

  eventLane(name, entries) {
    const items = entries.map((entry) => (entry.therapy ? this.bar(entry) : this.mark(entry))), rows = stack(items);
    const height = entries[0]?.therapy ? ROW_HEIGHT + 10 : ROW_HEIGHT;
    for (const item of items) item.element.style.top = `${6 + item.row * height}px`;
    return rows > 0 && this.lane(name, 10 + rows * height, items.map((item) => item.element));
  }

  noteLane() {
    const marks = notes.map((note, at) => note.date && this.at(this.x(dayOf([note.date])),
      having({ title: sourceOf(note), tabindex: -1 }, button("note-mark", () => showWholeNote(at)))));
    return this.lane("Notes", ROW_HEIGHT, marks);
  }

  // The same entries are in the list, which the keyboard walks.
  item(entry, classes, ...children) {
    const subject = entrySubject(entry), key = `event=${patient.timeline.indexOf(entry) + 1}`;
    const element = chooser(key, `is-${entry.type}.${entry.when[1] ? "bound" : ""}.${classes}`, subject, ...children);
    return having({ title: [subject.title, ...subject.remarks].join("\n"), tabindex: -1 }, element);
  }

  // A label that has no room on the right goes to the left of `end`, and is cut where neither side has room.
  label(entry, start, end, beside) {
    const text = entryTitle(entry), wanted = Math.min(this.ruler.measureText(text).width + 2, LONGEST_LABEL);
    const right = this.width - start - beside, left = end - beside, isFlipped = wanted > right && left > right;
    const width = Math.min(wanted, isFlipped ? left : right), element = make("span", text);
    element.style.maxWidth = `${width}px`;
    return { element, isFlipped, width };
  }

  mark(entry) {
    const x = this.x(dayOf(entry.when)), start = x - MARK_WIDTH / 2, end = x + MARK_WIDTH / 2;
    const { element, isFlipped, width } = this.label(entry, start, end, MARK_WIDTH);
    const item = this.item(entry, isFlipped ? "point.flipped" : "point", make("i.mark"), element);
    if (isFlipped) return { element: this.at(x, item, "right"), left: start - width - LABEL_GAP, right: end };
    return { element: this.at(x, item), left: start, right: end + width + LABEL_GAP };
  }

  bar(entry) {
    const start = this.x(dayOf(entry.when)), end = Math.max(this.x(barEnd(entry, this.lastDay)), start + 6);
    const { element, isFlipped, width } = this.label(entry, start, end, 0);
    const item = this.item(entry, `bar.${entry.therapy.end ? "" : "unended"}.${isFlipped ? "flipped" : ""}`, element, make("i"));
    this.at(end, this.at(start, item), "right");
    if (isFlipped) return { element: item, left: Math.min(start, end - width - LABEL_GAP), right: end };
    return { element: item, left: start, right: Math.max(end, start + width + LABEL_GAP) };
  }
}

function drawCourse() {
  const undated = patient.timeline.filter((entry) => !entry.when).length;
  byId("course").hidden = undated === patient.timeline.length;
  if (byId("course").hidden) return;
  fill(byId("undated"), undated > 0 && `Undated, and only in the list below: ${counted(undated, "event")}`);
  const chart = new CourseChart(byId("chart"));
  drawToWidth(chart.element, () => chart.draw());
  // No script runs while a page is laid out for paper, so the labels are placed for its width beforehand.
  for (const [moment, width] of [["beforeprint", `${PAPER_WIDTH}px`], ["afterprint", ""]]) {
    addEventListener(moment, () => { chart.element.style.width = width; chart.draw(); });
  }
}
