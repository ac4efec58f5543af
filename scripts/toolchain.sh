# Finds the JDK and Maven, for ./hocket, ./check and .ci/run. Source it from bash.

readonly MIN_JDK=25

fail() {
    printf 'hocket: %s\n' "$*" >&2
    exit 1
}

# Reads the version from the JDK's release file, which is far quicker than starting it.
is_usable_jdk() {
    local line
    [[ -x $1/bin/java && -x $1/bin/javac && -r $1/release ]] || return 1
    while IFS= read -r line || [[ -n $line ]]; do
        if [[ $line =~ ^JAVA_VERSION=\"?([0-9]+) ]]; then
            ((BASH_REMATCH[1] >= MIN_JDK))
            return
        fi
    done <"$1/release"
    return 1
}

# Sets $jdk to the first usable one of its arguments.
choose_jdk() {
    for jdk; do
        if [[ -n $jdk ]] && is_usable_jdk "$jdk"; then
            [[ $jdk == /* ]] || jdk=$PWD/$jdk
            return
        fi
    done
    return 1
}

# Sets $jdk. HOCKET_JDK_FOLDERS, separated by colons, replaces the list of folders that hold JDKs.
find_jdk() {
    local java folder folders home=${HOME:-}
    choose_jdk "${JAVA_HOME:-}" && return
    if hash java 2>/dev/null; then
        IFS= read -r -d '' java < <(exec readlink -fz -- "${BASH_CMDS[java]:-}") || true
        wait $! || true
        choose_jdk "${java%/bin/java}" && return
    fi
    local usual=/usr/lib/jvm:/usr/lib64/jvm:/usr/java:/opt/java:/opt:/usr/local
    usual+=:$home/.sdkman/candidates/java:$home/.jdks:$home/.asdf/installs/java:$home/.local/share/mise/installs/java
    IFS=: read -ra folders <<<"${HOCKET_JDK_FOLDERS:-$usual}"
    for folder in "${folders[@]}"; do
        choose_jdk "$folder"/* && return
    done
    return 1
}

require_jdk() {
    find_jdk || fail "found no JDK $MIN_JDK or later in JAVA_HOME, on PATH or in the usual folders, such as /usr/lib/jvm.
Install one (your system's openjdk-$MIN_JDK-jdk package, or Temurin from https://adoptium.net), or set JAVA_HOME to one."
}

require_maven() {
    type -P mvn >/dev/null ||
        fail "building needs Maven, and mvn is not on PATH.
Install your system's maven package, or get it from https://maven.apache.org."
}
