# The AOT cache that the JVM of `hocket run` starts from. Source it from bash, with $hocket_root set.

readonly AOT_FOLDER=$hocket_root/target/aot

# The stamp is there even if the JVM could make no cache, so that it is tried once for each build and JDK.
has_aot_caches() {
    local stamp=$AOT_FOLDER/stamp jars=("$hocket_root"/*/target/hocket-*.jar) jar maker
    [[ -r $stamp ]] && IFS= read -r maker <"$stamp" || return 1
    [[ $maker == "$jdk" && $stamp -nt $jdk/release ]] || return 1
    for jar in "${jars[@]}"; do
        [[ $stamp -nt $jar || :$command_class_path: != *":$jar:"* ]] || return 1
    done
}

# Sets $aot_options for the command whose arguments follow.
choose_aot_options() {
    local cache=$AOT_FOLDER/run.aot
    aot_options=()
    if [[ ${1:-} =~ ^(run|mpiexec|mpirun|mpjrun)$ && -r $cache ]] && has_aot_caches; then
        aot_options=("-XX:AOTCache=$cache" "-Xlog:aot*=off,cds*=off" -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0)
    fi
}

# Records a real run, with a source cache of its own, and has the workers' cache made.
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
        # The first run compiles, so that the recorded one does not load the compiler.
        "${command_jvm[@]}" run --fresh "$scratch/Hello.java" &&
            set_command_jvm "-XX:AOTCacheOutput=$AOT_FOLDER/run.aot" -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining &&
            "${command_jvm[@]}" run --fresh -n 2 "$scratch/Hello.java"
        wait
    ) </dev/null >"$AOT_FOLDER/log" 2>&1 || true
    rm -rf "$scratch"
    printf '%s\n' "$jdk" >"$AOT_FOLDER/stamp"
}
