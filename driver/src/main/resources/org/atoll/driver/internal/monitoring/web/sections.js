
// The job's result, as the facts, tables and plots that its command has given. Only the report has any.

const LINE_COLOURS = ['accent', 'change', 'warn', 'good', 'bad', 'text'];
const PLOT_HEIGHT = 260;

const result = {plots: [], style: ''};

const factsOf = ({facts}) => html('dl', {class: 'figures'},
  facts.map(({name, value, remark}) => figure(name, value, remark !== '' && html('small', {}, remark))));

function tableOf({columns, rows, marked}) {
  const cells = (tag, texts) => texts.map((text, at) => html(tag, {class: at === 0 ? 'name' : 'number'}, text));
  return html('div', {class: 'scrolls'}, html('table', {},
    html('thead', {}, html('tr', {}, cells('th', columns))),
    html('tbody', {}, rows.map((row, at) => html('tr', at === marked ? {class: 'marked'} : {}, cells('td', row))))));
}

/** Returns where an axis puts a value, and uPlot's options for its ticks. */
function scaleOf({label, logarithmic}, values) {
  const options = {...axisStyle(), label, labelSize: 20, labelFont: '12px system-ui'};
  const powers = values.filter(value => value > 0).map(Math.log10);
  if (!logarithmic || powers.length === 0) {
    return {place: value => value, options: {...options, values: (_, at) => at.map(value => brief(value, 6))}};
  }
  const zero = values.includes(0) ? Math.floor(Math.min(...powers)) - 1 : -Infinity;
  // If one tick needs an exponent, all get one.
  const ticks = at => {
    const exponents = at.some(power => power > zero && brief(10 ** power, 2).includes('e'));
    const text = value => exponents ? Number(value.toPrecision(2)).toExponential().replace('+', '') : brief(value, 2);
    return at.map(power => power < zero ? '' : power === zero ? '0' : text(10 ** power));
  };
  const narrow = zero === -Infinity && Math.max(...powers) - Math.min(...powers) < 1;
  const incrs = [...narrow ? [0.05, 0.1, 0.25] : [], 1, 2, 5, 10, 50, 100];
  return {
    place: value => value > 0 ? Math.log10(value) : zero,
    options: {...options, incrs, values: (_, at) => ticks(at)},
  };
}

function ringMarks({ctx, bbox}, marks) {
  const ratio = devicePixelRatio;
  ctx.save();
  ctx.font = canvasFont(600);
  ctx.textAlign = 'left';
  ctx.textBaseline = 'top';
  ctx.lineWidth = 2 * ratio;
  ctx.setLineDash([]);
  for (const {x, y, label} of marks) {
    ctx.strokeStyle = colour('good');
    ctx.beginPath();
    ctx.arc(x, y, 8 * ratio, 0, 2 * Math.PI);
    ctx.stroke();
    const width = ctx.measureText(label).width;
    ctx.fillStyle = colour('good');
    ctx.fillText(label, Math.max(bbox.left, Math.min(x - width / 2, bbox.left + bbox.width - width)), y + 12 * ratio);
  }
  ctx.restore();
}

function drawPlot(section, parent) {
  const finite = ({x, y}) => Number.isFinite(x) && Number.isFinite(y);
  const lines = section.lines.map(line => ({...line, points: line.points.filter(finite).sort((a, b) => a.x - b.x)}));
  const all = lines.flatMap(line => line.points);
  const [x, y] = ['x', 'y'].map(name => scaleOf(section[name], all.map(point => point[name])));
  const padded = (before, after) => (_, low, high) => {
    const span = high - low || Math.abs(low) || 1;
    return [low - before * span, high + after * span];
  };
  const tone = (line, at) => colour(line.reference ? 'muted' : LINE_COLOURS[at % LINE_COLOURS.length]);
  const marks = plot => section.marks.filter(({at}) => finite(at)).map(({at, label}) =>
    ({x: plot.valToPos(x.place(at.x), 'x', true), y: plot.valToPos(y.place(at.y), 'y', true), label}));
  const plot = new uPlot({
    width: parent.clientWidth,
    height: PLOT_HEIGHT,
    legend: {show: false},
    cursor: {show: false},
    scales: {x: {time: false, range: padded(0.05, 0.05)}, y: {range: padded(section.marks.length ? 0.2 : 0.05, 0.05)}},
    axes: [{...x.options, size: 24}, {...y.options, size: 60}],
    series: [{}, ...lines.map((line, at) => ({
      stroke: tone(line, at), width: 2, spanGaps: true, dash: line.reference ? [5, 4] : [],
      points: {show: !line.reference, size: 6, fill: tone(line, at)},
    }))],
    hooks: {draw: [drawn => ringMarks(drawn, marks(drawn))]},
  }, uPlot.join(lines.map(({points}) => [points.map(at => x.place(at.x)), points.map(at => y.place(at.y))])), parent);
  parent.append(html('div', {class: 'muted legend'}, lines.length < 2 ? [] : lines.map((line, at) => {
    const key = html('i', {class: 'key'});
    key.style.background = tone(line, at);
    return html('span', {}, key, line.name);
  })));
  return plot;
}

function showSections({sections = []}) {
  const parent = byId('result');
  parent.hidden = sections.length === 0;
  const style = [parent.clientWidth, colour('accent')].join();
  if (parent.hidden || style === result.style) {
    return;
  }
  result.plots.forEach(plot => plot.destroy());
  const bodies = {Facts: factsOf, Table: tableOf, Plot: ({title}) => html('div', {role: 'img', 'aria-label': title})};
  const known = sections.filter(({kind}) => own(bodies, kind))
    .map(section => ({section, body: bodies[section.kind](section)}));
  parent.replaceChildren(...known.map(({section, body}) => html('section',
    {class: `card ${section.kind.toLowerCase()}`},
    html('div', {class: 'title'}, html('h2', {}, section.title)),
    body,
    section.note !== '' && html('p', {class: 'muted note'}, section.note))));
  // A plot takes the width that its card has been given.
  result.plots = known.filter(({section}) => section.kind === 'Plot').map(({section, body}) => drawPlot(section, body));
  result.style = style;
}
