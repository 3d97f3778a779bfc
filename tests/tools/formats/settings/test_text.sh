#!/bin/bash
# shellcheck disable=SC2016
. tests/harness.sh

# Usage: read_as FILE 'NAME=VALUE...' <TEXT
# The names are without UCX_, in any order.
read_as() {
    cat >"$1"
    run 0 ucxplain config --machine cpu-ib --settings "$1" --export ucx.conf
    expect_equal "$(sed 's/^UCX_//' "$out" | sort | xargs)" "$(xargs -n 1 <<<"$2" | sort | xargs)"
}

test_a_shell_script() {
    read_as job.sh 'NET_DEVICES=mlx5_0:1 TLS=rc,sm RNDV_THRESH=4k NUM_EPS=2 NUM_PPN=3' <<'END'
#!/bin/bash
NIC=mlx5_0
# export UCX_PROTOS=comment
export UCX_NET_DEVICES=$NIC:1 UCX_TLS='rc'",sm"  # two at once
export UCX_RNDV_THRESH=${THRESH:-4k}
export UCX_RNDV_SCHEME=am; unset UCX_RNDV_SCHEME
echo "export UCX_PROTOS=echoed"
cat <<TEXT
export UCX_PROTOS=printed
TEXT
flags=(-x UCX_NUM_PPN=3)
UCX_NUM_EPS=2 \
    mpirun "${flags[@]}" ./app
END
}

test_nothing_is_executed_and_what_is_unknown_is_named() {
    read_as job.sh 'TLS=sm' <<'END'
export UCX_TLS=sm UCX_NET_DEVICES=$NIC:1
export UCX_RNDV_THRESH=$(touch made) UCX_NUM_EPS=`touch made`
source site.sh
END
    expect_err 'job.sh:1: UCX_NET_DEVICES is left out: its value depends on $NIC'
    expect_err '$(touch made)'
    expect_err 'job.sh:3: the file that is sourced here is not read'
    [[ ! -e made ]] || fail 'the script was run'
}

test_a_branch_is_reported() {
    read_as job.sh 'TLS=tcp' <<<'if [ -e x ]; then export UCX_TLS=sm; else export UCX_TLS=tcp; fi'
    expect_equal "$(grep -c 'depends on a condition' "$err")" 1
}

test_launchers() {
    local line
    while read -r line; do
        read_as line.txt 'TLS=sm NUM_EPS=2' <<<"$line"
    done <<'END'
mpirun -n 2 -x UCX_TLS=sm "-x UCX_NUM_EPS=2" ./app
mpirun --mca mca_base_env_list 'UCX_TLS=sm;UCX_NUM_EPS=2' ./app
mpiexec -genv UCX_TLS sm -env UCX_NUM_EPS=2 ./app
srun --export=ALL,UCX_TLS=sm,UCX_NUM_EPS=2 ./app
#SBATCH --export=UCX_TLS=sm,UCX_NUM_EPS=2
docker run -e UCX_TLS=sm --env=UCX_NUM_EPS=2 image
$ env UCX_TLS=sm UCX_NUM_EPS=2 ./app
export APPTAINERENV_UCX_TLS=sm SINGULARITYENV_UCX_NUM_EPS=2
setenv UCX_TLS sm; setenv UCX_NUM_EPS "2"
[1.2] [a:1:0] parser.c:9 UCX  INFO  UCX_* env variables: UCX_TLS=sm UCX_NUM_EPS=2
END
    read_as line.txt 'TLS=sm' <<<'srun --export=ALL,UCX_TLS=sm,tcp ./app'
    expect_err "ends the value of UCX_TLS at the ','"
}

test_a_dockerfile_gives_its_last_stage() {
    read_as Dockerfile 'RNDV_THRESH=16k NUM_EPS=2 TLS=sm' <<'END'
ARG SIZE=16k
FROM base AS build
ENV UCX_PROTOS=earlier
FROM base
ARG SIZE
ENV UCX_RNDV_THRESH=${SIZE} \
    # a comment inside
    UCX_NUM_EPS="2"
RUN export UCX_NUM_PPN=3
CMD ["mpirun", "-x", "UCX_TLS=sm", "app"]
END
    expect_err 'what RUN exports is gone'
}

test_yaml() {
    read_as pod.yaml 'TLS=sm MEMTYPE_CACHE=n NUM_EPS=4' <<'END'
kind: ConfigMap
data: {UCX_TLS: sm}
---
containers:
  - command: [bash, -c, "export UCX_NUM_EPS=4; app"]
    env:
      - {value: n, name: UCX_MEMTYPE_CACHE}
      - name: UCX_NET_DEVICES
        valueFrom: {fieldRef: {fieldPath: x}}
      {{- if .Values.tuned }}
      - name: UCX_RNDV_THRESH
        value: {{ .Values.size }}
      {{- end }}
END
    expect_err 'UCX_NET_DEVICES is left out'
    expect_err '.Values.size'
    read_as compose.yml 'TLS=sm' <<<'services: {a: {environment: [UCX_TLS=sm]}}'
}

test_module_files_and_python() {
    read_as ucx.lua 'TLS=sm,tcp' <<'END'
local base = "sm"
setenv("UCX_TLS", base .. ",tcp")
--[[ setenv("UCX_NUM_EPS", "2") ]]
END
    read_as 1.0 'TLS=sm RNDV_THRESH=16k' <<'END'
#%Module1.0
set base sm
setenv UCX_TLS $base
setenv UCX_RNDV_THRESH {16k}
END
    read_as run.py 'TLS=sm' <<'END'
os.environ["UCX_TLS"] = "sm"
os.environ.setdefault("UCX_TLS", "tcp")
os.environ["UCX_NET_DEVICES"] = f"{nic}:1"
END
    expect_err 'depends on {nic}:1'
}

test_a_systemd_unit() {
    local name
    for name in app.service override.conf pasted; do
        read_as $name 'TLS=sm,tcp RNDV_THRESH=4k NUM_EPS=3' <<'END'
[Service]
ExecStart=/usr/bin/env UCX_NUM_EPS=3 \
    /opt/app
Environment=UCX_PROTOS=reset
Environment=
Environment="UCX_TLS=sm,tcp" 'NOTE=a UCX_PROTOS=inside' \
# a comment between
    UCX_RNDV_THRESH=4k UCX_NUM_EPS=2 UCX_NUM_PPN=2
Environment=UCX_NET_DEVICES=mlx5_%i:1
UnsetEnvironment=UCX_NUM_PPN
EnvironmentFile=-/etc/default/app
END
        expect_err "$name:9: UCX_NET_DEVICES is left out: its value depends on %i"
        expect_err "$name:11: the EnvironmentFile is not read"
    done
}

test_other_places_that_hold_settings() {
    local name text
    while read -r name text; do
        printf '%b' "$text" | read_as "$name" 'TLS=sm NUM_EPS=2'
        expect_absent warning
    done <<'END'
job.sh OUT=$(mpirun -x UCX_TLS=sm -x UCX_NUM_EPS=2 ./app)
job.sh mpirun -x UCX_TLS=sm -x UCX_NUM_EPS=2 $(hosts --for UCX_TLS) ./app
job.sh cat <<E | sbatch\nexport UCX_TLS=sm UCX_NUM_EPS=2\nE
job.sh kubectl apply -f - <<E\nenv:\n- name: UCX_TLS\n  value: sm\n- {name: UCX_NUM_EPS, value: 2}\nE
job.sh export OMPI_MCA_mca_base_env_list='UCX_TLS=sm;UCX_NUM_EPS=2'
terminal $ env UCX_TLS=sm \\\n> UCX_NUM_EPS=2 ./app
tune.conf -x UCX_TLS=sm -x UCX_NUM_EPS=2
spark.sh spark-submit --conf spark.executorEnv.UCX_TLS=sm --conf spark.executorEnv.UCX_NUM_EPS=2
grepped a.sh:3:UCX_TLS=sm\na.sh:4:# export UCX_PROTOS=no\nb.sh:1:export UCX_NUM_EPS=2
ranks 0: UCX_TLS=sm\n1: UCX_NUM_EPS=2
quoted > env:\n>   UCX_TLS: sm\n>   UCX_NUM_EPS: 2
described Name: a b\n  Environment:\n    UCX_TLS:  sm\n    UCX_NUM_EPS:  2\nEvents: none so far
excerpt \x20 - {name: UCX_TLS, value: sm}\n  ...\n  - {name: UCX_NUM_EPS, value: 2}
patch.yaml patch: |\n  - op: add\n    value: {name: UCX_TLS, value: sm}\nliterals: [UCX_NUM_EPS=2]
inspected [{"Env": ["UCX_TLS=sm", "UCX_NUM_EPS=2"]}]
run.py env = dict(os.environ, UCX_TLS="sm")\nenv["UCX_NUM_EPS"] = "2"
environ A=b\0UCX_TLS=sm\0UCX_NUM_EPS=2\0
issue.md It's slow:\n  ```\n  export UCX_TLS=sm\n  ```\nIt's in:\n```yaml\nenv: {UCX_NUM_EPS: 2}\n```
log {"message": "UCX  INFO  UCX_* env variables: UCX_TLS=sm UCX_NUM_EPS=2", "pod": "a"}
END
}

test_a_setting_that_is_not_understood_is_named() {
    read_as job.sh 'TLS=sm' <<'END'
export UCX_TLS=sm # not UCX_PROTOS
echo "UCX_NUM_PPN is $UCX_NUM_PPN"
export LAUNCHER_FLAGS="-x UCX_NUM_EPS=2"
END
    expect_err 'job.sh:3: UCX_NUM_EPS is left out: it is named here'
    expect_equal "$(wc -l <"$err")" 1
}

test_files_saved_on_windows() {
    local encoding
    for encoding in UTF-8 UTF-16LE UTF-16BE; do
        printf '\xef\xbb\xbfUCX_TLS = "sm,tcp"\r\n\r\nUCX_NUM_EPS=2' | iconv -f UTF-8 -t $encoding |
            read_as .env 'TLS=sm,tcp NUM_EPS=2'
    done
}

test_text_pasted_from_a_page() {
    printf '```bash\nexport\xc2\xa0UCX_TLS=sm\n```\n' | read_as pasted TLS=sm
    expect_err 'no-break spaces'
    printf '```yaml\nenv:\n\xc2\xa0 UCX_TLS:\xc2\xa0sm\n```\n' | read_as pasted TLS=sm
    echo 'env: [{name: UCX_NUM_EPS}]' >pod.yaml
    run 1 ucxplain config --machine laptop --settings pod.yaml
    expect_out 'it is empty'
}

test_ucx_conf_is_read_as_ucx_reads_it() {
    read_as site.conf 'TLS=sm' <<'END'
UCX_TLS = sm
export UCX_NUM_EPS=2
[Other machines]
CPU model=Grace
UCX_NUM_PPN=2
END
    expect_err "remove 'export'"
    printf 'UCX_NUM_EPS="2"\nUCX_ZCOPY_THRESH=1k # why\nUCX_BCOPY_THRESH=1\n  UCX_TLS=sm\n' >site.conf
    run 1 ucxplain config --machine laptop --settings site.conf
    expect_out 'the quotes are part of the value'
    expect_out 'the comment is part of the value'
    expect_out 'this line is indented'
}

test_unusable_input_is_named() {
    read_as notes.txt '' <<<'no settings here'
    expect_err 'no UCX setting was found'
    run 2 ucxplain config --settings missing.sh
    printf 'UCX_TLS=sm\0\n' >binary
    run 2 ucxplain config --settings binary
    expect_err 'not a text file'
    {
        echo 'A=0123456789'
        printf 'A=$A$A\n%.0s' {1..40}
    } >bomb.sh
    run 2 ucxplain config --settings bomb.sh
    expect_err 'limit'
    printf 'export UCX_TLS=$(\e[31m)\n' >colour.sh
    run 0 ucxplain config --machine laptop --settings colour.sh
    expect_absent $'\e'
}

test_a_script_is_read_for_what_its_launch_sees() {
    read_as a.sh 'TLS=sm' <<<$'#!/bin/bash\nexport UCX_TLS=sm\nsrun ./solver\nunset UCX_TLS\nrm -f x'
    expect_err 'a.sh:4: the change of UCX_TLS'
    read_as b.sh 'TLS=sm' <<'END'
#!/bin/bash
export UCX_TLS=sm
( export UCX_TLS=tcp UCX_NUM_EPS=2; ./probe )
srun ./solver
export UCX_MAX_RNDV_RAILS=1
END
    read_as c.sh 'TLS=sm' <<<$'#!/bin/bash\n( export UCX_TLS=sm; srun ./solver )'
    read_as d.sh 'TLS=sm' <<<$'#!/bin/bash\ngo() { srun ./solver; }\nexport UCX_TLS=sm\ngo'
    read_as e.sh 'TLS=sm' <<<$'#!/bin/bash\nsrun hostname\nexport UCX_TLS=sm\n./solver'
}

test_an_image_definition_is_read_for_run_time() {
    read_as image.def 'RNDV_THRESH=16384 NUM_EPS=2' <<'END'
Bootstrap: docker
%post
    export UCX_TLS=tcp
    echo 'export UCX_NUM_EPS=2' >>$APPTAINER_ENVIRONMENT
%environment
    export UCX_RNDV_THRESH=16384
END
    expect_err 'image.def:3: UCX_TLS is left out'
}

test_easybuild_and_toml() {
    read_as a.eb 'TLS=rc,sm NUM_EPS=2' <<<$'modextravars = {\n "UCX_TLS": "rc,sm",\n "UCX_NUM_EPS": "2",\n}'
    read_as a.TOML 'TLS=rc,sm NUM_EPS=2 NUM_PPN=3' <<'END'
name = "demo"
more = { UCX_NUM_PPN = '3' }
[env]
UCX_TLS = "rc,sm" # why
UCX_NUM_EPS = 2
UCX_NET_DEVICES = ["a", "b"]
END
    expect_err 'a.TOML:6: UCX_NET_DEVICES is left out'
}

test_a_program_can_remove_join_and_extend() {
    read_as a.py 'TLS=rc,sm' <<'END'
os.environ["UCX_NUM_EPS"] = "2"
os.environ["UCX_NUM_PPN"] = "2"
os.environ["UCX_PROTOS"] = "a"
del os.environ["UCX_NUM_EPS"]
os.environ.pop("UCX_NUM_PPN", None)
os.environ["UCX_PROTOS"] += ",b"
env = {"UCX_TLS": "rc,"
                  "sm"}
END
    expect_err 'a.py:6: UCX_PROTOS is left out'
    read_as a.lua 'TLS=self,rc,sm' <<'END'
setenv("UCX_TLS", "rc")
append_path("UCX_TLS", "sm", ",")
prepend_path("UCX_TLS", "self", ",")
END
    read_as module '' <<<$'#%Module\nsetenv UCX_TLS rc\nappend-path -d , UCX_TLS sm'
    expect_err 'module:3: UCX_TLS is left out'
}

test_two_processes_are_not_merged() {
    read_as a.yaml 'NUM_EPS=2' <<<$'prefill_env: {UCX_NUM_EPS: 2}\ndecode_env: {UCX_NUM_PPN: 3}'
    expect_err 'its peer      decode_env'
    read_as c.yaml 'NUM_EPS=2' <<<'services: {a: {UCX_NUM_EPS: 2}, b: {UCX_TLS: sm}, c: {UCX_NUM_PPN: 3}}'
    expect_err 'c.yaml:1: this is another process, with other settings (UCX_NUM_PPN=3)'
    read_as b.yaml 'NUM_EPS=2 TLS=sm' <<'END'
data: {UCX_TLS: sm}
---
containers:
  - name: proxy
  - env: [{name: UCX_NUM_EPS, value: "2"}]
  - env: [{name: UCX_NUM_EPS, value: "2"}]
END
    expect_absent 'another process'
}

test_what_a_program_may_not_do_is_named() {
    local name text note
    while IFS='#' read -r name text note; do
        printf '%b\n' "$text" >"$name"
        run 0 ucxplain config --machine cpu-ib --settings "$name"
        expect_out "$name:$note"
    done <<'END'
a.py#if a:\n    os.environ["UCX_TLS"] = "sm"#2: UCX_TLS depends on a condition
a.lua#if a then setenv("UCX_TLS", "sm") end#1: UCX_TLS depends on a condition
a.py#os.environ["UCX_TLS"] = "sm"\nos.environ.pop(name)#2: this removes variables
a.py#e = {"UCX_TLS": "sm"\n  if a else "tcp"}#1: UCX_TLS is left out
a.py#t = "sm"\nt += ",tcp"\nos.environ["UCX_TLS"] = t#3: UCX_TLS is left out
a.eb#modextravars = {"UCX_TLS": "%(name)s"}#1: UCX_TLS is left out
a.toml#[a]\nUCX_TLS = "sm"\n[b]\nUCX_NUM_EPS = 2#4: several tables have settings
a.yaml#a: {env: {UCX_TLS: sm}}\nb: {env: {UCX_NUM_EPS: 2}}#2: these settings may be another
a.sh#if a; then T=sm; fi\nexport UCX_TLS=$T#2: UCX_TLS depends on line 1
END
}

test_other_forms_of_what_was_misread() {
    read_as a.py 'TLS=sm,tcp' <<'END'
os.environ.update(UCX_NUM_EPS="2", UCX_NUM_PPN="2")
del os.environ["UCX_NUM_EPS"], os.environ["UCX_NUM_PPN"]
os.environ["UCX_TLS"] = ("sm,"
                         "tcp")
END
    read_as a.toml 'TLS=sm' <<<'"UCX_TLS" = "sm"'
    read_as a.def 'TLS=sm' <<<$'Bootstrap: a\n%environment\nexport UCX_NUM_EPS=2\nBootstrap: b\n%runscript\nUCX_TLS=sm a'
    read_as a.sh 'TLS=sm' <<<$'#!/bin/bash\nexport UCX_TLS=sm\n./solver\nunset UCX_TLS'
    read_as a.sh 'TLS=sm' <<<$'#!/bin/bash\nexport UCX_TLS=sm\nsolver\nexit\nexport UCX_TLS=tcp'
    read_as a.yaml 'TLS=sm' <<<$'server: {env: {UCX_TLS: sm}}\nclient: {env: {UCX_NUM_EPS: 2}}'
    read_as a.md '' <<<$'key: value: x\n- name: a'
}

test_notes_whose_blocks_have_no_setting() {
    read_as notes.md '' <<<$'# Client\n\nSee: `UCX_TLS`: any\n\n```yaml\nenv:\n  - name: PORT\n```'
}

run_tests "$@"
