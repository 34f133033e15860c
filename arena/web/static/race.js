// Each agent's total over time, up to a moment.

const NAMED = 6; // lines that carry their agent's name

function drawRace(story, t, edge, standings) {
  const { pen, width, height, colour, tint } = paintOn($("race"));
  const [left, right, top, bottom] = [30, width - 70, 8, height - 8];
  const reached = ({ agent }) => agent.totals.slice(0, countBy(agent.totals, t));
  const best = standings.flatMap(reached).reduce((most, { total }) => Math.max(most, total), 1);
  const step = [5, 10, 25, 50, 100, 200].find((points) => best / points <= 4) ?? 500;
  const ceiling = step * Math.ceil(best / step);
  const from = Math.min(t, story.events.find((event) => event.place)?.t ?? t);
  const x = (time) => left + ((time - from) / Math.max(60, edge - from)) * (right - left);
  const y = (points) => Math.max(0, bottom - (points / ceiling) * (bottom - top));
  pen.textAlign = "right";
  for (let points = 0; points <= ceiling; points += step) {
    pen.fillStyle = colour("line");
    pen.fillRect(left, y(points), right - left, 1);
    pen.fillStyle = colour("muted");
    pen.fillText(points, left - 6, y(points));
  }
  pen.textAlign = "left";
  pen.lineWidth = 2;
  pen.lineJoin = "round";
  const lines = standings.filter((line) => !line.absent);
  const named = Math.min(NAMED, lines.length);
  let nameAt = -Infinity;
  lines.forEach(({ agent, total }, place) => {
    pen.strokeStyle = pen.fillStyle = tint(agent);
    pen.beginPath();
    let level = y(0);
    pen.moveTo(left, level);
    for (const point of reached({ agent })) {
      pen.lineTo(x(point.t), level);
      pen.lineTo(x(point.t), (level = y(point.total)));
    }
    pen.lineTo(x(t), level);
    pen.stroke();
    if (place >= named) return;
    nameAt = Math.max(nameAt + 12, Math.min(y(total), bottom - 12 * (named - 1 - place)));
    pen.fillText(fitted(pen, agent.name, width - right - 6), x(t) + 6, nameAt);
  });
}
