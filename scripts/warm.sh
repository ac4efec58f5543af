# Hands `hocket run` to the command server in a daemon, so that no JVM starts. Source it from bash, after aot.sh.
# The class Call in the module cli is the other end, and describes the FIFOs.

readonly SECONDS_TO_ANSWER=2
# Bounds the wait after a signal, in case nobody reads the job's last words. CancelOnSignal waits as long.
readonly SECONDS_TO_CLEAN_UP=4

# Exits with the job's status if a daemon takes the command. Otherwise returns, with nothing run and nothing left open.
run_warm() {
    local folder=${HOCKET_TMP:-/tmp}/hocket-$EUID doorbell daemon call merged= loss up down out err trouble
    [[ -O $folder && ! -L $folder && -e /proc/$$/fd/1 && -e /proc/$$/fd/2 ]] || return 0
    [[ ! /proc/$$/fd/1 -ef /proc/$$/fd/2 ]] || merged=yes
    for doorbell in "$folder"/*.commands; do
        daemon=${doorbell##*/}
        [[ -p $doorbell && -O $doorbell && /proc/${daemon%.*}/exe -ef $jdk/bin/java ]] || continue
        [[ ! $doorbell -ot $COMMAND_CLASS_PATH_FILE ]] || continue
        call=call-$$-$RANDOM$RANDOM loss= up= down= out= err= trouble=
        if ask "$@"; then
            relay_job
            hang_up
            return 0
        fi
        hang_up
    done
}

# Opens the FIFOs and sends the request. Succeeds if the daemon accepts, and sets $loss to what to say if it then dies.
ask() {
    local fifos=("$folder/$call".{up,down,out,err,trouble}) hold= answered=
    # Opening both ends never waits, and writing to them never raises SIGPIPE. One end is opened while both are.
    {
        mkfifo -m 600 -- "${fifos[@]}" &
        wait $! &&
            exec {up}<>"${fifos[0]}" {trouble}<>"${fifos[4]}" \
                {hold}<>"${fifos[2]}" {out}<"${fifos[2]}" {hold}>&- \
                {hold}<>"${fifos[3]}" {err}<"${fifos[3]}" {hold}>&- \
                {hold}<>"${fifos[1]}" {down}<"${fifos[1]}" &&
            printf '%s\0' "$up" $# "$merged" "$command_class_path" "$PWD" "${OLDPWD:-}" $((SHLVL - 1)) '' >&"$up" &&
            echo "$call" 1<>"$doorbell" &&
            IFS= read -r -t $SECONDS_TO_ANSWER -u "$down" loss && answered=yes
    } 2>/dev/null
    [[ -z $hold ]] || exec {hold}>&-
    # Without its doorbell a stuck daemon delays no other command. The next JVM that reaches it has it make another.
    if [[ -z $answered ]]; then
        rm -f -- "${fifos[@]}" "$doorbell" 2>/dev/null &
        wait $!
    fi
    [[ $answered && $loss ]]
}

# Returns only if the pool had no room, and so nothing has run.
relay_job() {
    local end status cats cat whole=yes
    printf g >&"$up"
    trap 'cancel_job 129' HUP
    trap 'cancel_job 130' INT
    trap 'cancel_job 143' TERM
    copy_out <&"$out" &
    cats=($!)
    if [[ -z $merged ]]; then
        copy_out <&"$err" >&2 &
        cats+=($!)
    fi
    hang_up_streams
    for cat in "${cats[@]}"; do wait "$cat" || whole=; done
    IFS= read -r -d '' -u "$down" end || fail "$loss"
    trap - HUP INT TERM
    status=${end%% *}
    ((status >= 0)) || return 0
    [[ $whole || $status != 0 ]] || fail "cannot write the job's output: the cat that copied it was killed"
    trap '' PIPE
    [[ $end == "$status " ]] || printf 'hocket: %s\n' "${end#* }" >&2 || true
    exit "$status"
}

# A signal to the whole process group must not cut off what the ranks say as they end. A failed write is to be
# reported, not fatal.
copy_out() {
    trap '' HUP INT TERM PIPE XFSZ
    LC_ALL=C exec cat 2>&"$trouble" {up}>&- {down}<&- {out}<&- {err}<&- {trouble}>&-
}

cancel_job() {
    trap '' HUP INT TERM
    printf c >&"$up"
    hang_up_streams
    if read -r -d '' -t $SECONDS_TO_CLEAN_UP -u "$down"; then
        wait
    else
        kill -KILL $(jobs -pr) 2>/dev/null || true
    fi
    exit "$1"
}

hang_up_streams() {
    [[ -z $out ]] || exec {out}<&-
    [[ -z $err ]] || exec {err}<&-
    [[ -z $trouble ]] || exec {trouble}>&-
    out= err= trouble=
}

hang_up() {
    hang_up_streams
    [[ -z $up ]] || exec {up}>&-
    [[ -z $down ]] || exec {down}<&-
}
