/* The whole page. */
'use strict';

/** @type {(side: Side, name: string | false) => HTMLElement} */
function sideSummary(side, name) {
    return element('div.side',
        element('h2', name && element('span.tag', name), side.heading),
        side.summary && element('pre', side.summary),
        side.failure && element('pre.error', side.failure),
        side.warnings.map(warning => element('p.warning', `Warning: ${warning}.`)));
}

/** @type {(severity: string) => string} */
function severityStyle(severity) {
    return ['lost', 'emulation'].includes(severity) ? 'error'
        : ['gained', 'note'].includes(severity) ? 'good' : 'warning';
}

/** @type {(change: Change, picture: Picture) => Child[]} */
function changeCells(change, picture) {
    const link = element('a', change.subject);
    link.setAttribute('href', `#${picture.node.id}`);
    /** @type {(row: Row | null) => string} */
    const side = row => row === null ? 'no protocol' : rowText(row) +
        (row.lanes.length > 0 ? ` on ${[...new Set(row.lanes.map(lane => lane.transport))].join(', ')}` : '') +
        (row.lanes.length > 1 ? ` (${row.lanes.length} lanes)` : '') +
        (row.estimated_seconds ? `, ${timeText(row.estimated_seconds)}` : '');
    return [element(`b.${severityStyle(change.severity)}`, change.severity),
        [link, change.also && element('div.caption', `Also ${change.also}`)],
        element('span.whole', change.sizes),
        [element('b', change.summary), element('div', `${side(change.before)} → ${side(change.after)}`)],
        change.cause];
}

/** @type {(diff: Diff, sides: Side[], pictures: Picture[]) => HTMLElement} */
function diffSummary(diff, sides, pictures) {
    const rows = pictures.flatMap(picture => picture.data.changes.map(change => ({change, picture})))
        .filter(({change}) => !change.follows).sort((a, b) => a.change.rank - b.change.rank);
    return element('section.card.verdict',
        element('h2', diff.verdict),
        element('p', diff.summary),
        sides.map((side, i) => element('div', element('span.tag', SIDE_NAMES[i]), side.heading)),
        element('p', diff.inputs.join('; ')),
        element('ul', diff.settings.map(setting => element('li', setting.message))),
        grid(['Severity', 'Table', 'Bytes', 'Change', 'Cause'],
            rows.map(({change, picture}) => changeCells(change, picture))),
        element('p.caption', diff.caveat));
}

/* A plot takes its width from the page, so these are drawn only when they are opened. */
/** @type {(pictures: Picture[]) => Child} */
function unchangedPictures(pictures) {
    if (pictures.length === 0) {
        return null;
    }
    const node = element('details.unchanged', element('summary', counted(pictures.length, 'unchanged table')),
        pictures.map(picture => picture.node));
    node.addEventListener('toggle', () => pictures.forEach(picture => picture.draw()));
    return node;
}

/** @type {(breaches: Breach[]) => Child} */
function breachGrid(breaches) {
    return grid(['Rule', 'Where', 'What', 'Why'], breaches.map(breach => [
        breach.rule, [breach.machine, breach.peer].filter(Boolean).join(', '), breach.message,
        breach.reason ?? breach.explanation]));
}

/** @type {(check: Check) => HTMLElement} */
function checkSummary(check) {
    const [style, verdict] = check.tables_checked === 0 ? ['warning', '? checked no table']
        : check.passed ? ['good', '✓ passed'] : ['error', '✕ failed'];
    const unused = check.unused ?? [];
    return element('section.card.check',
        element('h2', check.side && element('span.tag', check.side), `Policy ${check.policy} `,
            element(`span.${style}`, verdict)),
        element('pre', check.summary.join('\n')),
        grid(['Rule', 'Severity', 'Result'], check.rules.map(rule => [rule.name, rule.severity, rule.message])),
        folded(counted(check.violations.length, 'violation'), breachGrid(check.violations)),
        folded(`${check.excused.length} excused`, breachGrid(check.excused)),
        folded(`${unused.length} at sizes that the workload does not use`, breachGrid(unused)));
}

/** @type {() => void} */
function drawReport() {
    /** @type {ReportData} */
    const report = JSON.parse(present(document.getElementById('data')).textContent);
    /* The protocols that win get the first numbers, and so the most distinct colours. */
    report.sections.flatMap(section => section.pictures).flatMap(picture => picture.tables)
        .flatMap(table => table?.ranges ?? []).forEach(rowKey);

    /** @type {Picture[]} */
    const pictures = [];
    const sections = report.sections.map((section, number) => {
        const own = section.pictures.map(data => new Picture(data));
        /** @type {(picture: Picture) => boolean} */
        const matters = ({data}) => !report.diff || data.changes.length > 0 ||
            data.tables.some(table => table?.violations.length);
        pictures.push(...own);
        const repeats = report.diff?.folded && number > 0;
        return element('section',
            !repeats && element('div.sides', section.sides.map((side, i) =>
                sideSummary(side, section.sides.length > 1 && SIDE_NAMES[i]))),
            own.filter(matters).map(picture => picture.node),
            unchangedPictures(own.filter(picture => !matters(picture))),
            own.length === 0 && !report.diff?.folded && element('p', 'There are no tables.'));
    });
    pictures.forEach((picture, number) => picture.node.setAttribute('id', `table-${number + 1}`));
    document.body.append(element('main',
        element('h1', 'ucxplain report'),
        report.diagnosis && diagnosisSummary(report.diagnosis),
        report.diff && diffSummary(report.diff, report.sections[0].sides, pictures),
        element('div.checks', report.checks.map(checkSummary)),
        sections,
        element('footer', element('ul', report.notes.map(note => element('li', note))),
            element('pre', report.command))));

    const shown = () => pictures.filter(picture => !picture.node.closest('details:not([open])'));
    shown().forEach(picture => picture.draw());
    const redraw = () => shown().forEach(picture => picture.drawPlot());
    addEventListener('resize', redraw);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
}
