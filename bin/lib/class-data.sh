# The class-data archive, which spares each start the parsing and verifying of some 3,000 classes.
# There is one for each JDK, made again after a build. Sourced by bin/millrace.

# Sets class_data_flags if there is an archive or one can be made.
use_class_data() {
  local directory=$target/class-data jdk archive
  [[ -O $target ]] || directory=$HOME/.millrace/class-data/${root//\//_}
  [[ -d $directory ]] || (umask 077 && mkdir -p "$directory") 2>/dev/null || return 0
  # The JVM trusts an archive as it does its own code, so nobody else may be able to write one.
  [[ -O $directory && $(find "$directory" -prune -type d -perm -700 ! -perm -020 ! -perm -002) ]] ||
    return 0

  jdk=$(readlink -f -- "$java") || return 0
  archive=$directory/${jdk//\//_}.jsa
  if ! class_data_is_current; then
    (await_lock && { class_data_is_current || make_class_data; }) \
      </dev/null &>/dev/null 9>"$directory/lock" || true
  fi
  # The JVM ignores an archive that does not suit its flags, but would say so on standard output.
  [[ ! -f $archive ]] || class_data_flags=("-XX:SharedArchiveFile=$archive" -Xlog:disable)
}

# A failed attempt counts too, or every start would pay for another. The JDK's time tells of an
# upgrade in place, and the class path of a checkout that has moved.
class_data_is_current() {
  local tried_for=''
  [[ $archive.tried -nt $built && ! $archive.jdk -nt $jdk && ! $archive.jdk -ot $jdk ]] &&
    read -r tried_for <"$archive.tried" && [[ $tried_for == "$target" ]]
}

# train NAME OPTION...: runs a small job, and lists the classes that it loads in NAME.loaded.
train() {
  "$java" "${jvm_flags[@]}" "-XX:DumpLoadedClassList=$1.loaded" "${main[@]}" \
    example wordcount-classic "-Dmillrace.home=$PWD/home" "${@:2}" in "$1.out"
}

# Lists the classes of a dataflow program and of a job, both in their driver's process.
train_driver() {
  local main=("${main[@]/%io.millrace.cli.Main/io.millrace.cli.Training}")
  train driver -Dmapreduce.job.reduces=2
}

# Lists the classes of a job in worker processes, and those of its workers.
train_processes() {
  TRAINING=$PWD train processes -Dmillrace.isolation=process -Dmillrace.slots=2 \
    '-Dmapred.child.java.opts=-XX:DumpLoadedClassList="$TRAINING/worker$$.loaded"'
}

# Learns which classes jobs load, then archives those.
make_class_data() {
  local work=$directory/training
  rm -rf "$archive" "$work"
  mkdir "$work" && cd "$work" || return
  unset HADOOP_CLASSPATH HADOOP_CONF_DIR HADOOP_USE_CLIENT_CLASSLOADER
  export CLASSPATH=$own_class_path
  choose_jvm_flags ''
  mkdir in && cp "$root/bin/millrace" "$root/pom.xml" in &&
    { train_processes & train_driver; } && { wait || true; } &&
    awk '!/ source: /{sub(/ id: .*/, ""); if (!seen[$0]++) print}' ./*.loaded >classes &&
    "$java" "${jvm_flags[@]}" -Xshare:dump -XX:SharedClassListFile=classes \
      -XX:SharedArchiveFile=classes.jsa &&
    mv -f classes.jsa "$archive"
  rm -rf "$work"
  touch -r "$jdk" "$archive.jdk"
  echo "$target" >"$archive.tried"
}
