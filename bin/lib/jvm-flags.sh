# Every flag that the launcher chooses for the JVM. Sourced by bin/millrace.

# choose_jvm_flags USER_FLAGS: sets jvm_flags, leaving out what the user has decided.
choose_jvm_flags() {
  local decided=" $1 $JAVA_TOOL_OPTIONS $JDK_JAVA_OPTIONS $_JAVA_OPTIONS " huge_pages=''

  # Hadoop and its codecs use native code and Unsafe, of which JDK 24 and later warn.
  jvm_flags=(--enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow
    -XX:-UsePerfData)

  # The optimizing compiler shares the cores with the tasks, and takes up to half of a short job's
  # CPU time. It gets only the hottest methods, and smaller units of them.
  jvm_flags+=(-XX:Tier4InvocationThreshold=60000 -XX:Tier4MinInvocationThreshold=6000
    -XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=400000
    -XX:InlineSmallCode=1000 -XX:FreqInlineSize=150 -XX:LoopOptsCount=5)

  # Shares of the machine or container. Asking for compressed pointers keeps the heap under 32 GB.
  case $decided in
    *-Xm[sx]* | *HeapSize=* | *RAMPercentage=*) ;;
    *) jvm_flags+=(-XX:MaxRAMPercentage=70 -XX:+UseCompressedOops) ;;
  esac
  case $decided in
    *-Xms* | *InitialHeapSize=* | *InitialRAMPercentage=*) ;;
    *) jvm_flags+=(-XX:InitialRAMPercentage=25) ;;
  esac

  case $decided in
    *+UseSerialGC* | *+UseParallelGC* | *+UseG1GC* | *+UseZGC* | *+UseShenandoahGC* | *+UseEpsilonGC*) ;;
    # Touching fresh memory is dear, so the young generation is small, and pages leave it at once.
    # Without conditional marks, tasks fight over cache lines of the card table.
    *) jvm_flags+=(-XX:+UseParallelGC -XX:NewRatio=20 -XX:MaxTenuringThreshold=1
      -XX:+UseCondCardMark) ;;
  esac

  { read -r huge_pages </sys/kernel/mm/transparent_hugepage/enabled; } 2>/dev/null || true
  case $huge_pages in
    *'[always]'* | *'[madvise]'*) jvm_flags+=(-XX:+UseTransparentHugePages) ;;
  esac
}
