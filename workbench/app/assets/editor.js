// The chart builder. Each change is shown at once, and posted in its turn.

const PENS = {
  arrow: ["Arrow", "Drag on a picture, towards the feature."],
  number: ["Number", "Click on a picture, where the number should stand."],
  erase: ["Erase", "Click an arrow or a number."],
};

class Component {
  constructor(root) {
    this.pen = "arrow";
    this.posting = Promise.resolve();
    this.unsaved = 0;
    this.failure = make("p", { className: "failure", role: "alert", hidden: true });
    const numbers = Array.from({ length: 31 }, (_, value) => make("option", { value }, `${value || "none"}`));
    this.number = make("select", { ariaLabel: "Number on the mark" }, ...numbers);
    this.number.value = 1;
    this.pens = Object.entries(PENS).map(([pen, [text, title]]) =>
      button(text, () => this.take(pen), { title, value: pen }),
    );
    this.hint = make("span", { className: "hint" });
    this.body = make("div");
    const tools = make("div", { className: "pens" }, ...this.pens, make("label", {}, "with number", this.number));
    root.replaceChildren(make("div", { className: "bar top" }, tools, this.hint, this.failure), this.body);
    this.take(this.pen);
  }

  take(pen) {
    this.pen = pen;
    for (const each of this.pens) each.ariaPressed = each.value === pen;
    this.hint.textContent = PENS[pen][1];
  }

  show(component) {
    const [before, data] = [this.data, component.data];
    Object.assign(this, { component, data });
    const other = data.id !== before?.id;
    if (!other && (this.unsaved || data.version < this.chart.version)) return;
    this.chart = { version: data.version, address: data.address };
    if (!other && JSON.stringify(data.rows) === JSON.stringify(this.rows)) return;
    this.rows = structuredClone(data.rows);
    this.draw();
  }

  change(summary, redraw = true) {
    const { chart } = this;
    const rows = structuredClone(this.rows).map(({ caption, tiles }) => ({ caption, clips: tiles.map((tile) => tile.clip) }));
    const post = async () => {
      const body = JSON.stringify({ version: chart.version, summary, rows });
      const answer = await fetch(chart.address, { method: "POST", body }).catch(() => null);
      const text = (await answer?.text()) ?? "The app does not answer, so this was not saved.";
      if (answer?.ok) chart.version = +text;
      Object.assign(this.failure, { textContent: text, hidden: Boolean(answer?.ok) });
      // The app lays the rows out again, or puts back what it holds.
      this.outdated ||= redraw || !answer?.ok;
      if (--this.unsaved || !this.outdated || !this.body.isConnected) return;
      this.outdated = false;
      this.component.setTriggerValue("saved", true);
    };
    this.unsaved++;
    this.posting = this.posting.then(post);
    if (redraw) this.draw();
  }

  draw() {
    this.body.replaceChildren(...this.rows.map((row, place) => this.row(row, place)));
  }

  row(row, place) {
    const name = `row ${place + 1}`;
    const caption = make("textarea", {
      value: row.caption,
      rows: 1,
      dir: "auto",
      maxLength: 2000,
      ariaLabel: `Caption of ${name}`,
      placeholder: "Caption: what the row shows, and what each number marks",
    });
    caption.onchange = () => {
      row.caption = caption.value;
      this.change(`Captioned ${name}: ${row.caption}`, false);
    };
    const move = (step, text, way) =>
      sign(
        text,
        `Move ${name} ${way}`,
        () => {
          this.rows.splice(place + step, 0, ...this.rows.splice(place, 1));
          this.change(`Moved ${name} ${way}`);
        },
        { disabled: !this.rows[place + step] },
      );
    const remove = () => {
      this.rows.splice(place, 1);
      this.change(`Removed ${name}`);
    };
    const buttons = [move(-1, "↑", "up"), move(1, "↓", "down"), sign("✕", `Remove ${name}`, remove)];
    return make(
      "section",
      {},
      make("header", {}, caption, scaleBar(row), ...buttons),
      cells(this.data, row, (tile) => this.tile(tile, place)),
    );
  }

  tile(tile, place) {
    const { tiles } = this.rows[place];
    const what = `a picture of ${tile.source} in row ${place + 1}`;
    const leave = (summary, to, at) => () => {
      tiles.splice(tiles.indexOf(tile), 1);
      to?.splice(at ?? to.length, 0, tile);
      this.change(summary);
    };
    const earlier = tiles.findLastIndex((other, at) => other.side === tile.side && at < tiles.indexOf(tile));
    const shift = (step, text, way) => {
      const to = this.rows[place + step]?.tiles;
      return to && sign(text, `Move it to the row ${way}`, leave(`Moved ${what} to the row ${way}`, to));
    };
    const actions = make(
      "span",
      { className: "actions" },
      earlier >= 0 && sign("←", "Move it forward", leave(`Moved ${what} forward`, tiles, earlier)),
      shift(-1, "↑", "above"),
      shift(1, "↓", "below"),
      sign("✕", "Remove the picture", leave(`Removed ${what}`)),
    );
    const frame = picture(tile);
    frame.append(this.marks(tile, what));
    return make("figure", { tabIndex: 0 }, frame, make("figcaption", {}, tile.source), actions);
  }

  marks(tile, what) {
    const { width, height, clip } = tile;
    const layer = shape("svg", { width, height, class: "marks" });
    const paint = (...more) =>
      layer.replaceChildren(...[...clip.pointers, ...more].flatMap((each) => pointerShapes(each, tile)));
    const at = (event) => {
      const { left, top } = layer.getBoundingClientRect();
      const share = (length, side) => +Math.min(Math.max(length / side, 0), 1).toFixed(3);
      return [share(event.x - left, width), share(event.y - top, height)];
    };
    const apart = (a, b) => Math.hypot((a[0] - b[0]) * width, (a[1] - b[1]) * height);
    let tail = null;
    const drawn = (event) => {
      const tip = this.pen === "arrow" && apart(tail, at(event)) > 6 ? at(event) : null;
      return { tail, tip, number: +this.number.value || (this.pen === "number" ? 1 : 0) };
    };
    layer.onpointerdown = (event) => {
      if (event.button !== 0) return;
      tail = at(event);
      layer.setPointerCapture(event.pointerId);
    };
    layer.onpointermove = (event) => tail && this.pen === "arrow" && paint(drawn(event));
    layer.onpointercancel = () => ((tail = null), paint());
    layer.onpointerup = (event) => {
      if (!tail) return;
      const pointer = drawn(event);
      if (this.pen === "erase" && clip.pointers.length) {
        const away = clip.pointers.map((each) => Math.min(apart(tail, each.tail), apart(tail, each.tip ?? each.tail)));
        clip.pointers.splice(away.indexOf(Math.min(...away)), 1);
        this.change(`Erased a mark on ${what}`, false);
      } else if (pointer.tip || this.pen === "number") {
        clip.pointers.push(pointer);
        this.change(`Marked ${what}`, false);
      }
      tail = null;
      paint();
    };
    paint();
    return layer;
  }
}

function pointerShapes({ tail, tip, number }, { width, height }) {
  const [x, y] = [tail[0] * width, tail[1] * height];
  const shapes = [];
  if (tip) {
    const end = [tip[0] * width, tip[1] * height];
    const back = Math.atan2(y - end[1], x - end[0]);
    const barb = (turn) => [end[0] + 11 * Math.cos(back + turn), end[1] + 11 * Math.sin(back + turn)];
    shapes.push(shape("path", { d: `M${x},${y}L${end}M${barb(0.38)}L${end}L${barb(-0.38)}` }));
  }
  if (number) {
    const text = Object.assign(shape("text", { x, y: y + 4.5 }), { textContent: number });
    shapes.push(shape("circle", { cx: x, cy: y, r: 10 }), text);
  }
  return shapes;
}
