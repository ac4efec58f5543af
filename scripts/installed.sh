# Takes the place of build.sh in an unpacked archive, which scripts/archive.sh lays out. Source it with $hocket_root set.

readonly JVM_OPTIONS_FILE=$hocket_root/lib/jvm.options
readonly COMMAND_CLASS_PATH_FILE=$hocket_root/lib/class-paths

# Sets $rank_class_path, $command_class_path and $build_name.
ensure_built() {
    local lib=$hocket_root/lib/
    { read -r build_name && read -r rank_class_path && read -r command_class_path; } <"$COMMAND_CLASS_PATH_FILE"
    rank_class_path=$lib${rank_class_path//:/":$lib"}
    command_class_path=$lib${command_class_path//:/":$lib"}
}

# Sets $mpi_jar to that of the dialect $api.
find_mpi_jar() {
    for mpi_jar in "$hocket_root/lib/hocket-mpi-$api"-*.jar; do :; done
}

# Nothing is ever written into an installation.
is_own_checkout() {
    return 1
}
