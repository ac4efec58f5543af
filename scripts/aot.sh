# The AOT caches that `hocket run` starts from. Source it from bash, with $hocket_root set.
#
# A JVM loads every class of its cache at once, so a run on the daemon, which needs few, has a cache of its own.

readonly AOT_FOLDER=$hocket_root/target/aot

# The stamp is there even if the JVM could make no cache, so that it is tried once for each build and JDK.
has_aot_caches() {
    local stamp=$AOT_FOLDER/stamp jars=("$hocket_root"/*/target/hocket-*.jar) jar
    [[ -r $stamp && $(<"$stamp") == "$jdk" && $stamp -nt $jdk/release ]] || return 1
    for jar in "${jars[@]}"; do
        [[ :$command_class_path: != *":$jar:"* || $stamp -nt $jar ]] || return 1
    done
}

# Sets $aot_options for the command whose arguments follow.
choose_aot_options() {
    local cache=$AOT_FOLDER/warm.aot
    aot_options=()
    [[ " $* " != *" --fresh "* ]] || cache=$AOT_FOLDER/fresh.aot
    if [[ ${1:-} == run && -r $cache ]] && has_aot_caches; then
        aot_options=("-XX:AOTCache=$cache" "-Xlog:aot*=off,cds*=off" -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0)
    fi
}

# Records two real runs, under a daemon and a source cache of their own, and has the workers' cache made.
make_aot_caches() {
    local scratch
    [[ ! -t 2 ]] || echo "hocket: making the AOT caches" >&2
    rm -rf "$AOT_FOLDER"
    mkdir -p "$AOT_FOLDER"
    scratch=$(mktemp -d)
    echo 'void main() { io.hocket.Hocket.run(world -> System.out.println(world.rank())); }' >"$scratch/Hello.java"
    (
        set_command_jvm
        "${command_jvm[@]}" aot &
        export HOCKET_TMP=$scratch HOCKET_CACHE=$scratch
        "${command_jvm[@]}" run "$scratch/Hello.java" &&
            record warm run -n 1 "$scratch/Hello.java" &&
            record fresh run --fresh -n 2 "$scratch/Hello.java"
        set_command_jvm
        "${command_jvm[@]}" spawnd stop
        wait
    ) </dev/null >"$AOT_FOLDER/log" 2>&1 || true
    rm -rf "$scratch"
    printf '%s\n' "$jdk" >"$AOT_FOLDER/stamp"
}

record() {
    set_command_jvm "-XX:AOTCacheOutput=$AOT_FOLDER/$1.aot" -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining
    "${command_jvm[@]}" "${@:2}"
}
