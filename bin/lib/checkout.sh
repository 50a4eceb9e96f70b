# Finds Java and keeps the checkout in $root built. Sourced by bin/millrace and benchmarks/run.

fail() {
  echo "millrace: $1" >&2
  exit 1
}

# Sets java.
find_java() {
  if [[ $JAVA_HOME ]]; then
    java=$JAVA_HOME/bin/java
    [[ -x $java ]] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java"
  else
    hash java 2>/dev/null || fail "no java on the PATH; install JDK 17 or later, or set JAVA_HOME"
    java=${BASH_CMDS[java]:-$(type -P java)}
  fi
}

# Waits for the lock on descriptor 9, which the system frees however its holder ends.
await_lock() {
  if hash flock 2>/dev/null; then
    flock 9
  elif hash lockf 2>/dev/null; then
    lockf 9
  fi
}

# is_stale STAMP SOURCE...: directories count too, since deleting a file changes its directory.
is_stale() {
  [[ ! -f $1 || $(find "${@:2}" -newer "$1" -print -quit) ]]
}

# build_if_stale MODULE STAMP SOURCE...: STAMP is the last file that packaging MODULE writes.
build_if_stale() {
  local module=$1 stamp=$2 started=$root/target/build.started
  shift
  is_stale "$@" || return 0
  hash mvn 2>/dev/null || fail "$root needs building, and there is no mvn on the PATH"
  mkdir -p "$root/target"
  {
    await_lock
    if is_stale "$@"; then
      echo "millrace: building $module in $root" >&2
      rm -f "$stamp"
      touch "$started"
      (cd "$root" && mvn -B -q -Dstyle.color=never -Dquick "-Puntested${profile:+,$profile}" \
        -pl "$module" -am package) </dev/null >&2 9>&- || fail "the build failed"
      # A file saved while Maven ran may have been missed, and must count as changed.
      touch -r "$started" "$stamp"
    fi
  } 9>"$root/target/build.lock"
}
