/* The horizontal bands of a picture, which share its size axis. */
'use strict';

function lane(label, kind, children) {
    return element(`div.lane.${kind}`, element('div.label', label), element('div.track', children));
}

function described(node, text) {
    node.title = printable(text);
    node.setAttribute('role', 'img');
    node.setAttribute('aria-label', node.title);
    return node;
}

function rowText(row) {
    return `${row.estimate ? '(?) ' : ''}${row.description}`;
}

function gapText(table) {
    return table.partial ? 'missing from the log' : 'no protocol';
}

function segment(axis, row) {
    const key = rowKey(row);
    const node = element(`div.segment.hatch-${key.hatch}`,
        element('span', element('b', key.number), ` ${row.protocol ?? row.description}`,
            row.protocol && element('small', rowText(row))));
    return described(painted(axis.lay(node, row), key),
        `${row.sizes}: ${rowText(row)} on ${row.config}`);
}

function stripLane(axis, label, table) {
    if (!table) {
        return lane(label, 'strip', element('div.absent', 'no such table'));
    }
    const gaps = table.gaps.map(gap =>
        described(axis.lay(element('div.segment.gap', element('span', `✕ ${gapText(table)}`)), gap),
            `${gap.sizes}: ${gapText(table)}`));
    return lane(label, 'strip', [table.ranges.map(row => segment(axis, row)), gaps]);
}

/* `describe` gives a span's class, short label and full text. */
function markLane(axis, label, spans, describe) {
    return spans.length > 0 && lane(label, 'marks', spans.map(span => {
        const [kind, short, text] = describe(span);
        return described(axis.lay(element(`div.mark.${kind}`, short), span), `${span.sizes}: ${text}`);
    }));
}

function changeLane(axis, changes) {
    return markLane(axis, 'changed', changes, change => ['change', change.severity, change.summary]);
}

function violationText(violation) {
    return `${violation.rule}: ${violation.problem}` +
        (violation.excuse ? ` (excused: ${violation.excuse})` : '');
}

function violationLevel(violation) {
    return violation.excuse ? 'excused' : violation.severity;
}

/* One for each rule, so that marks do not hide each other. */
function violationLanes(axis, table) {
    const violations = table?.violations ?? [];
    return [...new Set(violations.map(({rule}) => rule))].map(rule =>
        markLane(axis, 'policy', violations.filter(violation => violation.rule === rule),
            violation => [violationLevel(violation), `${violationLevel(violation)}: ${violation.rule}`,
                violationText(violation)]));
}

function binText(bin) {
    const sizes = bin.min === bin.max ? bin.min : `${bin.min}..${bin.max ?? 'inf'}`;
    return `${bin.uncertain ? 'about ' : ''}${counted(bin.count, 'call')} of ${sizes} bytes`;
}

function histogramLane(axis, label, bins, member) {
    const tallest = Math.max(...bins.map(bin => bin[member]));
    return tallest > 0 && lane(label, 'histogram', bins.map(bin => {
        const bar = described(axis.lay(element('div.bar'), bin), binText(bin));
        bar.style.height = `${100 * bin[member] / tallest}%`;
        return bar;
    }));
}

function axisLane(axis) {
    return lane('size', 'axis', axis.ticks.map(size => {
        const tick = element('span.tick', sizeText(size));
        tick.style.left = `${100 * axis.fraction(size)}%`;
        return tick;
    }));
}
