/* What the page uses of `report --json`, and its own few types. A null `max` is "inf". */

type Plot = import('uplot');

interface Span { min: number; max: number | null }
interface NamedSpan extends Span { sizes: string; share?: string }
interface RowLane { transport: string; device: string; path?: number; share: number }
interface Row extends NamedSpan {
    protocol: string | null;
    estimate: boolean;
    description: string;
    config: string;
    lanes: RowLane[];
    lanes_cut?: boolean;
    estimated_seconds?: number | null;
}
interface Change extends NamedSpan {
    severity: string;
    rank: number;
    subject: string;
    also?: string | null;
    follows?: boolean;
    summary: string;
    cause: string | null;
    before: Row | null;
    after: Row | null;
}
interface Violation extends NamedSpan { rule: string; severity: string; problem: string; excuse: string | null }
interface Bin extends Span { count: number; bytes: number; uncertain: number }
interface Standing { min: number; verdict: string; reason: string }
interface Measured {
    size: number;
    protocol: string;
    settings: string;
    stage: string;
    seconds: number;
    low: number;
    high: number;
}

interface Curve {
    name: string;
    protocol: string;
    estimated_seconds: Times;
    standings: Standing[];
    /* labelCurves adds these. */
    key: Key;
    label: string;
    dash: number[];
}

interface Table {
    ranges: Row[];
    gaps: NamedSpan[];
    partial?: boolean;
    violations: Violation[];
    curves?: Curve[];
    refused?: {name: string; reason: string}[];
    crossovers?: {size: number; reason: string}[];
}

interface PictureData {
    name: string;
    title: string;
    sizes: number[];
    tables: (Table | null)[];
    changes: Change[];
    calls: Bin[];
    measured: Measured[];
}

interface Side { heading: string; summary: string | null; failure: string | null; warnings: string[] }
interface Diff {
    verdict: string;
    summary: string;
    folded: boolean;
    caveat: string;
    inputs: string[];
    settings: {message: string}[];
}
interface Breach {
    rule: string;
    machine?: string;
    peer?: string;
    message: string;
    reason?: string;
    explanation?: string;
}

interface Check {
    policy: string;
    side?: string;
    passed: boolean;
    tables_checked: number;
    summary: string[];
    rules: {name: string; severity: string; message: string}[];
    violations: Breach[];
    excused: Breach[];
    unused?: Breach[];
}

interface Finding {
    severity: string;
    summary: string;
    cause: string;
    reason: string | null;
    fit: string | null;
    test: string | null;
    fix: string;
    evidence: {file: string | null; line: number | null; text: string}[];
    causes: {text: string; sign: string | null}[];
}
interface Diagnosis {
    verdict: string;
    files: {file: string; taken_for: string}[];
    findings: Finding[];
    assumed: string[];
}

interface ReportData {
    diagnosis?: Diagnosis;
    sections: {sides: Side[]; pictures: PictureData[]}[];
    diff: Diff | null;
    checks: Check[];
    notes: string[];
    command: string;
}

type Child = Node | string | number | false | null | undefined | Child[];
type Times = (number | null)[];
type Place = [x: number, y: number];
type Locate = (size: number, time: number) => Place;
type Canvas = CanvasRenderingContext2D;
type Holder = HTMLElement & {plot?: Plot | null};
interface Key { number: number; colour: number; hatch: number }
interface Line { times: Times; style: import('uplot').Series }
