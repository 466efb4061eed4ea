// Places for the nodes of a graph that has none of its own.

/** `[x, y]` for each of `count` nodes, with links of about length 1. `pairs` are the links. The same graph gives the same places. */
function layOut(count, pairs) {
  const neighbours = Array.from({ length: count }, () => []);
  for (const [a, b] of pairs) {
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  const places = Array(count);
  const parts = [];
  for (let root = 0; root < count; root++) {
    if (places[root]) continue;
    const members = placeRadially(root, neighbours, places);
    // Relaxing costs the square of a part's size.
    if (members.length <= Math.min(400, 4e5 / count)) relax(members, neighbours, places);
    parts.push(members);
  }
  packInRows(parts, places);
  return places;
}

/** The nodes that `root` reaches, nearest first, with each one's hops and the node before it. */
function breadthFirst(root, neighbours) {
  const reached = new Map([[root, { hops: 0 }]]);
  for (const [node, { hops }] of reached) {
    for (const next of neighbours[node]) if (!reached.has(next)) reached.set(next, { hops: hops + 1, before: node });
  }
  return reached;
}

/** Puts a spanning tree on rings around its root. Each branch gets an angle in proportion to its leaves. */
function placeRadially(root, neighbours, places) {
  const tree = breadthFirst(root, neighbours);
  for (const branch of [...tree.values()].reverse()) {
    branch.leaves ??= 1;
    const above = tree.get(branch.before);
    if (above) above.leaves = (above.leaves ?? 0) + branch.leaves;
  }
  for (const [node, branch] of tree) {
    const above = tree.get(branch.before) ?? { free: 0 };
    branch.free = above.free;
    above.free += branch.leaves;
    const angle = (2 * Math.PI * (branch.free + branch.leaves / 2)) / tree.get(root).leaves;
    places[node] = [-branch.hops * Math.cos(angle), branch.hops * Math.sin(angle)];
  }
  return [...tree.keys()];
}

/** Moves each node towards where its distances to the others match their hops: stress majorization. */
function relax(members, neighbours, places) {
  const hops = members.map((node) => [...breadthFirst(node, neighbours)].slice(1).map(([other, branch]) => [places[other], branch.hops]));
  for (let round = 0; round < 40 && members.length > 1; round++) {
    members.forEach((node, i) => {
      const place = places[node];
      let [x, y, weights] = [0, 0, 0];
      for (const [other, wanted] of hops[i]) {
        const [dx, dy, weight] = [place[0] - other[0], place[1] - other[1], 1 / (wanted * wanted)];
        const stretch = wanted / (Math.sqrt(dx * dx + dy * dy) || 1);
        x += weight * (other[0] + stretch * dx);
        y += weight * (other[1] + stretch * dy);
        weights += weight;
      }
      [place[0], place[1]] = [x / weights, y / weights];
    });
  }
}

/** Sets the parts that no link joins side by side, the largest first. */
function packInRows(parts, places) {
  const boxes = parts.map((members) => {
    const [across, up] = [0, 1].map((i) => extent(members.map((node) => places[node][i])));
    return { members, left: across.low, top: up.high, width: across.high - across.low + 1, height: up.high - up.low + 1 };
  });
  const rowWidth = Math.sqrt(2 * boxes.reduce((area, box) => area + box.width * box.height, 0));
  let [x, y, rowHeight] = [0, 0, 0];
  for (const { members, left, top, width, height } of boxes.sort((a, b) => b.height - a.height)) {
    if (x > rowWidth) [x, y, rowHeight] = [0, y - rowHeight, 0];
    for (const node of members) places[node] = [places[node][0] - left + x, places[node][1] - top + y];
    x += width;
    rowHeight = Math.max(rowHeight, height);
  }
}
