# Keeps the build behind ./hocket up to date. Source it from bash, after toolchain.sh, and with $hocket_root set.

readonly JVM_OPTIONS_FILE=$hocket_root/spawnd-client/src/main/resources/io/hocket/spawnd/client/jvm.options
readonly BUILD_LOCK=$hocket_root/target/build.lock

# Maven writes these two. The command's is written last, so its time is the time of the build.
readonly RANK_CLASS_PATH_FILE=$hocket_root/spawnd/target/rank.classpath
readonly COMMAND_CLASS_PATH_FILE=$hocket_root/cli/target/command.classpath

# Sets $rank_class_path and $command_class_path.
read_class_paths() {
    [[ -s $RANK_CLASS_PATH_FILE && -s $COMMAND_CLASS_PATH_FILE ]] || return 1
    local spawnd=("$hocket_root"/spawnd/target/hocket-[0-9]*.jar) cli=("$hocket_root"/cli/target/hocket-cli-*.jar)
    # Maven ends them without a newline, which `read` counts as a failure.
    IFS= read -r rank_class_path <"$RANK_CLASS_PATH_FILE" || true
    IFS= read -r command_class_path <"$COMMAND_CLASS_PATH_FILE" || true
    rank_class_path=${spawnd[-1]}:$rank_class_path
    command_class_path=${cli[-1]}:$command_class_path
}

# Sets $mpi_jar to that of the dialect $api.
find_mpi_jar() {
    for mpi_jar in "$hocket_root/mpi/$api"/target/hocket-mpi-*.jar; do :; done
}

is_own_checkout() {
    [[ -w $hocket_root && (-w $hocket_root/target || ! -e $hocket_root/target) ]]
}

is_up_to_date() {
    local - IFS=: entry module newer inputs=("$hocket_root"/{,bom/}pom.xml)
    local -A seen
    read_class_paths || return 1
    # A copied or moved checkout still names the jars of the original.
    [[ :$rank_class_path == *":$hocket_root/"* ]] || return 1
    set -f
    for entry in $command_class_path $rank_class_path; do
        [[ -z ${seen[$entry]:-} ]] || continue
        seen[$entry]=yes
        [[ -e $entry ]] || return 1
        if [[ $entry == "$hocket_root"/*/target/* ]]; then
            module=${entry%/target/*}
            [[ ! -d $module/src/main ]] || inputs+=("$module/src/main")
            inputs+=("$module/pom.xml")
        fi
    done
    # Folders count too: deleting a source changes its folder's time.
    read -r newer < <(exec find "${inputs[@]}" -newer "$COMMAND_CLASS_PATH_FILE" -print -quit) || true
    wait $! || true
    [[ -z $newer ]]
}

build() {
    local log=$hocket_root/target/build.log started=$hocket_root/target/build.started
    require_maven
    [[ ! -t 2 ]] || echo "hocket: building (the log is $log)" >&2
    touch "$started"
    if ! (cd "$hocket_root" && JAVA_HOME=$jdk exec mvn -B -q -T2 -Dquick -DskipTests -pl cli -am package) \
        </dev/null >"$log" 2>&1 9>&-; then
        cat "$log" >&2
        rm -f "$COMMAND_CLASS_PATH_FILE"
        fail "the build failed"
    fi
    # A source that was edited during the build must count as newer.
    touch -r "$started" "$COMMAND_CLASS_PATH_FILE"
}

# HOCKET_BUILD=never uses the build as it is.
ensure_built() {
    if [[ ${HOCKET_BUILD:-} != never ]]; then
        if is_up_to_date; then return; fi
        is_own_checkout || fail "Hocket needs building, but you cannot write to $hocket_root.
Clone it to a folder of yours, or use the archive (docs/installing.md)."
        trap 'exit 130' INT # Or bash forgets one that comes during a step that succeeds.
        mkdir -p "$hocket_root/target"
        {
            flock 9
            is_up_to_date || build
        } 9>"$BUILD_LOCK"
    fi
    read_class_paths || fail "Hocket is not built. Run this command without HOCKET_BUILD=never."
}
