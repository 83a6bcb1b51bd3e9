
// Building and formatting. Strings only ever become text nodes or attribute values, never markup.

const byId = id => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(child => child !== null && child !== false));
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Replaces only the children that differ, so that a reader's selection or tooltip survives an update. */
function update(parent, children) {
  children.forEach((child, index) => {
    const old = parent.children[index];
    if (!old) {
      parent.append(child);
    } else if (!old.isEqualNode(child)) {
      old.replaceWith(child);
    }
  });
  [...parent.children].slice(children.length).forEach(old => old.remove());
}

const pill = (tone, text = tone) => html('span', {class: `pill ${tone}`}, text);

const figure = (name, ...value) => html('div', {}, html('dt', {}, name), html('dd', {}, value));

/** A user's name for a series or a counter may be anything, such as 'constructor'. */
const own = (object, name) => Object.hasOwn(object, name) ? object[name] : null;

const labelOf = (job, name) => own(job.reported.labels, name) ?? (name === 'objective' ? 'Objective' : name);

/** Returns the two parts of a stage's name, such as 'Fit 7 of 21: lambda 0.1'. */
function stageParts(name) {
  const [heading, ...detail] = name.split(': ');
  return {heading, detail: detail.join(': ')};
}

function bar(fraction) {
  const filled = html('span', {});
  filled.style.width = percent(fraction);
  return html('span', {class: 'bar'}, filled);
}

const percent = fraction => `${Math.round(100 * fraction)}%`;

const whole = number => number === null ? '' : number.toLocaleString('en');

const precise = number => number === null ? 'not finite' : number.toPrecision(9);

function brief(number, digits = 7) {
  if (typeof number === 'string') {
    return number; // JSON has NaN and the infinities only as strings.
  }
  const rounded = Number(number.toPrecision(digits));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e7);
  return plain ? String(rounded) : rounded.toExponential();
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function bytes(count) {
  const power = Math.floor(Math.log2(Math.max(count, 1)) / 10);
  return power === 0 ? `${count} B` : `${(count / 1024 ** power).toFixed(1)} ${'KMGTPE'[power - 1]}iB`;
}

function duration(millis) {
  const seconds = Math.floor(millis / 1000);
  const minutes = Math.floor(seconds / 60);
  if (seconds < 60) {
    return `${(Math.max(millis, 0) / 1000).toFixed(1)} s`;
  }
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Returns the one word that matters most about a task. */
function condition(task) {
  if (task.silent) {
    return 'silent';
  }
  return task.slow && task.state === 'running' ? 'slow' : task.state;
}

/** Returns how a failure, a resize or a new driver is shown: on the curve, and in the list below it. */
function describe(mark) {
  switch (mark.event) {
    case 'task_failed':
      return {tone: 'failed', label: `${mark.task} failed`, detail: `Attempt ${mark.attempt}: ${mark.reason}`};
    case 'scaled':
      return {tone: 'changed', label: `Scaled to ${counted(mark.workers, 'worker')}`, detail: ''};
    default:
      return {tone: 'failed', label: 'Driver restarted', detail: `On ${mark.host}`};
  }
}
