# From the answers that campaign.sh collects, a report. Fails unless the goals are met.

def causes: [.findings[]? | select(.severity != "note") | .causes[]?];
def first_three:
    reduce causes[].key as $key ([]; if any(.[]; . == $key) then . else . + [$key] end) | .[:3];
# Status 3 says that the log could not be judged, which is a miss but no all-clear.
def answered: (.status | IN(0, 1, 3)) and (.findings | type) == "array";
def named: .key as $key | answered and any(first_three[]; . == $key);
def named_first: answered and first_three[0] == .key;
def exact: .key as $key | answered and any(causes[]; .key == $key and .exact);

def share(test): (map(select(test)) | length) * 100 / length;
def percent: . * 10 | round | "\(. / 10 | floor).\(. % 10)%";
def column($width): tostring | " " * ([$width - length, 1] | max) + .;
def row($name; $cells): $name + " " * (20 - ($name | length)) + ($cells | map(column(13)) | add);
def shares($name): row($name; [length, (share(named), share(named_first), share(exact) | percent)]);
def spread($unit):
    sort | map(. * 100 | round / 100) | "median \(.[length / 2 | floor]) \($unit), greatest \(.[-1]) \($unit)";
def list($title; text): select(length > 0) | "", $title, (.[] | "  \(.log)  \(text)");

map(select(.faulty)) as $faulty
| map(select(.faulty | not)) as $healthy
| ($faulty | map(select(.status == 0))) as $cleared
| map(select(answered | not)) as $unanswered
| row("Fault"; ["logs", "first three", "first", "exact"]),
  ($faulty | (group_by(.kind)[] | shares(.[0].kind)), shares("all")),
  "",
  "All-clears for a faulty log: \($cleared | length)",
  "Alarms on healthy logs: \($healthy | share(.status == 1) | percent)",
  "CPU time: \(map(.seconds) | spread("s"))",
  "Peak memory: \(map(.peak / 1024) | spread("MiB"))",
  ($faulty | map(select(named | not))
   | list("Missed:"; "\(.kind): \(.key) is not among [\(first_three | join(", "))]")),
  ($cleared | list("All-clears:"; .kind)),
  ($healthy | map(select(.status == 1)) | list("Alarms:"; .findings[0].summary)),
  ($unanswered | list("No answer:"; "exit status \(.status)")),
  ([(select($faulty | share(named) < 90) | "the true cause among the first three in 90%"),
    (select($cleared != []) | "no all-clear for a faulty log"),
    (select($healthy | share(.status == 1) >= 2) | "alarms on under 2% of healthy logs"),
    (select($unanswered != []) | "an answer for every log")]
   | select(. != []) | "Goals not met: \(join("; "))\n" | halt_error(1))
