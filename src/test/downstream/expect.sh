# Assertions for the checks in this folder. Source it from bash, after scripts/toolchain.sh.

expect() {
    grep -qE -- "$1" "$2" || fail "$2 lacks /$1/:
$(tail -n 40 "$2")"
}

expect_no_warning() {
    if grep -iE 'warning|exception' "$@"; then fail "those lines should not be there"; fi
}

# expect_output EXPECTED COMMAND...: the command succeeds and prints just those lines, in any order, on either stream.
expect_output() {
    local output
    output=$("${@:2}" 2>&1 </dev/null) || fail "${*:2} ended with $?: $output"
    [[ $(sort <<<"$output") == "$(sort <<<"$1")" ]] || fail "${*:2} printed
$output
and not
$1"
}

# expect_app PARENTS ORIGINS COMMAND...: the command runs app.Main, whose ranks all get their libraries from ORIGINS.
expect_app() {
    expect_output "$1 parents: $2"$'\n'"2 children: $2" "${@:3}"
}
