// This script draws the graph that an SVG file of a normalized site holds as DOT text, a node or an edge a line.
(() => {
  const svg = document.documentElement;
  const [WIDEST, CHARACTER, LINE, GAP, BETWEEN_ROWS, BETWEEN_LEVELS] = [960, 6.7, 14, 12, 12, 40];
  const STRING = String.raw`"(?:[^"\\]|\\.)*"(?: \+ "(?:[^"\\]|\\.)*")*`;

  function add(parent, tag, attributes, text) {
    const made = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) if (value) made.setAttribute(name, value);
    made.textContent = text ?? "";
    return made;
  }

  function resize(width, height) {
    Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` }).forEach((pair) => svg.setAttribute(...pair));
  }

  const unquoted = (text) => text.match(/"(?:[^"\\]|\\.)*"/g).map((piece) => piece.slice(1, -1)).join("")
    .replace(/\\(.)/g, (_, escaped) => (escaped === "n" ? "\n" : escaped));

  function parse(text) {
    const [nodes, edges] = [new Map(), []];
    const statement = new RegExp(String.raw`^  (${STRING})(?: -> (${STRING}))?(.*);$`, "gm");
    for (const [, tail, head, rest] of text.matchAll(statement)) {
      const pairs = [...rest.matchAll(new RegExp(String.raw`(\w+)=(${STRING})`, "g"))];
      const values = Object.fromEntries(pairs.map(([, name, value]) => [name, unquoted(value)]));
      if (head) edges.push({ ...values, tail: nodes.get(tail), head: nodes.get(head) });
      else nodes.set(tail, { label: unquoted(tail), ...values, below: [], above: [], paths: [] });
    }
    const caption = text.match(new RegExp(`^  label=(${STRING})`, "m"));
    return { nodes: [...nodes.values()], edges, caption: caption && unquoted(caption[1]) };
  }

  // Puts each node on a level below all that lead to it. An edge that closes a cycle is left out of this.
  function levelsOf(nodes, edges) {
    for (const { tail, head } of edges) tail.below.push(head), head.above.push(tail);
    const [finished, seen] = [[], new Set()];
    const visit = (node) => {
      if (seen.has(node)) return;
      seen.add(node);
      node.below.forEach(visit);
      finished.push(node);
    };
    [...nodes.filter((node) => !node.above.length), ...nodes].forEach(visit);
    const levels = [];
    for (const node of finished.reverse()) {
      node.level = Math.max(0, ...node.above.map((other) => (other.level ?? -1) + 1));
      (levels[node.level] ??= []).push(node);
    }
    return levels;
  }

  // Gives each node its place, near those above it. A level that is too wide takes several rows.
  function layOut(levels, betweenLevels) {
    let [top, widest] = [4, 0];
    for (const level of levels) {
      for (const node of level) {
        node.lines = node.label.split("\n").filter((line) => line !== "|");
        node.width = CHARACTER * Math.max(...node.lines.map((line) => line.length), 1) + 14;
        node.height = LINE * node.lines.length + 8;
        const placed = node.above.filter((other) => "x" in other);
        node.pull = placed.reduce((sum, other) => sum + other.x, 0) / (placed.length || 1);
      }
      const widthOf = (row) => row.reduce((sum, node) => sum + node.width + GAP, 0);
      const rows = Array.from({ length: Math.min(level.length, Math.ceil(widthOf(level) / WIDEST)) }, () => []);
      for (const node of level.sort((a, b) => a.pull - b.pull || a.label.localeCompare(b.label))) {
        rows.reduce((best, row) => (widthOf(row) < widthOf(best) ? row : best)).push(node);
      }
      for (const row of rows) {
        let left = -widthOf(row) / 2;
        for (const node of row) {
          Object.assign(node, { x: left + (node.width + GAP) / 2, y: top });
          left += node.width + GAP;
        }
        widest = Math.max(widest, widthOf(row));
        top += Math.max(...row.map((node) => node.height)) + BETWEEN_ROWS;
      }
      top += betweenLevels;
    }
    return [widest, Math.max(top - betweenLevels, 4)];
  }

  function drawEdge(parent, { tail, head, label, color, style }) {
    const isDown = head.y > tail.y;
    const towards = (node, other) => node.x + Math.max(-node.width / 3, Math.min(node.width / 3, (other.x - node.x) / 6));
    const [x1, x2] = tail === head ? [tail.x - 8, tail.x + 8] : [towards(tail, head), towards(head, tail)];
    const [y1, y2] = [tail.y + (isDown ? tail.height : 0), head.y + (head.y < tail.y ? head.height : 0)];
    // An edge that passes a level straight down would hide behind the boxes and edges there, so it bows out.
    const bow = Math.abs(head.level - tail.level) > 1 && Math.abs(x2 - x1) < 40 ? Math.max(tail.width, head.width) : 0;
    const [x, y] = [(x1 + x2) / 2 + Math.min(bow, 260), (y1 + y2) / 2 - (tail.y === head.y ? 22 : 0)];
    const path = add(parent, "path", {
      d: `M${x1} ${y1}Q${x} ${y} ${x2} ${y2}`,
      class: "edge", stroke: color || "#46609a", "stroke-dasharray": style && "5 3",
      [svg.dataset.arrows === "back" ? "marker-start" : "marker-end"]: "url(#arrow)",
    });
    tail.paths.push(path);
    head.paths.push(path);
    if (!label) return;
    const [first, ...more] = label.split("\n");
    const text = add(parent, "text", { class: "label", x: (x1 + x2) / 4 + x / 2, y }, first + (more.length ? " …" : ""));
    add(text, "title", {}, label);
  }

  function drawNode(parent, { x, y, width, height, lines, paths, URL: address, tooltip, fillcolor, color }) {
    const isSafe = address && !/^(javascript|data|vbscript):/i.test(address.replace(/[\0- ]/g, ""));
    const box = add(parent, isSafe ? "a" : "g", isSafe ? { href: address, target: "_top" } : {});
    if (tooltip) add(box, "title", {}, tooltip);
    add(box, "rect", { x: x - width / 2, y, width, height, rx: 3, fill: fillcolor ? "#dde2ec" : "#fff", stroke: color || "#666" });
    lines.forEach((line, at) => add(box, "text", { x, y: y + LINE * (at + 1) + 1 }, line));
    box.onmouseenter = box.onmouseleave = ({ type }) => {
      for (const path of paths) path.classList.toggle("near", type === "mouseenter");
    };
  }

  function draw({ nodes, edges, caption }) {
    const [widest, height] = layOut(levelsOf(nodes, edges), BETWEEN_LEVELS * (edges.some((edge) => edge.label) ? 1.5 : 1));
    const width = Math.max(widest + 40, CHARACTER * (caption?.length ?? 0));
    svg.replaceChildren();
    resize(Math.ceil(width), height + (caption ? 2 * LINE : 0));
    add(svg, "style", {}, `
      text { font: 11px monospace; text-anchor: middle; white-space: pre; }
      a text { fill: #24408e; }
      .label { font-size: 10px; paint-order: stroke; stroke: #fff; stroke-width: 3; }
      .edge { fill: none; opacity: ${edges.length > 60 ? 0.3 : 0.85}; }
      .edge.near { opacity: 1; stroke-width: 2; }`);
    add(svg, "rect", { width: "100%", height: "100%", fill: "#fff" });
    const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8 };
    const marker = add(svg, "marker", { ...arrow, markerUnits: "userSpaceOnUse", orient: "auto-start-reverse" });
    add(marker, "path", { d: "M0 1L8 4L0 7z", fill: "#46609a" });
    const centred = add(svg, "g", { transform: `translate(${width / 2} 0)` });
    for (const edge of edges) drawEdge(centred, edge);
    for (const node of nodes) drawNode(centred, node);
    if (caption) add(centred, "text", { y: height + LINE, fill: "#555" }, caption);
  }

  const picture = svg.querySelector("image");
  if (picture) {
    const loaded = Object.assign(new Image(), { src: picture.getAttribute("href") });
    loaded.onload = () => resize(loaded.width, loaded.height);
  } else {
    draw(parse(svg.querySelector("pre").textContent));
  }
})();
