# The AOT cache that the JVM of `hocket run` starts from. Source it from bash, after build.sh or installed.sh.

# Sets $aot_folder and $aot_lock. The user's cache folder is the default of the setting hocket.cache.
choose_aot_folder() {
    local caches=${XDG_CACHE_HOME:-}
    if is_own_checkout; then
        aot_folder=$hocket_root/target/aot aot_lock=$BUILD_LOCK
    else
        [[ $caches == /* ]] || caches=~/.cache
        aot_folder=${HOCKET_CACHE:-$caches/hocket}/command/${hocket_root//[^A-Za-z0-9.-]/_}
        aot_lock=$aot_folder.lock
    fi
}

# Says whether the command whose arguments follow waits for the caches. They are part of a checkout's build, and
# otherwise wait for the first job.
wants_aot_caches() {
    [[ $* != aot ]] || return 0
    [[ ${HOCKET_BUILD:-} != never ]] || return 1
    is_own_checkout || [[ ${1:-} =~ ^(run|mpiexec|mpirun|mpjrun|bench)$ && ${2:---help} != @(-h|--help) ]]
}

# Jobs only start later without the caches, so a folder that cannot be written or locked is no error.
ensure_aot_caches() {
    if has_aot_caches; then return; fi
    trap 'exit 130' INT # Or bash forgets one that comes during a step that succeeds.
    { mkdir -p "${aot_lock%/*}" && exec 9>"$aot_lock"; } 2>/dev/null || return 0
    if flock 9 2>/dev/null; then has_aot_caches || make_aot_caches 9>&-; fi
    exec 9>&-
}

# The stamp is there even if the JVM could make no cache, so that it is tried once for each build and JDK.
has_aot_caches() {
    local stamp=$aot_folder/stamp jars=("$hocket_root"/*/target/hocket-*.jar) jar maker
    [[ -r $stamp ]] && IFS= read -r maker <"$stamp" || return 1
    [[ $maker == "$jdk$build_name" && $stamp -nt $jdk/release ]] || return 1
    for jar in "${jars[@]}"; do
        [[ $stamp -nt $jar || :$command_class_path: != *":$jar:"* ]] || return 1
    done
}

# Sets $aot_options for the command whose arguments follow.
choose_aot_options() {
    local cache=$aot_folder/run.aot
    aot_options=()
    if [[ ${1:-} =~ ^(run|mpiexec|mpirun|mpjrun)$ && -r $cache ]] && has_aot_caches; then
        aot_options=("-XX:AOTCache=$cache" "-Xlog:aot*=off,cds*=off" -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0)
    fi
}

# Records a real run, with a source cache of its own, and has the workers' cache made.
make_aot_caches() {
    local scratch
    [[ ! -t 2 ]] || echo "hocket: making the AOT caches" >&2
    rm -rf "$aot_folder"
    mkdir -p "$aot_folder"
    scratch=$(mktemp -d)
    echo 'void main() { io.hocket.Hocket.run(world -> System.out.println(world.rank())); }' >"$scratch/Hello.java"
    (
        set_command_jvm
        "${command_jvm[@]}" aot &
        export HOCKET_TMP=$scratch HOCKET_CACHE=$scratch
        # The first run compiles, so that the recorded one does not load the compiler.
        "${command_jvm[@]}" run --fresh "$scratch/Hello.java" &&
            set_command_jvm "-XX:AOTCacheOutput=$aot_folder/run.aot" -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining &&
            "${command_jvm[@]}" run --fresh -n 2 "$scratch/Hello.java"
        wait
    ) </dev/null >"$aot_folder/log" 2>&1 || true
    rm -rf "$scratch"
    printf '%s\n' "$jdk$build_name" >"$aot_folder/stamp"
}
