// The pen pad. It sends one finished take: the kind of pointer, and its traces.

const PALM_PX = 45; // a contact this wide is no fingertip
let stylusSeen = false; // from then on, every touch is taken for the resting hand

export default function ({ parentElement: root, data, setTriggerValue }) {
  const surface = root.querySelector("svg");
  // Streamlit calls this again on reruns, which must leave the writing alone.
  surface.send = (take) => setTriggerValue("take", take);
  if (surface.ready) return;
  surface.ready = true;

  const [undo, clear, finish] = root.querySelectorAll("button");
  const moving = new Map(); // pointer id -> stroke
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

  function drop(unwanted) {
    for (const stroke of strokes.filter(unwanted)) {
      stroke.line.remove();
      moving.delete(stroke.id);
    }
    strokes = strokes.filter((stroke) => stroke.line.isConnected);
    undo.disabled = clear.disabled = finish.disabled = !strokes.length;
  }

  function record(stroke, samples) {
    const toPad = surface.getScreenCTM().inverse();
    for (const sample of samples) {
      const { x, y } = new DOMPoint(sample.clientX, sample.clientY).matrixTransform(toPad);
      const time = performance.timeOrigin + sample.timeStamp;
      stroke.points.push([x, y, time, sample.pressure, sample.tiltX, sample.tiltY]);
    }
    const path = stroke.points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`);
    stroke.line.setAttribute("d", `M${path[0]}L${path.join(" ")}`);
  }

  function isPalm(event) {
    stylusSeen ||= event.pointerType === "pen";
    const wide = Math.max(event.width, event.height) > PALM_PX;
    return event.pointerType === "touch" && (stylusSeen || wide);
  }

  function reach({ points }) {
    const [x0, y0] = points[0];
    return points.reduce((most, [x, y]) => Math.max(most, Math.hypot(x - x0, y - y0)), 0);
  }

  surface.addEventListener("pointerover", isPalm);
  surface.addEventListener("contextmenu", (event) => event.preventDefault());

  surface.addEventListener("pointerdown", (event) => {
    if (isPalm(event) || event.button !== 0) return;
    event.preventDefault();
    const pointer = event.pointerType;
    // A hand that landed before the stylus is wiped. Otherwise a take keeps to one device.
    if (pointer === "pen") drop((stroke) => stroke.pointer !== "pen");
    if (strokes.some((stroke) => stroke.pointer !== pointer)) return;
    surface.setPointerCapture(event.pointerId);
    const line = add("path", { class: "ink" });
    const stroke = { id: event.pointerId, pointer, line, points: [], beside: [...moving.values()] };
    strokes.push(stroke);
    moving.set(stroke.id, stroke);
    record(stroke, [event]);
    drop(() => false);
  });

  surface.addEventListener("pointermove", (event) => {
    const stroke = moving.get(event.pointerId);
    if (!stroke) return;
    if (isPalm(event)) return drop((other) => other === stroke);
    const samples = event.getCoalescedEvents?.() ?? [];
    record(stroke, samples.length ? samples : [event]);
  });

  surface.addEventListener("pointerup", (event) => {
    const stroke = moving.get(event.pointerId);
    if (!stroke) return;
    moving.delete(stroke.id);
    // Of two touches at once, the one that stayed put is the hand.
    const together = [stroke, ...stroke.beside, ...moving.values()].filter((s) => s.line.isConnected);
    const writing = together.reduce((a, b) => (reach(b) > reach(a) ? b : a));
    drop((other) => other !== writing && together.includes(other));
  });

  surface.addEventListener("pointercancel", (event) => {
    const stroke = moving.get(event.pointerId);
    moving.delete(event.pointerId);
    if (event.pointerType === "touch") drop((other) => other === stroke);
  });

  undo.onclick = () => drop((stroke) => stroke === strokes.at(-1));
  clear.onclick = () => drop(() => true);
  finish.onclick = () =>
    surface.send({ pointer: strokes[0].pointer, traces: strokes.map((stroke) => stroke.points) });
  finish.textContent = data.finish;
  root.querySelector(".prompt").textContent = data.prompt;
  drawGuides();
}
