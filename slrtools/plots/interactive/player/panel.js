// Draws one panel as unscaled SVG, so that its text is legible at any screen width.

const CHANNELS = ["x", "y", "x2", "y2", "dx", "dy", "direction", "count", "size", "opacity"];
const STROKED_KINDS = ["curve", "segments"];

function createHtml(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function createSvg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(element, attributes).append(...children);
  return element;
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  return element;
}

// Returns [position, label] pairs: those of `axis`, or else about maxCount round numbers.
function computeTicks(axis, [low, high], maxCount, evaluate) {
  if (axis.ticks) return axis.ticks.map(([position, text]) => [position, evaluate(text)]);
  const minStep = (high - low) / Math.max(maxCount, 3);
  const unit = 10 ** Math.floor(Math.log10(minStep));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= minStep);
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => {
    const position = (first + i) * step;
    return [position, formatNumber(position, decimals)];
  });
}

const estimateLabelWidth = (ticks) => 7 * Math.max(0, ...ticks.map(([, text]) => text.length));

function dropOverlappingTicks(ticks, width) {
  const stride = Math.ceil((ticks.length * (estimateLabelWidth(ticks) + 6)) / width);
  return ticks.filter((_, i) => i % stride === 0);
}

// Returns the SVG path data of each shape of a plot element.
function buildPaths(kind, channels, scaleX, scaleY) {
  const { dx, dy, direction, count, size } = channels;
  const coordinates = [channels.x, channels.y, channels.x2, channels.y2];
  const length = Math.min(getBroadcastLength(coordinates), Math.round(count ?? Infinity));
  const mapShapes = (formatShape) =>
    Array.from({ length }, (_, i) =>
      formatShape(...[...coordinates, size].map((channel) => getItem(channel, i))),
    );
  const formatPoint = (x, y) => `${scaleX(x).toFixed(1)},${scaleY(y).toFixed(1)}`;
  switch (kind) {
    case "points":
      return mapShapes(
        (x, y, _x2, _y2, r) =>
          `M${formatPoint(x, y)}m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`,
      );
    case "curve":
      return [`M${mapShapes(formatPoint).join("L")}`];
    case "area": {
      const returnEdge = mapShapes((x, _y, _x2, y2) => formatPoint(x, y2)).reverse();
      return [`M${[...mapShapes(formatPoint), ...returnEdge].join("L")}Z`];
    }
    case "segments":
      return mapShapes((x, y, x2, y2) => `M${formatPoint(x, y)}L${formatPoint(x2, y2)}`);
    case "rectangles":
      return mapShapes(
        (x, y, x2, y2) => `M${formatPoint(x, y)}H${scaleX(x2)}V${scaleY(y2)}H${scaleX(x)}Z`,
      );
    case "squares":
      return mapShapes((x, y, _x2, y2) => {
        const side = direction * (scaleY(y) - scaleY(y2));
        return `M${formatPoint(x, y)}h${side}V${scaleY(y2)}H${scaleX(x)}Z`;
      });
    case "polygons":
      return mapShapes(
        (x, y) => `M${dx.map((_, j) => formatPoint(x + dx[j], y + dy[j])).join("L")}`,
      );
  }
}

function getPaintAttributes(spec, opacity) {
  const color = `var(--${spec.color})`;
  const isStroked = STROKED_KINDS.includes(spec.kind);
  return {
    style: `fill:${isStroked ? "none" : color};stroke:${spec.kind === "points" ? "none" : color}`,
    "fill-opacity": opacity,
    "stroke-opacity": isStroked ? opacity : Math.min(1, 3 * opacity),
    "stroke-width": spec.width,
    "stroke-dasharray": spec.dashed ? "6 5" : "none",
  };
}

function createLegendEntry(spec) {
  const pathData =
    spec.kind === "points"
      ? "M6,6a4,4 0 1 0 8,0a4,4 0 1 0 -8,0"
      : STROKED_KINDS.includes(spec.kind)
        ? "M1,6H19"
        : "M4,1H16V11H4Z";
  const opacity = typeof spec.opacity === "number" ? spec.opacity : 1;
  const symbol = createSvg("path", {
    d: pathData,
    ...getPaintAttributes({ ...spec, width: Math.min(spec.width, 3) }, opacity),
  });
  return createHtml("span", {}, createSvg("svg", { width: 20, height: 12 }, symbol), spec.label);
}

class Panel {
  constructor(spec, onDrag) {
    this.spec = spec;
    this.axes = createSvg("g", { class: "axes" });
    this.layers = spec.elements.map(() => createSvg("g"));
    this.viewport = createSvg("svg", {}, ...this.layers);
    this.handles = spec.handles.map((handle) => this.createHandle(handle, onDrag));
    this.plot = createHtml(
      "div",
      { className: "plot" },
      createSvg("svg", {}, this.axes, this.viewport),
      ...this.handles,
    );
    this.xLabel = createHtml("div", { className: "x-label" });
    this.yLabel = createHtml("div", { className: "y-label" });
    this.element = createHtml("div", { className: "panel" }, this.yLabel, this.plot, this.xLabel);
  }

  createHandle({ x_slider, y_slider, color }, onDrag) {
    const direction = x_slider && y_slider ? "both" : x_slider ? "horizontal" : "vertical";
    const handle = createHtml("div", { className: `handle ${direction}` });
    handle.style.color = `var(--${color})`;
    // The pointer's offset from the centre is kept, so that the handle does not jump to it.
    let offset;
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      offset = [event.offsetX - handle.offsetWidth / 2, event.offsetY - handle.offsetHeight / 2];
    };
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const box = this.plot.getBoundingClientRect();
      const [x, y] = this.toDataCoordinates(
        event.clientX - offset[0] - box.left,
        event.clientY - offset[1] - box.top,
      );
      onDrag(
        [
          [x_slider, x],
          [y_slider, y],
        ].filter(([name]) => name),
      );
    };
    return handle;
  }

  // Returns every number that draw() needs, so that the player can interpolate between states.
  computeGeometry(evaluate) {
    const { x_axis, y_axis, elements, handles } = this.spec;
    return {
      xLimits: [evaluate(x_axis.low), evaluate(x_axis.high)],
      yLimits: [evaluate(y_axis.low), evaluate(y_axis.high)],
      elements: elements.map((spec) =>
        Object.fromEntries(CHANNELS.map((name) => [name, evaluate(spec[name])])),
      ),
      handles: handles.map((handle) => [evaluate(handle.x), evaluate(handle.y)]),
    };
  }

  draw(geometry, evaluate) {
    const { x_axis, y_axis, elements } = this.spec;
    this.xLabel.textContent = evaluate(x_axis.label);
    this.yLabel.textContent = evaluate(y_axis.label);
    if (!this.plot.clientWidth) return;
    const { xLimits, yLimits } = geometry;
    const [[x0, x1], [y0, y1]] = [xLimits, yLimits];
    const top = 6;
    const height = this.plot.clientHeight - top - 20;
    const yTicks = computeTicks(y_axis, yLimits, height / 26, evaluate);
    const left = 10 + estimateLabelWidth(yTicks);
    const width = this.plot.clientWidth - left - 8;
    const xTicks = dropOverlappingTicks(computeTicks(x_axis, xLimits, width / 52, evaluate), width);
    const scaleX = (x) => left + ((x - x0) / (x1 - x0)) * width;
    const scaleY = (y) => top + ((y1 - y) / (y1 - y0)) * height;
    this.toDataCoordinates = (pixelX, pixelY) => [
      x0 + ((pixelX - left) / width) * (x1 - x0),
      y1 - ((pixelY - top) / height) * (y1 - y0),
    ];

    const gridLines = [
      ...xTicks.map(([x]) => `M${scaleX(x)},${top}v${height}`),
      ...yTicks.map(([y]) => `M${left},${scaleY(y)}h${width}`),
    ];
    this.axes.replaceChildren(
      createSvg("path", { class: "grid", d: gridLines.join("") }),
      createSvg("path", { class: "spine", d: `M${left},${top}v${height}h${width}` }),
      ...xTicks.map(([x, text]) =>
        createSvg("text", { x: scaleX(x), y: top + height + 16, "text-anchor": "middle" }, text),
      ),
      ...yTicks.map(([y, text]) =>
        createSvg("text", { x: left - 6, y: scaleY(y) + 4, "text-anchor": "end" }, text),
      ),
    );
    setAttributes(this.viewport, {
      x: left,
      y: top,
      width,
      height,
      viewBox: `${left} ${top} ${width} ${height}`,
    });

    elements.forEach((spec, index) => {
      const channels = geometry.elements[index];
      const layer = setAttributes(this.layers[index], getPaintAttributes(spec, channels.opacity));
      const paths = buildPaths(spec.kind, channels, scaleX, scaleY);
      while (layer.children.length > paths.length) layer.lastChild.remove();
      paths.forEach((d, i) =>
        setAttributes(layer.children[i] ?? layer.appendChild(createSvg("path")), { d }),
      );
    });
    geometry.handles.forEach(([x, y], index) => {
      this.handles[index].style.transform = `translate(${scaleX(x)}px, ${scaleY(y)}px)`;
    });
  }
}
