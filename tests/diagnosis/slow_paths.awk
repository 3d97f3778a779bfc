# awk -v from=BYTES -f slow_paths.awk LOG prints each kind of slow path that a log shows for
# messages of that size or more. It judges by the text alone, and shares nothing with ucxplain.
#
#   error      UCX logged one
#   gap        a table ends before infinity
#   emulation  a put or a get is emulated with messages
#   tcp        a lane is TCP
#   copy       the CPU copies the data in or out
#   staging    GPU memory passes through another buffer
#   nic        an adapter, and no IPC lane, joins two GPUs of one node
#
# UCX also prints tables that the job never uses. So only those of the endpoint's last
# configuration count, and of these only the ones for GPU buffers, if there are any.

function bytes(text) {
    return text * 1024 ^ index("KMGT", substr(text, length(text)))
}

function found(kind) {
    slow[endpoint, on_gpu, kind]
}

function end_table() {
    if (endpoint != "" && !endless)
        found("gap")
    endpoint = ""
}

function read_title(title) {
    on_gpu = title ~ /(from|into) (cuda|rocm)/ && title !~ /into host/
    between_gpus = on_gpu && endpoint ~ /intra-node/ && title !~ /(to|from) host/
    has_gpu[endpoint] += on_gpu
    last = endpoint
}

function read_row(range, description, lanes) {
    sub(/.*\.\./, "", range)
    gsub(/ /, "", range)
    endless = range == "inf"
    if (!endless && bytes(range) < from)
        return
    if (description ~ /software emulation/)
        found("emulation")
    if (lanes ~ /tcp\//)
        found("tcp")
    if (description ~ /copy-(in|out)/)
        found("copy")
    if (description ~ /pipeline|(cuda|rocm|gdr)_copy/)
        found("staging")
    if (between_gpus && lanes ~ /(rc|dc|ud)_[a-z0-9]+\/|srd\// && lanes !~ /_ipc\//)
        found("nic")
}

/UCX +(ERROR|FATAL)/ { failed = 1 }

# The bars between a title's flags have no spaces around them.
{ cells = split(" " $0, cell, / \|/) - 2 }

cells > 0 && cell[2] ~ /cfg#/ {
    end_table()
    if (match(cell[2], /int(ra|er)-node cfg#[0-9]+/)) {
        endpoint = substr(cell[2], RSTART, RLENGTH)
        endless = 0
        if (cells > 1)
            read_title(cell[3])
    }
    next
}

endpoint != "" && cells == 1 { read_title(cell[2]) }
endpoint != "" && cells == 3 && cell[2] ~ /[0-9]/ { read_row(cell[2], cell[3], cell[4]) }

END {
    end_table()
    if (failed)
        print "error"
    for (i = 1; i <= split("gap emulation tcp copy staging nic", kinds, " "); i++)
        if ((last, has_gpu[last] > 0, kinds[i]) in slow)
            print kinds[i]
}
