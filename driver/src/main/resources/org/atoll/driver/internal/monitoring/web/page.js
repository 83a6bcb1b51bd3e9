
// Shows the data that came with the page, and asks for newer data until the job has ended.

const POLL_MILLIS = 1000;
const REPLY_MILLIS = 10000;
/** The driver answers a wait for the end after 20 s at most. */
const END_MILLIS = 30000;
const SHOWN_SERIES = 4;

let job = JSON.parse(byId('data').textContent);
let connected = true;
const firstStart = job.start_time;

const hasEnded = () => !['starting', 'running'].includes(job.state);

/** Without the driver, nothing is known to be running. */
function known() {
  const unknown = task => ['starting', 'joining', 'running'].includes(task.state)
    ? {...task, state: 'unknown', silent: false, waiting: null} : task;
  return connected || hasEnded() ? job : {...job, state: 'unknown', findings: [], tasks: job.tasks.map(unknown)};
}

function showHeader(job) {
  const time = new Date(job.time);
  const {name, command, data} = job.title;
  const warned = job.state === 'succeeded' && job.reported.warnings.length > 0;
  document.title = `${job.state} · ${name} · ${job.job}`;
  byId('name').textContent = name;
  byId('job').textContent = job.job;
  byId('command').textContent = job.command_line
    || [command && `atoll ${command}`, data.length > 0 && `on ${data.join(', ')}`].filter(Boolean).join(' ');
  update(byId('state'), [warned ? pill('warned', 'succeeded, with a warning') : pill(job.state)]);
  byId('updated').textContent = hasEnded() ? `Ended ${time.toLocaleString()}` : `As of ${time.toLocaleTimeString()}`;
}

function showNotices(job) {
  const notice = (tone, text) => html('p', {class: `notice ${tone}`}, text);
  const lost = 'The driver does not answer: it has stalled, moved or ended. A job that has ended leaves report.html in '
    + 'its folder.';
  const withheld = 'Other users can open this address, so it shows no messages. To see them, add the key that ends the '
    + `address in 'atoll status ${job.job}'.`;
  update(byId('notices'), [
    ...job.withheld ? [notice('changed', withheld)] : [],
    ...connected || hasEnded() ? [] : [notice('failed', lost)],
    ...job.start_time === firstStart ? [] :
      [notice('changed', `A new driver took over at ${new Date(job.start_time).toLocaleTimeString()}.`)],
    ...job.message ? [notice(job.state, job.message)] : [],
    ...job.findings.map(finding => notice('slow', finding)),
    ...job.reported.warnings.map(warning => notice('warned', `Warning: ${warning}`)),
    ...job.reported.more_warnings ?
      [notice('warned', `There are more warnings; 'atoll logs ${job.job}' shows all.`)] : [],
  ]);
}

/** Carries the pace since the last restart on to the last iteration, or else the progress so far on to the end. */
function millisLeft() {
  const left = job.reported.iterations - job.iteration;
  const pace = job.curves[0]?.millis_per_iteration;
  return left > 0 && pace > 0 ? left * pace : (job.time - job.start_time) * (1 - job.progress) / job.progress;
}

function showFigures(job) {
  const running = job.tasks.filter(task => task.task !== 'MasterTask' && task.state === 'running').length;
  const failures = job.tasks.flatMap(task => task.attempts).filter(attempt => attempt.state === 'failed').length;
  const {iterations, series, targets} = job.reported;
  const mayEndEarly = iterations > 0 && Object.keys(targets).length > 0;
  const aside = (wanted, text) => wanted && html('small', {}, text());
  const stage = job.stages.length > 0 && stageParts(job.stages.at(-1).name);
  // What has not finished is not rounded up to 100%.
  const progress = job.progress < 1 ? Math.min(job.progress, 0.99) : 1;
  update(byId('figures'), [
    progress > 0 && job.state !== 'succeeded' && figure('Progress', percent(progress), bar(progress)),
    stage && figure(hasEnded() ? 'Last stage' : 'Stage', stage.heading, aside(stage.detail !== '', () => stage.detail)),
    job.iteration !== null
      && figure('Iteration', whole(job.iteration) + (iterations > 0 ? ` of ${whole(iterations)}` : '')),
    job.objective !== null && figure(labelOf(job, 'objective'), brief(job.objective, 9)),
    ...Object.entries(series).slice(0, SHOWN_SERIES).map(([name, value]) => figure(labelOf(job, name), brief(value, 3),
      aside(own(targets, name) !== null, () => `target ${brief(targets[name])}`))),
    figure('Workers',
      hasEnded() || !connected || running === job.workers ? job.workers : `${running} of ${job.workers}`),
    figure('Failed attempts', failures),
    figure('Time', duration(job.time - job.start_time)),
    !hasEnded() && connected && job.progress > 0 && job.progress < 1
      && figure(mayEndEarly ? 'Time left, at most' : 'Time left', duration(millisLeft())),
  ].filter(Boolean));
}

function showMarks() {
  byId('marks-card').hidden = job.marks.length === 0;
  update(byId('marks'), [...job.marks].reverse().map(mark => {
    const {tone, label, detail} = describe(mark);
    return html('tr', {class: tone},
      html('td', {class: 'muted'}, new Date(mark.time).toLocaleTimeString()),
      html('td', {class: 'muted'}, mark.iteration !== null && `iteration ${whole(mark.iteration)}`),
      html('td', {class: 'toned'}, label),
      html('td', {class: 'prose'}, detail));
  }));
}

function showCounters() {
  const counters = Object.entries(job.counters);
  byId('counters-card').hidden = counters.length === 0;
  update(byId('counters'), counters.map(([name, total]) =>
    html('tr', {}, html('td', {class: 'prose'}, labelOf(job, name)),
      html('td', {class: 'number'}, whole(total)))));
}

function show() {
  // The curve comes last, since it takes the width that the rest has left.
  [showHeader, showNotices, showSections, showFigures, showTasks, showMarks, showCounters, showTopology, showCurve]
    .forEach(part => part(known()));
}

/** Asks the driver, shows its answer, and returns whether there was one. */
async function ask(route, limitMillis) {
  try {
    // YARN's proxy serves the page below a path of its own, with or without a final slash.
    const reply = await fetch(location.pathname.replace(/\/?$/, route), {signal: AbortSignal.timeout(limitMillis)});
    const newer = await reply.json();
    // Another job may have been given this port since.
    if (newer.job !== job.job) {
      return false;
    }
    job = hasEnded() ? job : newer;
    connected = true;
  } catch {
    return false;
  }
  show();
  return true;
}

const pause = () => new Promise(resume => setTimeout(resume, POLL_MILLIS));

async function refresh() {
  if (!await ask('/data', REPLY_MILLIS)) {
    connected = false;
    show();
  }
}

async function follow() {
  for (await pause(); !hasEnded(); await pause()) {
    await refresh();
  }
}

/** Needs no timer while the driver answers, so it goes on in a hidden tab. */
async function awaitEnd() {
  while (!hasEnded()) {
    if (!await ask('/end', END_MILLIS)) {
      await refresh();
      await pause();
    }
  }
}

addEventListener('resize', show);
addEventListener('input', show);
addEventListener('change', show);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', show);
show();
follow();
awaitEnd();
