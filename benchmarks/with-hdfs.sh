# Builds the benchmarks, and sets jvm to a Java command, jar to their jar, and libraries to a class
# path with Millrace and the daemons of HDFS. Sourced by the scripts beside it.
root=$(CDPATH='' cd -P -- "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/.." && pwd)
source "$root/bin/lib/checkout.sh"
module=$root/benchmarks
jar=$module/target/millrace-benchmarks.jar
find_java
millrace=$(HADOOP_CONF_DIR='' HADOOP_CLASSPATH='' "$root/bin/millrace" classpath)
profile=benchmarks build_if_stale clients/jobs,benchmarks "$module/target/libraries.classpath" \
  "$root/pom.xml" "$module/pom.xml" "$module/src/main" \
  "$root/cli/src/test/java/io/millrace/cli/RealDaemons.java"
# Hadoop's daemons reflect on the JDK's classes.
jvm=("$java" -Xmx1g -XX:+UseSerialGC --add-opens java.base/java.lang=ALL-UNNAMED
  "-Dio.millrace.checkout=$root")
libraries=$module/src/main/conf:$millrace:$(<"$module/target/hdfs.classpath")
