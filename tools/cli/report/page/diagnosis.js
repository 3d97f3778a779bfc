/* The verdict and the findings of `diagnose`. */
'use strict';

/** @type {(finding: Finding) => HTMLElement} */
function findingCard(finding) {
    /** @type {(label: string, content: Child) => Child} */
    const part = (label, content) => content && [element('dt', label), element('dd', content)];
    const signs = finding.causes.filter(cause => cause.sign);
    return element('section.card.finding',
        element('h2', element(`span.${finding.severity}`, finding.severity), ` ${finding.summary}`),
        element('dl',
            part('Cause', finding.cause),
            part('Reason', finding.reason),
            part('Match', finding.fit),
            part('Evidence', finding.evidence.length > 0 && finding.evidence.map(line =>
                element('pre', element('b', line.file ? `${line.file}:${line.line}` : 'predicted'), ` ${line.text}`))),
            part('To be sure', finding.test && [element('pre.code', finding.test),
                element('ul', signs.map(cause => element('li', `If ${cause.sign}: ${cause.text}.`)))]),
            part('Fix', element('pre.code', finding.fix))));
}

/** @type {(diagnosis: Diagnosis) => Child} */
function diagnosisSummary(diagnosis) {
    return [
        element('section.card.verdict', element('h2', diagnosis.verdict),
            element('ul', diagnosis.files.map(file => element('li', element('b', file.file), `: ${file.taken_for}`)))),
        diagnosis.findings.map(findingCard),
        diagnosis.assumed.length > 0 && element('section.card', element('h2', 'Assumed'),
            element('ul', diagnosis.assumed.map(sentence => element('li', sentence))))];
}
