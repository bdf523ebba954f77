// The pen pad. It sends one finished take: the kind of pointer, and its traces.
// Where the screen keeps drafts, it also sends the take so far after every stroke.

const PALM_PX = 45; // a contact this wide is no fingertip
const STRAY = 20; // pad units; a mark that travels less may be an accident
const WRITING_PACE = 0.05; // pad units a millisecond; a resting hand drifts more slowly
const RESTING_MS = 800; // a touch that stays put for this long is no dot
const DEVICES = { pen: "a stylus", touch: "a finger", mouse: "the mouse" };
let stylusSeen = false; // from then on, every touch is taken for the resting hand

function travel({ points }) {
  return points
    .slice(1)
    .reduce((sum, [x, y], i) => sum + Math.hypot(x - points[i][0], y - points[i][1]), 0);
}

function pace(stroke, now) {
  return travel(stroke) < STRAY ? 0 : travel(stroke) / Math.max(now - stroke.points[0][2], 1);
}

// Of two touches at once: the narrower, else the one at a writer's pace, else the later.
function finger(earlier, later, now) {
  if (earlier.size > 1.5 * later.size) return later;
  if (later.size > 1.5 * earlier.size) return earlier;
  return pace(earlier, now) > Math.max(pace(later, now), WRITING_PACE) ? earlier : later;
}

// A barrel button keeps a pointer "down" in the air, so only the tip's own state counts.
function touches(event) {
  return event.buttons & 1 && (event.pointerType !== "pen" || event.pressure > 0);
}

function isPalm(event) {
  stylusSeen ||= event.pointerType === "pen";
  const wide = Math.max(event.width, event.height) > PALM_PX;
  return event.pointerType === "touch" && (stylusSeen || wide);
}

export default function ({ parentElement: root, data, setTriggerValue, setStateValue }) {
  const surface = root.querySelector("svg");
  // Streamlit calls this again on reruns, which must leave the writing alone.
  surface.link = { setTriggerValue, setStateValue };
  if (surface.ready) return;
  surface.ready = true;

  const [undo, clear, finish] = root.querySelectorAll("button");
  const hint = root.querySelector(".hint");
  const moving = new Map(); // pointer id -> stroke
  const pressed = new Set(); // pointers that went down on the pad, with any button
  let strokes = [];

  function add(tag, attributes) {
    const element = document.createElementNS(surface.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return surface.appendChild(element);
  }

  function drawGuides() {
    surface.setAttribute("viewBox", `0 0 ${data.width} ${data.height}`);
    const baseline = 0.64 * data.height;
    add("path", { class: "guide", d: `M20 ${baseline}H${data.width - 20}` });
    const across = data.width / data.boxes.length;
    data.boxes.forEach((label, box) => {
      if (box) add("path", { class: "guide", d: `M${box * across} 0V${data.height}` });
      add("text", { x: (box + 0.5) * across, y: 48 }).textContent = label;
    });
  }

  function draw(stroke) {
    const path = stroke.points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`);
    stroke.line.setAttribute("d", `M${path[0]}L${path.join(" ")}`);
  }

  function addStroke(pointer, points, id) {
    const stroke = { id, pointer, points, size: 0, line: add("path", { class: "ink" }) };
    strokes.push(stroke);
    drop(() => false);
    return stroke;
  }

  function drop(unwanted) {
    for (const stroke of strokes.filter(unwanted)) {
      stroke.line.remove();
      if (moving.get(stroke.id) === stroke) moving.delete(stroke.id);
    }
    strokes = strokes.filter((stroke) => stroke.line.isConnected);
    undo.disabled = clear.disabled = finish.disabled = !strokes.length;
    hint.textContent = "";
  }

  function take() {
    const traces = strokes.map((stroke) => stroke.points);
    return traces.length ? { pointer: strokes[0].pointer, traces } : null;
  }

  function sendDraft() {
    if (data.drafts) surface.link.setStateValue("draft", { take: take() });
  }

  function sampleOf(event) {
    const toPad = surface.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPad);
    const time = performance.timeOrigin + event.timeStamp;
    return [x, y, time, event.pressure, event.tiltX, event.tiltY];
  }

  function record(stroke, events) {
    for (const event of events) {
      stroke.points.push(sampleOf(event));
      stroke.size = Math.max(stroke.size, event.width, event.height);
    }
    draw(stroke);
  }

  // A take keeps to one device. The stylus wipes the hand that landed before it.
  function mayWrite(pointer) {
    const others = strokes.filter((stroke) => stroke.pointer !== pointer);
    if (pointer === "pen" || others.every((stroke) => travel(stroke) < STRAY)) {
      drop((stroke) => others.includes(stroke));
      return true;
    }
    hint.textContent = `This was begun with ${DEVICES[others[0].pointer]}. Clear it to change.`;
    return false;
  }

  function begin(event) {
    if (!mayWrite(event.pointerType)) return;
    const stroke = addStroke(event.pointerType, [], event.pointerId);
    moving.set(stroke.id, stroke);
    record(stroke, [event]);
  }

  function end(stroke, event) {
    const [x, y, now] = sampleOf(event);
    const last = stroke.points.at(-1);
    // The lift has a position of its own, but no pressure.
    if (x !== last[0] || y !== last[1]) stroke.points.push([x, y, now, ...last.slice(3)]);
    draw(stroke);
    if (stroke.pointer === "touch") {
      const together = [...moving.values()];
      const writing = together.reduce((earlier, later) => finger(earlier, later, now));
      const rested = travel(stroke) < STRAY && now - stroke.points[0][2] > RESTING_MS;
      drop((other) => together.includes(other) && other !== writing);
      drop((other) => rested && other === stroke);
    }
    moving.delete(stroke.id);
    sendDraft();
  }

  surface.addEventListener("pointerover", isPalm);
  surface.addEventListener("contextmenu", (event) => event.preventDefault());

  surface.addEventListener("pointerdown", (event) => {
    if (isPalm(event)) return;
    event.preventDefault();
    surface.setPointerCapture(event.pointerId);
    if (event.pointerType === "pen") pressed.add(event.pointerId);
    if (touches(event)) begin(event);
  });

  surface.addEventListener("pointermove", (event) => {
    const stroke = moving.get(event.pointerId);
    if (isPalm(event)) {
      if (stroke) drop((other) => other === stroke);
    } else if (!stroke) {
      if (pressed.has(event.pointerId) && touches(event)) begin(event);
    } else if (touches(event)) {
      const samples = event.getCoalescedEvents?.() ?? [];
      record(stroke, samples.length ? samples : [event]);
    } else {
      end(stroke, event);
    }
  });

  surface.addEventListener("pointerup", (event) => {
    pressed.delete(event.pointerId);
    if (moving.has(event.pointerId)) end(moving.get(event.pointerId), event);
  });

  surface.addEventListener("pointercancel", (event) => {
    const stroke = moving.get(event.pointerId);
    pressed.delete(event.pointerId);
    moving.delete(event.pointerId);
    if (event.pointerType === "touch") drop((other) => other === stroke);
    if (stroke) sendDraft();
  });

  function takeBack(unwanted) {
    drop(unwanted);
    sendDraft();
  }

  undo.onclick = () => takeBack((stroke) => stroke === strokes.at(-1));
  clear.onclick = () => takeBack(() => true);
  finish.onclick = () => surface.link.setTriggerValue("take", take());
  finish.textContent = data.finish;
  root.querySelector(".prompt").textContent = data.prompt;
  drawGuides();
  for (const points of data.draft?.traces ?? []) draw(addStroke(data.draft.pointer, points));
}
