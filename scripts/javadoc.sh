#!/usr/bin/env bash
# javadoc.sh PACKAGING CLASS_PATH [PACKAGE...]: documents the public packages of the module in the working folder.
# Maven calls this, with JAVA_HOME set, and packs target/documents/api.
set -euo pipefail
[[ $1 != pom ]] || exit 0
folder=target/documents/api
rm -rf $folder
mkdir -p $folder
if (($# > 2)); then
    exec "$JAVA_HOME/bin/javadoc" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -quiet -Xdoclint:none -notimestamp --no-fonts \
        -encoding UTF-8 -d $folder -sourcepath src/main/java -classpath "$2" "${@:3}"
fi
cat >$folder/index.html <<'PAGE'
<!DOCTYPE html>
<html lang="en"><title>Hocket</title>
<p>This artifact has no public API. Hocket's is in the Javadoc of <code>io.hocket:hocket</code>.</p></html>
PAGE
